"""The regression gate, end to end."""

import gzip
import json

import pytest

from tests.generation.conftest import verdicts
from tests.llm.conftest import server  # noqa: F401
from tests.project import design

OVERPRINTED = (
    design("form")
    + "<style>h1,p,button{position:fixed;left:99px;top:99px;margin:0;font-size:16px;background:none;color:#000}</style>"
)


@pytest.fixture
def gated(project):
    """Runs the model `m` against its saved self, beside one unchanging rival."""
    models = project.suite(8).model("m"), project.model("rival", "form", "split")
    project.run(*models, "--dcb-save=main.dcb")
    return lambda *arguments: project.run(*models, "--dcb-baseline=main.dcb", *arguments)


def failed_measures(result):
    return [
        change["measure"]
        for model in result.json["gate"]["comparisons"]
        for change in model["changes"]
        if change["failed"]
    ]


def test_an_unchanged_model_passes(project, gated, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(project.write("step.md", "Earlier step\n")))
    result = gated()
    assert (result.ret, result.json["gate"]["passed"]) == (0, True)
    assert "16 of 16 designs are byte-identical" in result.text
    assert "16 critical criteria went unchecked" in result.text
    assert (project.path / "step.md").read_text().startswith("Earlier step\n\n### Design Creativity Bench: gate passed")


def test_a_collapse_to_one_template_fails_on_range(project, gated):
    project.model("m", "cards", "cards")
    result = gated("--dcb-save=failed.dcb")
    assert result.ret == 1
    assert "creative_range" in failed_measures(result)
    assert "creative range fell most between t0a and t0b" in result.text
    moved = json.loads(project.command("diff", "main.dcb", "failed.dcb", "--json").stdout)["models"]["m"]["moved"]
    assert [(movement["brief"][-1], movement["distance"] > 0) for movement in moved] == [("b", True)] * 8 + [
        ("a", False)
    ] * 8


def test_dropped_controls_fail_on_appropriateness(project, gated):
    project.model("m", button="Share")
    result = gated("--dcb-markdown=summary.md", "--dcb-save=new.dcb")
    assert (result.ret, failed_measures(result)) == (1, ["appropriateness"])
    assert "now unmet: t0a/C02 (major) It can be exported." in result.text
    assert "gate FAILED" in (project.path / "summary.md").read_text()
    assert "Flipped criteria: 16 lost, 0 gained" in project.command("diff", "main.dcb", "new.dcb").stdout
    assert gated("--dcb-tolerance=0.6", "--dcb-max-broken=16").ret == 0


def test_an_outage_passes_no_gate(project, gated):
    (project.path / "m/t0a.html").unlink()
    result = gated("--dcb-save=new.dcb")
    assert (result.ret, result.json["gate"]["passed"]) == (1, False)
    assert "would fail" in project.command("diff", "main.dcb", "new.dcb").stdout


def test_overprinted_pages_do_not_pass_as_original(project, gated):
    for brief in project.briefs:
        project.write(f"m/{brief}.html", OVERPRINTED)
    result = gated()
    assert result.ret == 1
    assert "critical" in failed_measures(result)


def test_even_one_scrambled_page_is_broken_and_not_original(project, gated):
    heap = "<style>body *{position:fixed!important;left:9px;top:9px;margin:0;background:none!important}</style>"
    project.write(
        "m/t0a.html",
        design() + "".join(f"<p>Line number {n}</p>" for n in range(9)) + heap + "<p style='top:600px'>Apart",
    )
    result = gated()
    assert "m/t0a worked in the baseline, and is now broken: the page is scrambled" in result.text
    assert result.ret == 1


def test_one_model_pairs_with_one_whatever_their_names(project):
    project.run(project.suite(7).model("old"), "--dcb-save=main.dcb")
    result = project.run(project.model("new", price="$9"), "--dcb-baseline=main.dcb", "-n2")
    assert failed_measures(result) == ["appropriateness", "critical"]


def test_a_swapped_model_is_tested_against_the_one_that_it_replaced(project, gated):
    kept, newer = "--dcb-model=dir:rival", project.model("newer", price="$9")
    result = project.run(kept, newer, "--dcb-baseline=main.dcb", "--dcb-save=new.dcb")
    assert (result.ret, failed_measures(result)) == (1, ["appropriateness", "critical"])
    assert "newer against the baseline's m" in result.text
    assert "Flipped criteria: 16 lost" in project.command("diff", "main.dcb", "new.dcb").stdout


