"""Frozen panels, the human reference, and the authors' public subset."""

import json

import pytest

from pytest_dcb.run import load_run, save_run
from tests.project import design

MEMBERS = {"a": ("cards", "table"), "b": ("cards", "form"), "c": ("split", "split")}


@pytest.fixture
def panel(project):
    project.suite(2)
    models = [project.model(name, *layouts, button="Export" * (name != "b")) for name, layouts in MEMBERS.items()]
    project.run(models[0], "--dcb-save=a.dcb", "--dcb-save-pages")
    built = project.command("panel", "a.dcb", "b", "c", "--suite=suite", "--store", project.store, "-o", "panel.dcb")
    assert built.returncode == 0, built.stderr
    return models


def test_a_lone_model_is_placed_and_no_panel_score_moves(project, panel):
    together = project.run(*panel).json["models"]
    lone = project.run(project.model("x", "form", "table"), "--dcb-panel=panel.dcb").json
    joined = project.run(project.model("x", "form", "table"), project.model("y"), "--dcb-panel=panel.dcb").json
    for found in (lone, joined):
        for own in [*found["panel"].values(), *found["models"].values()]:
            assert own.pop("rank")
    assert lone["panel"] == joined["panel"]
    assert lone["models"]["x"] == joined["models"]["x"]
    assert lone["models"]["x"]["rivals"] == lone["overall_relative_to"] == ["a", "b", "c"]
    assert lone["models"]["x"]["overall"]["n"] == 3
    assert [own["overall"]["value"] for own in lone["panel"].values()] == [
        own["overall"]["value"] for own in together.values()
    ]


def test_a_member_run_again_lands_on_its_own_score(project, panel):
    found = project.run(panel[0], "--dcb-panel=panel.dcb").json
    assert found["models"]["a"]["overall"] == found["panel"]["a (panel)"]["overall"]


def test_the_human_row_enters_no_other_score(project, panel):
    for brief in project.briefs[:2]:
        project.write(f"people/{brief}.html", design("form" if brief.endswith("a") else "cards"))
    found = project.run(*panel, "--dcb-human=people").json
    assert found["models"] == project.run(*panel).json["models"]
    assert (found["complete"], found["human"]["originality"]["n"]) == (True, 6)
    assert found["human"]["overall"]


def test_kept_pages_are_rescored_on_changed_criteria(project, panel):
    project.write("suite/criteria/t0a.toml", "criteria = []")
    unaided = project.run(panel[0], "--dcb-panel=panel.dcb")
    assert "3 of the panel's designs were evaluated again" in unaided.json["panel_notes"][0]
    assert unaided.json["panel_notes"][0] in unaided.text
    project.command("panel", "panel.dcb", "--rescore", "--suite=suite", "--store", project.store, "-o", "new.dcb")
    old, new = (load_run(project.path / name) for name in ("panel.dcb", "new.dcb"))
    assert [d.signature for d in new.designs_of["b"]] == [d.signature for d in old.designs_of["b"]]
    rescored = project.run(panel[0], "--dcb-panel=new.dcb").json
    assert rescored["models"]["a"]["overall"]
    assert (rescored["models"], rescored["panel"]) == (unaided.json["models"], unaided.json["panel"])
    assert rescored["panel_notes"] == []


def test_rescoring_does_not_make_an_incomplete_run_whole(project):
    model = project.suite(2).model("m")
    project.run(model, "--dcb-shard=1/2", "--dcb-save=shard.dcb", "--dcb-save-pages")
    (project.path / "m/t0a.html").unlink()
    project.run(model, "--dcb-save=outage.dcb", "--dcb-save-pages")
    for saved, cause in {"shard.dcb": "shard 2/2 of m is missing", "outage.dcb": "t0a.html is missing"}.items():
        built = project.command("panel", saved, "--rescore", "--suite=suite", "--store", project.store)
        assert (built.returncode, cause in built.stderr) == (1, True)


def test_a_merge_keeps_the_caveat_of_any_runs_panel(project, panel):
    judged = load_run(project.path / "panel.dcb")
    judged.judge = "openai:x"
    for result in judged.designs:
        result.path = ""
    save_run(judged.without_files(), project.path / "panel.dcb")
    project.run(project.model("x", "form", "table"), "--dcb-save=x.dcb")
    project.run(project.model("y"), "--dcb-panel=panel.dcb", "--dcb-save=y.dcb")
    project.command("merge", "x.dcb", "y.dcb", "--json=merged.json")
    merged = json.loads((project.path / "merged.json").read_text())["models"]["y"]
    assert merged["overall"] is None
    assert "the panel's judge is openai:x" in merged["missing"]["overall"]


def test_a_clone_of_the_authors_repository_is_a_suite_and_a_panel(project):
    ids = [f"task{task}_{side}" for task in (1, 2) for side in (1, 2)]
    project.write(
        "clone/data/tasks.csv",
        "prompt_id,task,domain,archetype\n" + "".join(f"{i},{i[4]},{i[6]},form_flow\n" for i in ids),
    )
    project.write(
        "clone/data/models.csv", 'model,label,lab,effort\na,A,"One, Inc",max\nb,B,Two,max\nc,C,Moonshot AI,\n'
    )
    project.write(
        "clone/data/reference/subset_scores.csv", "model,label,lab,diversity\na,A,One,0.5\nb,B,Two,0.6\nc,C,Three,0.7\n"
    )
    criterion = {
        "id": "C01",
        "category": "scope",
        "criterion": "It is a form.",
        "source": "explicit",
        "priority": "critical",
        "applies_if": None,
    }
    project.write(
        "clone/data/criteria.jsonl",
        "".join(json.dumps({"prompt_id": i, "task": 1, "criteria": [criterion]}) + "\n" for i in ids),
    )
    for i in ids:
        project.write(f"clone/data/prompts/{i}.md", f"# Brief {i}")
        project.write(f"mine/{i}.html", design("table"))
        for name, layouts in MEMBERS.items():
            project.write(f"clone/data/samples/{name}/{i}.html", design(layouts[int(i[6]) - 1]))
    result = project.run("--dcb-model=dir:mine", "--dcb-suite=clone", "--dcb-panel=clone", "--dcb-lab=mine=moonshot")
    result.assert_outcomes(passed=4, skipped=4)
    assert result.json["models"]["mine"]["rivals"] == ["a", "b"]
    assert result.json["published_agreement"]["n"] == 3
    assert "against the authors': Spearman" in result.text
    assert "this run did not give it to mine." in result.text
    assert "--dcb-judge" in result.json["models"]["mine"]["missing"]["overall"]
