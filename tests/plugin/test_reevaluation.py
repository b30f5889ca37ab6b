"""A baseline after the suite, the scorer, the judge or the browser has changed."""

import json
import shutil

import pytest
from msgspec.structs import replace

from pytest_dcb import api
from pytest_dcb.cli import main
from pytest_dcb.engine.assembly import run_without_pytest
from pytest_dcb.engine.settings import Settings
from pytest_dcb.engine.setup import set_up_run
from pytest_dcb.errors import DcbError
from pytest_dcb.evaluation import Evaluator
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.run import load_run, save_run
from pytest_dcb.run.provenance import stamp
from tests.generation.conftest import agreeable, asked_in
from tests.llm.conftest import server  # noqa: F401
from tests.project import CRITERIA, criterion, design
from tests.test_stored import STORED

NAMED = CRITERIA + criterion("C04", "It is named.", "content", "major", '{ shows = "Fernhollow" }')
BLANK = "<!doctype html><body></body>"
FOLDER_PAGE = "<!doctype html><body><script src='page.js'></script>"


class Engine:
    """Runs in this process, which is quicker than pytest in another."""

    def __init__(self, project, capsys):
        self.project, self._capsys = project, capsys

    def run(self, *models, save=None, **settings):
        path = self.project.path
        settings = {"store": self.project.store, "suite": path / "suite", **settings}
        setup = set_up_run(Settings(path, cwd=path, model=list(models or ["dir:m"]), **settings))
        run = run_without_pytest(setup)
        if save:
            stamp(run, path)
            save_run(run, path / save)
        return Outcome.of(run, setup.gate)

    def gate(self, *models, baseline="main.dcb", **settings):
        return self.run(*models, baseline=self.project.path / baseline, **settings).gate

    def edit(self, name="main.dcb", *, files=True, **fields):
        run = replace(load_run(self.project.path / name), **fields)
        if not files:
            run = replace(run.without_files(), designs=[replace(d, path="") for d in run.designs])
        save_run(run, self.project.path / name)

    def command(self, *arguments):
        self._capsys.readouterr()
        code = main([*arguments, f"--store={self.project.store}"])
        return code, *self._capsys.readouterr()


@pytest.fixture
def engine(project, capsys):
    project.suite(2).model("m")
    return Engine(project, capsys)


def reword(project, task="t0"):
    path = project.path / f"suite/briefs/{task}.toml"
    path.write_text(path.read_text().replace(f"Brief {task}a.", "Another brief."))


def changes(verdict):
    return {change.measure: (change.before, change.after) for change in verdict.comparisons[0].changes}


def test_pytest_gates_the_shared_briefs_on_todays_criteria_and_lists_the_rest_everywhere(project, engine):
    project.suite(4).model("m")
    engine.run(save="main.dcb")
    project.suite(5, NAMED).model("m")
    reword(project)
    for path in project.path.glob("suite/*/t3*"):
        path.unlink()
    project.write("m/t0a.html", BLANK)
    project.write("m/t4a.html", BLANK)
    project.write("m/t1a.html", design().replace("Fernhollow", "Nameless"))
    result = project.run("--dcb-model=dir:m", "--dcb-baseline=main.dcb", "--dcb-report=r.html", "--dcb-save=new.dcb")
    gate = result.json["gate"]
    assert result.ret == 1
    assert [line.split()[0] for line in gate["failures"] if line.startswith("m/")] == ["m/t0a", "m/t4a", "m/t1a"]
    assert "m/t1a lost 1 of its 3 criteria (C04)" in gate["failures"]
    lists = [gate["scope"][f"{kind}_briefs"] for kind in ("new", "reworded", "dropped")]
    assert lists == [["t4a", "t4b"], ["t0a"], ["t3a", "t3b"]]
    for said in (result.text, (project.path / "r.html").read_text().replace("&#39;", "'")):
        assert "5 of the baseline's designs were evaluated again here" in said
        assert "Changed since it was saved: the suite's criteria." in said
        assert "the baseline lacks these briefs: t4a, t4b." in said

    diff = json.loads(engine.command("diff", "main.dcb", "new.dcb", "--json")[1])
    assert (diff["failures"], diff["scope"]) == (gate["failures"], gate["scope"])
    for command in ("merge", "report"):
        assert engine.command(command, "new.dcb", "--baseline=main.dcb", "--json=again.json")[0] == 1
        assert json.loads((project.path / "again.json").read_text())["gate"] == gate
    assert api.load("new.dcb", "main.dcb", store=project.store).gate.failures == gate["failures"]


def test_an_unchanged_set_up_or_an_added_task_evaluates_nothing_again(project, engine, monkeypatch):
    engine.run(save="main.dcb")
    project.suite(3).model("m")
    looked_up, lookup = [], Evaluator.lookup

    def counted(evaluator, page, brief, *others, **named):
        looked_up.append(brief.id)
        return lookup(evaluator, page, brief, *others, **named)

    monkeypatch.setattr(Evaluator, "lookup", counted)
    verdict = engine.gate(save="new.dcb")
    assert (verdict.passed, verdict.scope.evaluated_again) == (True, 0)
    assert engine.command("diff", "main.dcb", "new.dcb", "--browser=nowhere")[0] == 0
    assert sorted(looked_up) == project.briefs


