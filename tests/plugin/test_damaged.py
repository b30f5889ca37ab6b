"""A damaged design looks unlike the others, and must earn nothing by it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from pytest_dcb.run import load_run
from pytest_dcb.scores.measures import score_run
from tests.project import damaged, design
from tests.test_stored import STORED


def values(result, model, *measures):
    return [result.json["models"][model][measure]["value"] for measure in measures]


@pytest.fixture
def models(project):
    """`ours` has one layout for everything, and so has its rival."""
    project.suite(2)
    return [project.model("ours", "form", "form"), project.model("theirs", "form", "form")]


def test_damage_raises_neither_originality_nor_range_nor_the_rivals_originality(project, models):
    project.write("ours/t0a.html", damaged(design("form")))
    compared = project.command("compare", "ours/t0a.html", "ours/t0b.html", "--json", "--store", project.store)
    assert json.loads(compared.stdout)["similarity"][0][1] < 0.8
    result = project.run(*models)
    for model in ("ours", "theirs"):
        assert values(result, model, "appropriateness", "originality", "creative_range") == [1, 0, 0]
    assert [own["originality"]["n"] for own in result.json["models"].values()] == [4, 3]
    assert [own["damaged"] for own in result.json["models"].values()] == [1, 0]
    assert [one["brief"] for one in result.json["designs"] if "is blank" in one["damaged"]] == ["t0a"]
    assert result.json["habits"]["ours"]["effective_layouts"] == pytest.approx(1)
    result.stdout.fnmatch_lines(["Damaged designs: 1, which count as 0 *", "*ours/t0a: *is blank*"])


def test_damaging_the_most_alike_designs_does_not_raise_the_mean_of_the_rest(project, models):
    project.write("ours/t1a.html", design("table"))
    before = values(project.run(*models), "ours", "originality", "creative_range")
    project.write("ours/t0a.html", damaged(design("form")))
    assert values(project.run(*models), "ours", "originality", "creative_range") == pytest.approx(before)
    assert min(before) > 0.1


def test_damage_cannot_hide_a_fall_from_the_gate_and_a_saved_run_remembers_it(project):
    model = project.suite(2).model("ours", "form", "table")
    project.run(model, "--dcb-save=before.dcb")
    for task in ("t0", "t1"):
        project.write(f"ours/{task}b.html", damaged(design("form")))
    result = project.run(model, "--dcb-baseline=before.dcb", "--dcb-save=after.dcb", "-n2")
    assert result.ret == 1
    assert [failure for failure in result.json["gate"]["failures"] if "creative_range fell" in failure]
    assert project.command("report", "after.dcb", "--json", "again.json").returncode == 0
    assert json.loads((project.path / "again.json").read_text())["models"]["ours"]["creative_range"]["value"] == 0


def test_damage_does_not_raise_variety(project):
    project.suite(3)
    for task in range(3):
        project.write(
            f"suite/briefs/t{task}.toml", f'archetype = "listing"\n[briefs.t{task}a]\nprompt = "Brief {task}."\n'
        )
        (project.path / f"suite/criteria/t{task}b.toml").unlink()
        project.write(f"ours/t{task}a.html", damaged(design("form")) if task == 0 else design("form"))
    assert values(project.run("--dcb-model=dir:ours"), "ours", "variety") == [0]


def test_a_newly_damaged_design_fails_the_gate_by_name_and_one_that_already_was_does_not(project):
    model = project.suite(2).model("ours", "form", "form")
    project.write("ours/t0a.html", damaged(design("form")))
    project.run(model, "--dcb-save=before.dcb")
    project.write("ours/t0a.html", damaged(design("cards")))
    assert project.run(model, "--dcb-baseline=before.dcb").ret == 0
    project.write("ours/t1b.html", damaged(design("form")))
    result = project.run(model, "--dcb-baseline=before.dcb", "--dcb-max-drop=1")
    assert result.ret == 1
    assert result.json["gate"]["failures"][1].startswith("ours/t1b is now damaged: ")
    lenient = [model, "--dcb-baseline=before.dcb", "--dcb-max-drop=1"]
    assert [project.run(*lenient, f"--dcb-max-broken={allowed}").ret for allowed in (1, 2)] == [1, 0]


def test_a_damaged_design_with_nothing_to_compare_it_with_fails_any_gate(project):
    project.run(project.suite(2).model("ours"), "--dcb-save=before.dcb")
    model = project.suite(3).model("ours")
    project.write("ours/t2a.html", damaged(design("form")))
    assert project.run(model).ret == 0
    for gate in ("--dcb-baseline=before.dcb", "--dcb-min=critical=0.9"):
        result = project.run(model, gate)
        assert result.ret == 1
        assert result.json["gate"]["failures"][1].startswith("ours/t2a is damaged: ")
        assert project.run(model, gate, "--dcb-max-broken=1").ret == 0


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.sets(st.integers(0, 3), min_size=1))
def test_whichever_designs_are_damaged_the_models_diversity_falls(chosen):
    run = load_run(STORED / "run-format-2.dcb")
    keys = {run.designs_of["quick"][n].key for n in chosen}
    marked = [replace(one, damaged="it spills") if one.key in keys else one for one in run.designs]
    before, after = (score_run(one).models["quick"] for one in (run, replace(run, designs=marked)))
    assert after.originality.value < before.originality.value
    assert after.creative_range.value < before.creative_range.value
    assert after.appropriateness == before.appropriateness
