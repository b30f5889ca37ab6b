"""`train` and `validate` on labelled comparisons, graded pairs and the authors' published scores."""

import json
import re
from itertools import permutations

import pytest

from pytest_dcb.cli import main
from pytest_dcb.similarity.training.screens import screen

PAGES = [(nav, body, items) for nav in ("side", "top") for body in ("table", "form") for items in (4, 6)]
OPPOSITE = {"same design": "different", "different": "same design"}
HEADER = "reference,closer,farther,confidence\n"


def name(page):
    return "{}-{}-{}.html".format(*page)


def comparisons(by):
    """The page that shares the reference's navigation (0) or body (1) is the closer, whatever else it shares."""
    rows = [(r, a, b) for r, a, b in permutations(PAGES, 3) if r[by] == a[by] != b[by]]
    return HEADER + "".join(f"{name(r)},{name(a)},{name(b)},3\n" for r, a, b in rows)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")
    for page in PAGES:
        (folder / name(page)).write_text(screen(nav=page[0], body=page[1], items=page[2]).html)
    for by, label in enumerate(["nav", "body"]):
        (folder / f"{label}.csv").write_text(comparisons(by))
    grades = {1: "same design", 2: "variation", 4: "related", 6: "different"}
    rows = "".join(f"{name(PAGES[0])},{name(PAGES[other])},{grade}\n" for other, grade in grades.items())
    (folder / "grades.csv").write_text(f"a,b,grade\n{rows}")
    return folder


@pytest.fixture
def dcb(shared_store, folder):
    return lambda command, *more: main([command, *map(str, (folder, *more)), "--store", str(shared_store)])


@pytest.fixture
def validated(dcb, capfd):
    def run(*arguments):
        capfd.readouterr()
        assert dcb("validate", *arguments, "--json") == 0
        return json.loads(capfd.readouterr().out)["checks"][0]

    return run


def test_a_map_learns_what_its_labels_care_about_and_is_repeatable(dcb, validated, folder, tmp_path):
    for label, output in (("nav", "nav"), ("body", "body"), ("body", "again")):
        labels = "--labels", folder / f"{label}.csv", "--grades", folder / "grades.csv"
        assert dcb("train", *labels, "-o", tmp_path / output) == 0
    assert (tmp_path / "again").read_bytes() == (tmp_path / "body").read_bytes()
    for own, other in permutations(["nav", "body"]):
        fitted, unfitted = (
            validated("--labels", folder / f"{own}.csv", "--encoder", tmp_path / map) for map in (own, other)
        )
        assert fitted["value"] > 0.95 > unfitted["value"]


def test_agreement_counts_each_choice_and_skips_a_blank_page(validated, folder, tmp_path):
    reference, alike, unlike = (name(PAGES[n]) for n in (0, 1, 6))
    (folder / "blank.html").write_text("<html><body></body></html>")
    rows = [(alike, unlike)] * 3 + [(unlike, alike), (alike, "blank.html")]
    text = "Reference, Closer ,Farther,Confidence\n  \n" + "".join(f"{reference}, {a},{b} ,\n" for a, b in rows)
    (tmp_path / "saved by a spreadsheet.csv").write_text(text, "utf-8-sig", newline="\r\n")
    check = validated("--labels", tmp_path / "saved by a spreadsheet.csv")
    assert (check["value"], check["n"]) == (0.75, 4)


def test_the_authors_clone_gives_a_correlation_with_their_scores(shared_store, tmp_path, capfd):
    study = tmp_path / "data/ladders/study"
    study.mkdir(parents=True)
    rungs = {"anchor": {}, "ia_L1": {"radius": 0}, "ia_L2": {"body": "list"}, "ia_L3": {"nav": "top", "body": "form"}}
    for rung, choices in rungs.items():
        (study / f"{rung}.html").write_text(screen(**choices).html)
    rows = "series,case,facets,L1,L2,L3\nshipped metric,study,ia,0.9,0.6,0.2\nanother,study,ia,0.1,0.2,0.3\n"
    (study.parent / "paper_ladders.csv").write_text(rows)
    assert main(["validate", str(tmp_path), "--json", "--store", str(shared_store)]) == 0
    (check,) = json.loads(capfd.readouterr().out)["checks"]
    assert (check["value"], check["n"]) == (1, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("reference;closer;farther\na;b;c\n", "comma-separated columns reference, closer, farther"),
        (HEADER, "has no rows"),
        (HEADER + "a.html,b.html,c.html,7\n", "line 2, field `confidence`"),
        (HEADER + "a.html,b.html\n", "line 2: Object missing required field `farther`"),
        (HEADER + "a.html,b.html,c.html,1\n", "the labels name a.html, which is in none of"),
    ],
)
def test_bad_labels_are_refused_with_the_cause(dcb, tmp_path, capfd, text, message):
    (tmp_path / "labels.csv").write_text(text)
    assert dcb("validate", "--labels", tmp_path / "labels.csv") == 2
    assert message in capfd.readouterr().err


def test_training_on_labels_needs_the_grades_too(dcb, folder, capfd):
    assert dcb("train", "--labels", folder / "nav.csv") == 2
    assert "needs both --labels and --grades" in capfd.readouterr().err


def test_labels_or_grades_that_run_backwards_make_no_map(dcb, folder, tmp_path, capfd):
    (tmp_path / "labels.csv").write_text(comparisons(0).replace("closer,farther", "farther,closer"))
    grades = (folder / "grades.csv").read_text()
    (tmp_path / "grades.csv").write_text(re.sub("same design|different", lambda grade: OPPOSITE[grade[0]], grades))
    for labels, grades in ((tmp_path / "labels.csv", folder), (folder / "nav.csv", tmp_path)):
        assert dcb("train", "--labels", labels, "--grades", grades / "grades.csv", "-o", tmp_path / "map") == 2
        assert "Check" in capfd.readouterr().err
    assert not (tmp_path / "map").exists()