@pytest.mark.parametrize("field", ["scorer", "rules", "browser", "fonts", "profile", "judge"])
def test_saved_verdicts_are_not_trusted_after_any_change(project, engine, field):
    saved = engine.run(save="main.dcb").run
    unmet = [replace(d, verdicts={id: replace(v, met=False) for id, v in d.verdicts.items()}) for d in saved.designs]
    engine.edit(designs=unmet, **{field: "other"})
    verdict = engine.gate()
    assert (verdict.passed, verdict.scope.evaluated_again, changes(verdict)["critical"]) == (True, 4, (1, 1))


def test_too_few_shared_briefs_pass_no_gate(project, engine):
    engine.run(save="main.dcb")
    reword(project)
    assert engine.gate().passed
    reword(project, "t1")
    with pytest.raises(DcbError, match=r"only 0 of this run's 2 tasks.*another prompt.*t0a, t1a"):
        engine.gate()
    engine.run(save="new.dcb")
    assert engine.command("report", "new.dcb", "--baseline=main.dcb")[0] == 2
    assert "would fail" in engine.command("diff", "main.dcb", "new.dcb")[1]
    project.suite(2).write("suite/suite.toml", 'locale = "de-DE"')
    with pytest.raises(DcbError, match="only 0 of"):
        engine.gate()


def test_a_design_that_no_longer_works_lowers_no_bar(project, engine):
    saved = engine.run(save="main.dcb").run

    def keep_as_t0a(html):
        designs = [replace(d, digest="0") if d.brief == "t0a" else d for d in saved.designs]
        engine.edit(rules="older", designs=designs, pages={**saved.pages, "0": html})

    keep_as_t0a("<script src='https://cdn.tailwindcss.com'></script>" + design())
    with pytest.raises(DcbError, match="m's design of t0a in the baseline cannot be evaluated again"):
        engine.gate()
    keep_as_t0a(BLANK)
    verdict = engine.gate()
    assert (verdict.scope.now_broken, changes(verdict)["critical"]) == (["m/t0a"], (1, 1))
    project.write("m/t0a.html", "")
    assert any(failure.startswith("m/t0a is broken") for failure in engine.gate().failures)


def test_todays_files_never_enter_the_baseline(project, engine):
    def build(price):
        project.write("m/t0a.html", FOLDER_PAGE)
        project.write("m/page.js", f"document.write({json.dumps(design(price=price))})")

    build("$85")
    saved = engine.run(save="main.dcb").run
    build("$1")
    engine.edit(rules="older")
    assert changes(engine.gate())["critical"] == (1, 0.75)
    # As 0.2.0 saved it: the page alone, kept or not.
    designs = [replace(d, digest=saved.kept_design(d.digest).html_digest) for d in saved.designs]
    for pages in (saved.pages, {}):
        engine.edit(created="", designs=designs, pages=pages, assets={}, manifests={})
        verdict = engine.gate()
        assert (changes(verdict)["critical"], verdict.scope.not_evaluated) == ((1, 0.75), ["m/t0a"])
    assert "does not hold m's design of t0a" in engine.command("panel", "main.dcb", "--rescore", "--suite=suite")[2]


def test_a_file_that_only_a_new_step_loads_is_not_taken_for_missing(project, engine):
    click = "document.body.append(Object.assign(document.createElement('script'), {src: 'more.js'}))"
    project.write("m/t0a.html", design() + f'<button onclick="{click}">Details</button>')
    project.write("m/more.js", "document.querySelector('h1').after('Open on Sundays')")
    engine.run(save="main.dcb")
    opens = criterion("C04", "It opens.", "actions", "major", '{ shows = "Sundays" }\nsteps = [{ click = "details" }]')
    project.write("suite/criteria/t0a.toml", CRITERIA + opens)
    for _ in ("cold", "cached"):
        verdict = engine.gate()
        assert (verdict.scope.uncompared_criteria, changes(verdict)["appropriateness"]) == (["t0a/C04"], (1, 1))


def test_a_baseline_without_its_designs_compares_what_still_holds_and_passes_nothing_else(project, engine):
    project.model("rival", "form", "split")
    models = "dir:m", "dir:rival"
    engine.run(*models, save="main.dcb")
    engine.edit(files=False, rules="older")
    project.write("suite/criteria/t0a.toml", CRITERIA.replace("exported", "saved"))
    verdict = engine.gate(*models)
    assert (verdict.passed, verdict.scope.uncompared_criteria, len(changes(verdict))) == (True, ["t0a/C02"], 4)

    engine.edit(scorer="older")
    verdict = engine.gate(*models)
    assert list(changes(verdict)) == ["appropriateness", "critical"]
    assert not verdict.comparisons[0].redrawn
    assert [line.split()[1] for line in verdict.failures] == ["originality", "creative_range"] * 2
    assert "or set --dcb-min=originality=VALUE" in verdict.failures[0]
    assert not engine.gate().passed
    assert engine.gate(*models, min=["originality=0.01", "creative_range=0.01"]).passed
    with pytest.raises(DcbError, match="does not hold"):
        engine.run(panel=project.path / "main.dcb")

    project.suite(2, CRITERIA.replace("The price", "The fee"))
    assert "critical" in engine.gate(*models).scope.untested["m"]
    engine.edit(judge="openai:x")
    with pytest.raises(DcbError, match="nothing in the baseline can be compared"):
        engine.gate(*models)