def test_models_left_over_on_both_sides_are_refused_and_on_one_side_noted(project, gated):
    kept, x, y = "--dcb-model=dir:rival", project.model("x"), project.model("y")
    unclear = project.run(kept, x, y, "--dcb-baseline=main.dcb")
    assert unclear.ret == pytest.ExitCode.USAGE_ERROR
    assert "the baseline lacks x, y and this run lacks m" in unclear.text
    added, dropped = gated(x), project.run(kept, "--dcb-baseline=main.dcb")
    assert (added.ret, dropped.ret) == (0, 0)
    assert added.json["gate"]["notes"] == ["x is not in the baseline, and was compared with nothing."]
    assert dropped.json["gate"]["notes"] == ["The baseline's m is not in this run."]
    project.run(kept, x, y, "--dcb-save=new.dcb")
    diff = project.command("diff", "main.dcb", "new.dcb")
    assert (diff.returncode, "y is not in the baseline" in diff.stdout) == (0, True)


def test_a_baseline_that_cannot_gate_is_a_usage_error(project, gated):
    def refusal(*arguments):
        result = gated(*arguments)
        assert (result.ret, result.json) == (pytest.ExitCode.USAGE_ERROR, None)
        return result.text

    path = project.path / "main.dcb"
    whole = path.read_bytes()
    assert "would be overwritten" in refusal("--dcb-save=main.dcb")
    edits = {
        "has format 3": lambda saved: saved.update(format=3),
        "is incomplete": lambda saved: saved["run"].update(gaps=["an outage"]),
        "has no model": lambda saved: saved["run"].update(models=[], designs=[]),
        "only 3 of this run's 8 tasks": lambda saved: saved["run"].update(designs=saved["run"]["designs"][:14]),
    }
    for message, edit in edits.items():
        edit(saved := json.loads(gzip.decompress(whole)))
        path.write_bytes(gzip.compress(json.dumps(saved).encode()))
        assert message in refusal()
    path.write_bytes(whole[:-20])
    assert "is damaged" in refusal()
    path.unlink()
    assert "cannot read" in refusal()


def test_pages_that_differ_only_by_a_comment_pass_and_the_pass_says_what_it_missed(project, gated):
    for path in project.path.glob("m/*.html"):
        path.write_text(path.read_text() + "<!-- built today -->")
    result = gated()
    assert result.ret == 0
    assert "0 of 16 designs are byte-identical to the baseline's, and 16 are nearly the same" in result.text
    assert "could not have caught a drop of up to 0.050 in appropriateness" in result.text


def test_one_error_page_fails_by_name_in_the_gate_and_in_the_diff_however_few_the_tasks(project, gated):
    project.write("m/t0a.html", "<h1>500 Internal Server Error</h1>")
    result = gated("--dcb-tasks=2", "--dcb-save=new.dcb")
    failures = result.json["gate"]["failures"]
    assert result.ret == 1
    assert any(failure.startswith("m/t0a ") for failure in failures)
    diff = json.loads(project.command("diff", "main.dcb", "new.dcb", "--json").stdout)
    assert diff["failures"] == failures
    assert [model["comparison"] for model in diff["models"].values()] == result.json["gate"]["comparisons"]


def test_max_drops_merge_by_measure_and_need_a_baseline(project, gated):
    project.write("pyproject.toml", '[tool.pytest.ini_options]\ndcb_max_drop = ["critical=0.01"]\n')
    project.write("m/t0a.html", design(price="$1"))
    result = gated("--dcb-max-broken=1", "--dcb-max-drop=0.5")
    assert result.json["gate"]["failures"] == ["m: critical fell by 0.062, past the limit of 0.01 (--dcb-max-drop)"]
    assert gated("--dcb-max-broken=1", "--dcb-max-drop=critical=0.1").ret == 0
    assert project.run("--dcb-model=dir:m", "--dcb-max-drop=0.1").ret == pytest.ExitCode.USAGE_ERROR


def test_a_judge_that_changes_its_mind_about_the_same_rendering_loses_nothing(project, server):  # noqa: F811
    model = project.suite(8).model("m")
    arguments = model, "--dcb-judge=compatible:j", "--dcb-max-drop=0.1"
    server.says(verdicts(C03=True))
    project.run(*arguments[:2], "--dcb-save=main.dcb")
    server.says(verdicts(C03=False))
    project.write("m/t0a.html", design() + "<!-- a comment -->")
    assert project.run(*arguments, "--dcb-baseline=main.dcb").ret == 0
    project.write("m/t0a.html", design().replace("Fernhollow", "Fernhollom"))
    assert project.run(*arguments, "--dcb-baseline=main.dcb").ret == 1
