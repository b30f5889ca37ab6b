"""Intervals against scipy's."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from pytest_dcb.scores.intervals import Observation, TaskSums, bootstrap, pass_rate, wilson
from pytest_dcb.scores.sign_flip_test import paired_change, sign_flip_bounds, sign_flip_p


def tally_of(tasks):
    names = [str(task) for task in range(len(tasks))]
    observed = [
        Observation(name, unit, value)
        for name, values in zip(names, tasks, strict=True)
        for unit, value in enumerate(values)
    ]
    return TaskSums.of(observed, names)


@settings(max_examples=20)
@given(st.lists(st.lists(st.floats(0, 1), min_size=1, max_size=4), min_size=2, max_size=30))
def test_the_bootstrap_is_scipys_over_tasks(tasks):
    sums, counts = np.array([(sum(values), len(values)) for values in tasks]).T
    theirs = stats.bootstrap(
        (sums, counts),
        lambda sums, counts, axis: sums.sum(axis) / counts.sum(axis),
        paired=True,
        n_resamples=20_000,
        method="percentile",
        rng=np.random.default_rng(7),
    ).confidence_interval
    ours = bootstrap(tally_of(tasks))
    assert (ours.value, ours.low, ours.high, ours.n) == pytest.approx(
        (sums.sum() / counts.sum(), *theirs, counts.sum()), abs=1e-9
    )


@given(st.integers(1, 200).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))))
def test_wilson_is_scipys(counts):
    theirs = stats.binomtest(*counts).proportion_ci(method="wilson")
    assert wilson(counts[0] / counts[1], counts[1]) == pytest.approx(tuple(theirs), abs=1e-9)


def test_a_perfect_pass_rate_is_not_certain():
    estimate = pass_rate(tally_of([[1, 1]] * 6))
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((1, 12 / (12 + 1.96**2), 1), abs=1e-4)


def test_one_task_says_nothing_about_spread_and_none_gives_no_estimate():
    estimate = bootstrap(tally_of([[0.4], []]))
    assert (estimate.value, estimate.low, estimate.high) == (0.4, 0, 1)
    assert bootstrap(tally_of([[]])) is None


def test_repeats_are_averaged_before_they_are_pooled():
    repeats = [
        Observation("t", "a", 0.0),
        Observation("t", "a", 0.0),
        Observation("t", "a", 0.0),
        Observation("t", "b", 1.0),
    ]
    assert TaskSums.of(repeats, ["t"]).mean == 0.5


@settings(max_examples=20)
@given(st.lists(st.integers(-5, 5), min_size=2, max_size=10))
def test_the_sign_flip_test_is_scipys(steps):
    theirs = stats.permutation_test((np.array(steps),), np.sum, permutation_type="samples", alternative="less")
    assert sign_flip_p(np.array(steps) / 10) == pytest.approx(theirs.pvalue)


@given(
    st.lists(st.tuples(st.integers(-9, 9), st.integers(1, 3)), min_size=1, max_size=18), st.sampled_from([0.0125, 0.05])
)
def test_a_changes_interval_and_margin_agree_with_its_test(tasks, level):
    steps, weights = np.array(tasks, float).T
    found = paired_change(TaskSums(0 * weights, weights, 1), TaskSums(steps / 10 * weights, weights, 1), level)
    assert found.change.low <= found.change.value <= found.change.high
    if found.p <= level:
        assert found.change.high <= 0
        assert -found.change.value >= found.margin - 1e-12
    else:
        assert found.change.high >= 0
        assert -found.change.value < found.margin


def test_the_bounds_are_the_shifts_that_the_test_just_accepts():
    differences = np.random.default_rng(0).normal(-0.05, 0.1, 12)
    low, high = sign_flip_bounds(differences, np.ones(12), 0.025)
    assert sign_flip_p(differences - high - 1e-6) <= 0.025 < sign_flip_p(differences - high + 1e-6)
    assert sign_flip_p(low - 1e-6 - differences) <= 0.025 < sign_flip_p(low + 1e-6 - differences)