def test_variety_is_not_passed_untested(project, engine):
    for task in ("t0", "t1"):
        project.write(f"suite/briefs/{task}.toml", f'archetype = "listing"\n[briefs.{task}a]\nprompt = "{task}."')
        (project.path / f"suite/criteria/{task}b.toml").unlink()
    engine.run(save="main.dcb")
    engine.edit(files=False, scorer="older")
    assert [line.split()[1] for line in engine.gate().failures] == ["variety"]


def test_a_run_of_the_last_release_is_a_baseline(project, engine):
    shutil.copy(STORED / "run-format-1.dcb", project.path / "main.dcb")
    old = load_run(project.path / "main.dcb")
    for result in old.designs:
        project.write(result.path, old.pages[result.digest])
    verdict = engine.gate("dir:a", "dir:b")
    assert (verdict.failures, verdict.scope.evaluated_again) == ([], 8)
    assert all(before == after for before, after in changes(verdict).values())


def test_the_judge_is_estimated_and_budgeted_for_the_baseline_and_not_paid_twice(project, engine, server, tmp_path):  # noqa: F811
    server.says(agreeable)
    engine.run(save="main.dcb")
    judged = {"judge": "openai:gpt-4o-mini", "budget": 0, "store": tmp_path}
    project.model("m", "form", "split")
    dry = project.run("--dcb-model=dir:m", "--dcb-baseline=main.dcb", "--dcb-judge=compatible:fresh", "--dcb-dry-run")
    assert "up to 8 to request" in dry.text
    assert "This includes requests for 4 designs of the baseline." in dry.text
    broke = engine.gate(**judged)
    assert (broke.passed, server.requests) == (False, [])
    assert "in the baseline cannot be evaluated again: the judge gave no verdict: the budget" in broke.failures[0]

    engine.run(judge="compatible:fresh", save="new.dcb")
    code, _, refusal = engine.command("diff", "main.dcb", "new.dcb")
    assert (code, "add --judge=compatible:fresh" in refusal, len(server.requests)) == (1, True, 4)
    assert engine.command("diff", "main.dcb", "new.dcb", "--judge=compatible:fresh")[0] == 0
    assert len(server.requests) == 8

    # With a store that has lost them, only the new run and the baseline's new criterion are judged.
    engine.edit("new.dcb", rules="older")
    project.model("m")
    project.write("suite/criteria/t0a.toml", CRITERIA + criterion("C05", "It is calm.", "scope", "major"))
    engine.gate(baseline="new.dcb", judge="compatible:fresh", store=tmp_path)
    assert asked_in(server.requests[8]) == ["C05"]
    assert len(server.requests) == 8 + 1 + 4


def test_two_runs_of_other_machines_are_both_evaluated_here(project, engine):
    for name in ("main.dcb", "new.dcb"):
        engine.run(save=name)
        engine.edit(name, browser=name)
    scope = json.loads(engine.command("diff", "main.dcb", "new.dcb", "--json")[1])["scope"]
    assert (scope["evaluated_again"], scope["run_evaluated_again"]) == (4, True)
    engine.edit("new.dcb", files=False)
    scope = json.loads(engine.command("diff", "main.dcb", "new.dcb", "--json")[1])["scope"]
    assert (scope["evaluated_again"], len(scope["not_evaluated"])) == (0, 4)


def test_a_pool_has_the_newest_runs_briefs_and_keeps_its_samples_when_evaluated_again(project, engine):
    engine.run(save="bare.dcb")
    engine.edit("bare.dcb", files=False)
    engine.run(save="1.dcb", encoder="geometry")
    project.suite(3, NAMED).model("m", "form", "split")
    engine.run(save="2.dcb")
    code, said, _ = engine.command("pool", "bare.dcb", "1.dcb", "2.dcb", "-o", "main.dcb")
    assert (code, "bare.dcb is left out" in said, "1.dcb lacks 2 of the 6 briefs" in said) == (0, True, True)
    pool = load_run(project.path / "main.dcb")
    assert (pool.pooled, len(pool.designs)) == (2, 10)
    assert {(d.signature.scorer, *d.verdicts) for d in pool.designs} == {(pool.scorer, "C01", "C02", "C04")}

    engine.edit(rules="older", planned_tasks=2)
    project.suite(4).model("m", "table", "cards")
    assert engine.gate(tasks=1).scope.evaluated_again == 4
    verdict = engine.gate()
    assert (verdict.scope.evaluated_again, verdict.comparisons[0].baseline_runs) == (10, 2)
