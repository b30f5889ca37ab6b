"""The four outcomes, and what each does to the scores and the exit code."""

import xml.etree.ElementTree as ET

import pytest

from tests.project import CRITERIA, criterion, design


def test_an_unmet_criterion_fails_with_its_evidence_and_no_traceback(project):
    model = project.suite().model("m")
    project.write("m/t0b.html", design("table", price="$850"))
    result = project.run(model)
    result.assert_outcomes(passed=5, failed=1, skipped=2)
    result.stdout.fnmatch_lines(
        [
            "*test_criterion[[]m/t0b/C01[]]*",
            "C01 (critical, content): The price is $85.",
            '*"$85" is not shown',
            "Page: m/t0b.html",
        ]
    )
    assert ".py" not in result.text
    scores = result.json["models"]["m"]
    assert (result.ret, result.json["complete"], result.json["subset"]) == (1, True, False)
    assert (scores["appropriateness"]["value"], scores["appropriateness"]["n"]) == (0.75, 2)
    assert (scores["critical"]["value"], scores["decided"]) == (0.5, pytest.approx(2 / 3))
    assert (scores["originality"], scores["diversity"], scores["overall"]) == (None, None, None)
    assert "No originality: it has no rival. Add" in result.text
    assert "Rules decided 67%" in result.text


@pytest.mark.parametrize("page", ["<html><body><p hidden>Hello</body></html>", "I cannot help with that.", ""])
def test_a_broken_design_is_unmet_counted_and_in_no_pair(project, page):
    models = project.suite().model("m"), project.model("rival", "form", "split")
    project.write("m/t0b.html", page)
    result = project.run(*models)
    result.assert_outcomes(passed=9, failed=3, skipped=4)
    scores = result.json["models"]["m"]
    assert (scores["broken"], scores["appropriateness"]["value"], scores["originality"]["n"]) == (1, 0.5, 1)
    assert scores["creative_range"] is None
    assert result.json["complete"]


def test_a_missing_file_is_an_error_that_passes_no_gate(project):
    model = project.suite().model("m")
    (project.path / "m/t0b.html").unlink()
    result = project.run(model, "--dcb-min=appropriateness=0")
    result.assert_outcomes(passed=3, errors=3, skipped=2)
    assert (result.ret, result.json["complete"], result.json["gate"]["passed"]) == (1, False, False)
    assert result.json["models"]["m"]["appropriateness"]["n"] == 1
    assert "t0b.html is missing" in result.text


@pytest.mark.parametrize(
    ("minimum", "code"), [("appropriateness=0.5", 0), ("appropriateness=0.51", 1), ("overall=0", 1)]
)
def test_a_gate_xfails_criteria_and_sets_the_exit_code_and_junit(project, minimum, code):
    result = project.run(project.suite().model("m", button=""), f"--dcb-min={minimum}", "--junitxml=junit.xml")
    result.assert_outcomes(passed=4, xfailed=2, skipped=2)
    assert result.ret == code
    cases = {
        case.get("name"): [part.tag for part in case] for case in ET.parse(project.path / "junit.xml").iter("testcase")
    }
    assert len(cases) == 9
    assert cases["test_criterion[m/t0a/C02]"] == ["skipped"]
    assert cases["gate"] == ["failure"] * code
    suite = ET.parse(project.path / "junit.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors", "skipped")] == ["9", str(code), "0", "4"]


def test_the_gates_junit_case_follows_pytests_junit_options(project, monkeypatch):
    monkeypatch.setenv("REPORTS", "out")
    options = "--junitxml=$REPORTS/junit.xml", "--junit-prefix=ci", "-ojunit_family=xunit1", "--dcb-dry-run"
    project.run(project.suite().model("m"), "--dcb-min=appropriateness=0.5", *options)
    (case,) = ET.parse(project.path / "out/junit.xml").iter("testcase")
    assert case.attrib == {"classname": "ci.dcb", "name": "gate", "file": "dcb", "line": "0", "time": "0.000"}
    assert case.find("failure").get("message") == case.find("failure").text == "A dry run passes no gate."


def test_a_gate_allows_no_broken_design_unless_told_to(project):
    arguments = project.suite().model("m"), "--dcb-min=appropriateness=0.1"
    project.write("m/t0a.html", "<p></p>")
    assert project.run(*arguments).ret == 1
    assert project.run(*arguments, "--dcb-max-broken=1").ret == 0


def test_implied_minor_criteria_are_cases_but_not_scored(project):
    extra = criterion("C04", "It has a map.", "goal", "minor", '{ shows = "map" }') + 'source = "implied"'
    result = project.run(project.suite(criteria=CRITERIA + extra).model("m"))
    result.assert_outcomes(passed=6, failed=2, skipped=2)
    assert result.json["models"]["m"]["appropriateness"]["value"] == 1


def test_a_brief_without_criteria_still_counts_for_diversity(project):
    result = project.run(project.suite(criteria="criteria = []").model("m"))
    result.assert_outcomes(passed=2)
    assert result.json["models"]["m"]["appropriateness"] is None
    assert result.json["models"]["m"]["creative_range"]["value"] > 0.3


def test_a_users_test_gets_each_design_and_fails_a_gated_run(project):
    project.write(
        "test_own.py",
        "def test_brand(dcb_design):\n"
        "    assert dcb_design.shows('$85', by='consultation') and '<h1>' in dcb_design.html\n"
        "    assert 'Menu entry' not in dcb_design.text\n",
    )
    result = project.run(project.suite().model("m"), "test_own.py", "--dcb-min=critical=1")
    result.assert_outcomes(passed=7, failed=1, skipped=2)
    result.stdout.fnmatch_lines(["FAILED test_own.py::test_brand[[]m/t0b[]]*"])
    assert (result.ret, result.json["gate"]["passed"]) == (1, True)


def test_a_page_cannot_write_control_codes_to_the_terminal(project):
    model = project.suite().model("m", button="&#27;[2J&#7;##[error]")
    text = project.run(model).text
    assert "[2J" in text
    assert not {"\x1b", "\x07"} & set(text)
    assert "##[" not in text
