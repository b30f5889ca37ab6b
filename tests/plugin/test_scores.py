"""The scores of whole runs, worked out again from `pytest-dcb compare`."""

import json

import numpy as np
import pytest

from tests.project import design

LAYOUTS = {"a": ("cards", "table"), "b": ("cards", "form"), "c": ("split", "split")}


@pytest.fixture
def models(project):
    project.suite(2)
    return [project.model(name, *layouts, button="Export" * (name != "b")) for name, layouts in LAYOUTS.items()]


def test_every_measure_follows_from_the_pair_scores(project, models):
    scores = project.run(*models, "--dcb-lab=a=x", "--dcb-lab=b=X").json["models"]
    pages = [f"{name}/t0{side}.html" for name in LAYOUTS for side in "ab"]
    compared = json.loads(project.command("compare", *pages, "--json", "--store", project.store).stdout)
    apart = 1 - np.array(compared["similarity"]).reshape(3, 2, 3, 2)
    rivals = [[2], [2], [0, 1]]
    originality = np.array([np.mean([apart[m, s, r, s] for r in rivals[m] for s in (0, 1)]) for m in range(3)])
    creative_range = np.array([apart[m, 0, m, 1] for m in range(3)])
    diversity = 0.9 * originality + 0.1 * creative_range

    rates = np.array([1, 0.5, 1])
    overall = 50 + 10 * ((diversity - diversity.mean()) / 0.0307 + (rates - rates.mean()) / 0.0159) / 2 / 0.773
    assert [scores[name]["overall"]["value"] for name in LAYOUTS] == pytest.approx(overall, abs=0.05)
    expected = {
        "originality": originality,
        "creative_range": creative_range,
        "diversity": diversity,
    }
    for measure, values in expected.items():
        assert [scores[name][measure]["value"] for name in LAYOUTS] == pytest.approx(values, abs=1e-9)
    assert [scores[name]["originality"]["n"] for name in LAYOUTS] == [4, 4, 8]
    assert scores["a"]["range_by_archetype"]["listing"]["value"] == pytest.approx(creative_range[0])
    assert creative_range[2] == 0


def test_one_lab_has_no_rivals_unless_they_are_kept(project, models):
    one_lab = [*models[:2], "--dcb-lab=a=x", "--dcb-lab=b=x"]
    assert "--dcb-same-lab" in project.run(*one_lab).json["models"]["a"]["missing"]["originality"]
    assert project.run(*one_lab, "--dcb-same-lab").json["models"]["a"]["originality"]["n"] == 4


def test_a_lone_model_meets_the_reference_set_which_never_meets_itself(project):
    result = project.run("--dcb-model=example:quick", "--dcb-tasks=1", "--dcb-lab=quick=Anthropic")
    assert list(result.json["models"]) == ["quick"]
    assert result.json["models"]["quick"]["originality"]["n"] == 2
    assert "not the paper's panel" in result.text
    assert "quick shares a lab with example:reference" in result.text
    assert (
        project.run("--dcb-model=example:reference", "--dcb-tasks=1").json["models"]["reference"]["originality"] is None
    )


def test_every_way_of_distributing_gives_the_serial_scores(project, models):
    serial = project.run(*models).json
    for mode in ("load", "loadscope", "loadfile", "loadgroup", "worksteal", "each"):
        assert project.run(*models, "-n2", f"--dist={mode}").json == serial, mode
    assert project.run(*models, "-n2", "--dcb-store=empty").json == serial
    assert not list(project.store.glob("runs/*"))


DIES = """
import os, pathlib
def pytest_runtest_setup(item):
    died = pathlib.Path("died")
    if item.name.endswith("[a/t0b/C01]") and not died.exists():
        died.touch()
        os._exit(1)
"""


@pytest.mark.parametrize("mode", ["load", "loadgroup"])
def test_a_worker_that_dies_counts_nothing_twice_and_a_gap_is_incomplete(project, models, mode):
    project.write("conftest.py", DIES)
    result = project.run(*models, "-n2", f"--dist={mode}", "--dcb-min=appropriateness=0")
    (design,) = [d for d in result.json["designs"] if (d["model"], d["brief"]) == ("a", "t0b")]
    assert result.ret == 1
    assert [own["appropriateness"]["n"] for own in result.json["models"].values()] == [4, 4, 4]
    # Some modes run the lost case again on the new worker.
    assert result.json["complete"] == result.json["gate"]["passed"] == ("C01" in design["met"])
    assert mode != "load" or result.json["gaps"] == ["1 of the 36 selected cases did not finish"]


def test_a_tie_in_appropriateness_leaves_diversity_to_decide(project):
    project.suite(6)
    result = project.run(*(project.model(name, *layouts) for name, layouts in LAYOUTS.items()))
    models = result.json["models"]
    order = sorted(models, key=lambda name: -models[name]["diversity"]["value"])
    assert [models[name]["rank"] for name in order] == [{"value": n, "best": n, "worst": n} for n in (1, 2, 3)]
    assert result.json["lead"] == f"{order[0]} leads overall, with the highest diversity, and the lead is firm."
    assert result.json["lead"] in result.text


def test_a_lead_that_hangs_on_one_slip_is_not_firm(project):
    models = project.suite(6).model("a"), project.model("b", "table", "cards")
    project.write("b/t0a.html", design("table", button="Share"))
    result = project.run(*models).json
    assert result["models"]["b"]["rank"] == {"value": 2, "best": 1, "worst": 2}
    assert result["lead"].endswith("the lead is not firm: on other tasks, b could be first.")


def test_a_model_with_a_missing_design_is_marked_and_not_ranked(project, models):
    (project.path / "c/t0a.html").unlink()
    result = project.run(*models)
    own = result.json["models"]["c"]
    assert (own["rank"], own["overall"], own["missing_designs"]) == (None, None, 1)
    assert own["decided"] == result.json["models"]["a"]["decided"]
    assert result.json["overall_relative_to"] == ["a", "b"]
    result.stdout.fnmatch_lines(["c (1 missing) * not ranked", "Among the ranked models, a leads*Not ranked: c."])


def test_the_demo_ranks_the_most_varied_set_first(project):
    sets = [f"--dcb-model=example:{name}" for name in ("reference", "unconventional", "quick")]
    lead = project.run(*sets, "--dcb-tasks=6", "--dcb-min=critical=0").json["lead"]
    assert lead.startswith("unconventional leads overall, with the highest diversity")
