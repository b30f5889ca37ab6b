"""compare, briefs and demo."""

import json

import numpy as np
import pytest

from tests.project import design


def test_compare_prints_square_matrices_in_argument_order(project):
    pages = [project.write(f"{n}.html", design(layout)).name for n, layout in enumerate(["table", "cards", "table"])]
    found = json.loads(project.command("compare", *pages, "--json", "--store=cache").stdout)
    similarity, layout, colour = (np.array(found[name]) for name in ("similarity", "layout", "colour"))
    assert found["pages"] == pages
    assert np.allclose(similarity, 0.9 * layout + 0.1 * colour)
    assert (similarity == similarity.T).all()
    assert similarity[0, 0] == similarity[0, 2] == 1 > similarity[0, 1]
    assert (project.path / "cache/.gitignore").read_text() == "*\n"


def test_compare_explains_a_pair(project):
    pages = [project.write(f"{layout}.html", design(layout)).name for layout in ("table", "cards")]
    printed = project.command("compare", *pages, "--store", project.store).stdout
    assert all(part in printed for part in ("Similarity 0.", "Matched segments", "Only in table.html", "background"))


def test_compare_gives_a_blank_or_missing_page_no_score(project):
    project.write("a.html", design())
    project.write("blank.html", "<html></html>")
    blank, missing = (
        project.command("compare", "a.html", name, "--store", project.store) for name in ("blank.html", "no.html")
    )
    assert (blank.returncode, blank.stdout, missing.returncode) == (1, "", 2)
    assert "blank.html: the page is blank" in blank.stderr


def test_briefs_as_json(project):
    first = json.loads(project.suite().command("briefs", "suite", "--json").stdout)[0]
    assert [first[name] for name in ("id", "task", "archetype", "prompt")] == ["t0a", "t0", "listing", "Brief t0a."]
    assert [criterion["check"] for criterion in first["criteria"]] == [{"shows": "$85"}, {"control": "export"}, None]


def test_briefs_refuses_a_count_of_tasks_under_one(project):
    refused = project.command("briefs", "--tasks=-1")
    assert (refused.returncode, refused.stdout) == (2, "")


def test_the_demo_passes_its_gate_from_an_empty_folder(project):
    demo = project.command("demo")
    assert demo.returncode == 0, demo.stdout
    assert "Gate passed" in demo.stdout
    assert all(f"\n{name} " in demo.stdout for name in ("reference", "unconventional", "quick"))


@pytest.mark.parametrize(("encoder", "band"), [("layout", "same design"), ("geometry", None)])
def test_compare_names_the_band_of_a_calibrated_scorer_only(project, encoder, band):
    pages = [project.write(f"{name}.html", design()).name for name in "ab"]
    command = ["compare", *pages, "--store", project.store, "--encoder", encoder]
    assert json.loads(project.command(*command, "--json").stdout)["band"] == [[band, band], [band, band]]
    assert f"Similarity 1.000 {'(same design) ' if band else ''}= " in project.command(*command).stdout
