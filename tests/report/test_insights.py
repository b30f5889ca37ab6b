"""Habits and the firmness of a ranking, through the Python API."""

import re

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from pytest_dcb import api
from pytest_dcb.run import DesignResult
from pytest_dcb.scores.habits import effective_layouts, habits_of
from pytest_dcb.similarity import Segment, Signature


def page(*kinds, **palette):
    """Segments of different kinds have nothing in common."""
    segments = [Segment((0, 0, 800, 200), 1, f"kind {kind}", 160_000, "first", 0.2) for kind in kinds]
    vectors = (127 * np.eye(64, dtype=np.int8)[list(kinds)]).tobytes()
    parts = {f"kind {kind}": (0, 100 * kind, 800, 200) for kind in kinds}
    return Signature("test", palette, segments, vectors, parts=parts)


def designs(*signatures):
    return [DesignResult("m", f"b{n}", signature=signature) for n, signature in enumerate(signatures)]


@settings(max_examples=40)
@given(st.lists(st.lists(st.integers(0, 5), max_size=5), min_size=2, max_size=12))
def test_a_composition_counts_each_brief_that_has_it_once(pages):
    found = habits_of(designs(*(page(*kinds) for kinds in pages))).compositions
    counts = {f"kind {kind}": sum(kind in kinds for kinds in pages) for kind in range(6)}
    named = sorted((name, one.count) for one in found for name in re.split(", | and ", one.label))
    assert named == [entry for entry in counts.items() if entry[1] > 1]
    assert [one.count for one in found] == sorted((one.count for one in found), reverse=True)


def test_what_only_one_pair_shares_is_one_habit():
    found = habits_of(designs(page(1, 2, 3, 4, 5), page(1, 2, 3, 4, 5), page(4, 5, 6), page(6))).compositions
    assert [(one.label, one.count) for one in found] == [
        ("kind 4", 3),
        ("kind 5", 3),
        ("kind 1, kind 2 and kind 3", 2),
        ("kind 6", 2),
    ]
    assert found[2].sightings[0].rect == (0, 100, 800, 400)


def test_the_most_typical_sighting_comes_first():
    pages = [replace(page(1), parts={"table": (0, top, 800, 200)}) for top in (900, 100, 140)]
    (table,) = habits_of(designs(*pages)).compositions
    assert [seen.brief for seen in table.sightings] == ["b2", "b1", "b0"]


def test_dark_pages_are_one_habit_whatever_their_accents():
    colours = [("#000000", "#ff3300"), ("#0f172a", "#22cc55"), ("#33101f", "#ffd84f"), ("#12423a", "#8844ee")]
    pages = [page(1, background=background, accent=accent) for background, accent in colours]
    assert [(one.label, one.count) for one in habits_of(designs(*pages, page(1))).palettes] == [("dark theme", 4)]


def test_samples_and_broken_designs_are_no_habit():
    samples = [DesignResult("m", "b", sample, signature=page(1)) for sample in (1, 2, 3)]
    found = habits_of([*samples, *designs(page(2), None)])
    assert (found.briefs, found.compositions, found.effective_layouts) == (2, [], 2)
    assert habits_of(samples).effective_layouts is None


def test_colours_are_counted_by_name():
    accents = ["#2255ff", "#ff3300", "#2458fa", "#00aa33", "#2050f0", "#fa3505"]
    found = habits_of(designs(*(page(1, accent=accent) for accent in accents))).palettes
    assert {one.label: sorted(seen.brief for seen in one.sightings) for one in found} == {
        "white background": ["b0", "b1", "b2", "b3", "b4", "b5"],
        "blue accent": ["b0", "b2", "b4"],
        "red accent": ["b1", "b5"],
    }


@pytest.mark.parametrize(("layouts", "copies", "error"), [(1, 9, 1e-9), (4, 5, 1e-9), (30, 1, 1e-9), (4, 100, 0.15)])
def test_the_effective_number_of_equally_common_layouts_is_their_number(layouts, copies, error):
    pages = [page(kind) for kind in range(layouts) for _ in range(copies)]
    assert effective_layouts(pages) == pytest.approx(layouts, rel=error)


def test_every_design_of_a_large_run_is_counted():
    found = habits_of(designs(*(page(n % 3) for n in range(400))))
    assert sum(one.count for one in found.compositions) == found.palettes[0].count == 400


def test_the_api_and_the_json_agree(scored):
    outcome = api.load(scored.path / "run.dcb")
    firmness = api.firmness(outcome, {"plain": 3, "twin": 1})
    assert msgspec.to_builtins(firmness) == scored.json["ranking"]
    assert api.habits(outcome, "plain").effective_layouts == scored.json["habits"]["plain"]["effective_layouts"]
    assert [row.range_weight for row in firmness.weights] == [0, 0.1, 0.15, 0.25, 0.5, 0.625]
    models = scored.json["models"]
    parts = [
        [own[part]["value"] for own in models.values()] for part in ("originality", "creative_range", "appropriateness")
    ]
    assert firmness.originality_and_range == api.rank_correlation(*parts[:2])
    for row in firmness.weights:
        assert [row.scores[name] for name in models] == pytest.approx(api.overall_scores(*parts, row.range_weight))
    with pytest.raises(api.UsageError, match="plain, twin, same"):
        api.habits(outcome, "other")


@pytest.mark.parametrize("panel_briefs", [("t0a", "t0b", "t1a", "t1b"), ("t0a", "t0b")])
def test_at_the_usual_weight_the_ranking_is_the_leaderboard_on_a_frozen_panel(scored, panel_briefs):
    run = api.load(scored.path / "run.dcb").run
    models = [*(replace(model, role="panel") for model in run.models), replace(run.models[1], name="new", lab="new")]
    own = [replace(design, model="new") for design in run.designs_of["twin"]]
    outcome = api.Outcome.of(
        replace(run, models=models, designs=[*(d for d in run.designs if d.brief in panel_briefs), *own])
    )
    leaderboard = {name: scores.overall.value for name, scores in outcome.scores.models.items()}
    assert api.firmness(outcome).weights[1].scores == pytest.approx(leaderboard)


def test_models_with_no_verdicts_are_ranked_by_diversity(scored):
    run = api.load(scored.path / "run.dcb").run
    designs = [replace(design, verdicts={}) for design in run.designs if design.model != "same"]
    outcome = api.Outcome.of(replace(run, models=run.models[:2], designs=designs))
    assert "leads on diversity" in outcome.scores.lead
    firmness = api.firmness(outcome)
    assert (firmness.ranked_by, firmness.originality_and_range) == ("diversity", None)
    assert firmness.weights[0].ranks == {"plain": 1, "twin": 1}
    assert firmness.weights[1].scores["twin"] == pytest.approx(outcome.scores.models["twin"].diversity.value)
