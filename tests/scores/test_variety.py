"""Variety: which designs are paired, its interval, and its place in the gate."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

from benchmarks import variety as simulation
from pytest_dcb.report.blocks import as_text
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.report.summary import summary_of
from pytest_dcb.run import DesignResult, ModelInfo, Run, SuiteInfo
from pytest_dcb.scores.gate import Gate
from pytest_dcb.scores.measures import score_run
from pytest_dcb.scores.sign_flip_test import paired_change
from pytest_dcb.scores.variety import brief_pairs, variety_of, variety_sides
from pytest_dcb.suite import Brief
from tests.scores.test_gate import signature

PHONE = (390, 844)


def run_of(looks, tasks=None, phones=()):
    """A look of None is a broken design."""
    briefs = [
        Brief(f"b{n}", f"t{tasks[n] if tasks else n}", "any", f"Brief {n}.", viewport=PHONE if n in phones else None)
        for n in range(len(looks))
    ]
    designs = [
        DesignResult("m", brief.id, status="broken")
        if look is None
        else DesignResult("m", brief.id, signature=signature(look))
        for brief, look in zip(briefs, looks, strict=True)
    ]
    models = [ModelInfo("m", "m", "dir")]
    return Run(suite=SuiteInfo("", "", "", 1), scorer="test", models=models, briefs=briefs, designs=designs)


def scores(*arguments, **options):
    return score_run(run_of(*arguments, **options)).models["m"]


def test_breaking_a_design_never_raises_it():
    whole = scores([0, 0, 0, 1, 2]).variety.value
    assert whole > scores([None, 0, 0, 1, 2]).variety.value > scores([None, None, 0, 1, 2]).variety.value > 0
    assert "working designs" in scores([None, None, 0]).missing["variety"]


def test_designs_of_different_viewports_are_not_paired():
    found = scores([0, 0, 1, 1], phones=(2, 3))
    assert (found.variety.value, found.variety.n) == (pytest.approx(0, abs=1e-6), 2)
    assert found.unrelated_distinctiveness.value == pytest.approx(0, abs=1e-6)
    assert "one viewport" in scores([0, 1], tasks=[0, 0], phones=[1]).missing["creative_range"]


def test_the_pairs_are_bounded_even_and_independent_of_order():
    run = run_of([0] * 160)
    pairs = brief_pairs(run)
    assert set(Counter(brief.id for pair in pairs for brief in pair).values()) == {4}
    assert brief_pairs(replace(run, briefs=run.briefs[::-1])) == pairs


def test_a_suite_with_paired_briefs_is_gated_as_before():
    paired, mixed, unpaired = (run_of(range(4), tasks) for tasks in ([0, 0, 1, 1], [0, 0, 1, 2], None))
    outcomes = [Outcome.of(run, Gate(baseline=run)) for run in (paired, mixed, unpaired)]
    tested = [([c.measure for c in o.gate.comparisons[0].changes], o.gate.comparisons[0].level) for o in outcomes]
    assert tested == [(["creative_range"], 0.05), (["creative_range"], 0.05), (["variety"], 0.05)]
    assert ["variety" in as_text(summary_of(outcome)) for outcome in outcomes] == [False, True, True]
    assert "variety" in outcomes[1].gate.blind_spots


def test_a_pooled_baseline_counts_whole_or_by_the_run_that_is_repeated():
    varied, half = run_of(range(4)), run_of([4, 4, 5, 5])
    pooled = replace(
        varied, designs=[*varied.designs, *(replace(d, sample=2) for d in half.designs)], samples=2, pooled=2
    )
    for run, expected in ((half, score_run(half)), (run_of(range(6, 10)), score_run(pooled))):
        (change,) = Outcome.of(run, Gate(baseline=pooled)).gate.comparisons[0].changes
        assert change.before == pytest.approx(expected.models["m"].variety.value)


def test_p_is_that_of_swapping_each_briefs_designs_in_every_way():
    old, new = np.random.default_rng(0).normal(0, [[[0.1]], [[0.08]]], (2, 6, simulation.DIMENSIONS))
    distances = simulation.PointDistances()

    def change(before, after):
        was, now = (variety_of(run, run.designs, distances).value for run in map(simulation.run_of, (before, after)))
        return now - was

    swaps = (np.array(swap)[:, None] for swap in product([False, True], repeat=6))
    changes = np.array([change(np.where(swap, new, old), np.where(swap, old, new)) for swap in swaps])
    run = simulation.run_of(new)
    found = paired_change(*variety_sides(run, simulation.run_of(old).designs, run.designs, distances), 0.05)
    assert (found.change.value, found.p) == pytest.approx((changes[0], np.mean(changes <= changes[0] + 1e-12)))


def test_false_alarms_power_and_coverage():
    assert simulation.failure_rate(200, 8) <= 0.08
    assert simulation.failure_rate(20, 24, copies_after=0.5) >= 0.8
    assert 0.92 <= simulation.coverage(200, 12) <= 0.99
