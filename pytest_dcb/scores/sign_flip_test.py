"""The statistical test of the baseline gate: a paired sign-flip test over tasks."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil, log2

import numpy as np

from pytest_dcb.scores.intervals import SEED, Estimate, Floats, TaskSums

_EXACT_UP_TO = 15
_FLIPS = 2**_EXACT_UP_TO


@lru_cache(maxsize=8)
def _signs(tasks: int) -> Floats:
    """Every assignment of signs, or a seeded sample of them. The first is the one observed."""
    if tasks <= _EXACT_UP_TO:
        flipped = (np.arange(2**tasks)[:, None] >> np.arange(tasks)) & 1
    else:
        flipped = np.random.default_rng(SEED).integers(0, 2, (_FLIPS, tasks), dtype=np.int8)
        flipped[0] = 0
    return np.asarray(1 - 2 * flipped, dtype=float)


def sign_flip_p(differences: Floats) -> float:
    """The chance of a sum this low if each task's difference were as likely to have the other sign.

    That holds whenever the two sides are draws from one generator, however skewed or sparse their scores.

    >>> sign_flip_p(np.array([-0.1, -0.2, -0.1]))
    0.125
    """
    moved = differences[np.abs(differences) > 1e-12]
    tested = moved if len(moved) <= _EXACT_UP_TO else differences
    sums = _signs(len(tested)) @ tested
    return float(np.mean(sums <= sums[0] + 1e-12))


def tasks_needed(level: float) -> int:
    """With fewer tasks, even a drop in every one of them has a chance above `level`."""
    return ceil(log2(1 / level))


def smallest_level() -> float:
    return 0.5**_EXACT_UP_TO


def sign_flip_bounds(differences: Floats, weights: Floats, level: float) -> tuple[float, float]:
    """The changes that the sign-flip test cannot rule out, at `level` on each side.

    Each flip negates a subset of the tasks, and the bounds are order statistics of those subsets' mean differences
    (Hartigan's typical values). The upper bound is under 0 exactly when the test finds a drop.
    """
    flipped = _signs(len(differences))[1:]
    totals = np.stack([differences * weights, weights], axis=1)
    sums, sizes = (totals.sum(axis=0) - flipped @ totals).T
    means = sums[sizes > 1e-9] / sizes[sizes > 1e-9]
    outside = int(level * (len(flipped) + 1))
    if outside < 1:
        return -1.0, 1.0
    ordered = np.partition(means, (outside - 1, -outside))
    return float(ordered[outside - 1]), float(ordered[-outside])


@dataclass(frozen=True)
class PairedChange:
    """How one measure changed from the baseline, over the tasks that both runs have."""

    before: float
    after: float
    change: Estimate
    """With the test's own interval, which lies below 0 when `p` is at most the level. Its `n` counts tasks."""
    by_task: Floats
    """NaN for a task that one side lacks."""
    p: float
    margin: float
    """The drop from which the test fails, given the spread between tasks. Infinite if too few tasks changed."""


def paired_change(before: TaskSums, after: TaskSums, level: float) -> PairedChange | None:
    """Over the tasks that both sides have, each weighing what its lighter side does. None if there are none."""
    weights = np.minimum(before.weights, after.weights)
    if not (shared := weights > 0).any():
        return None
    with np.errstate(invalid="ignore"):
        old, new = before.totals / before.weights, after.totals / after.weights
    weights, differences = weights[shared], (new - old)[shared]
    was, now = (float(np.average(side[shared], weights=weights)) for side in (old, new))
    change, p = float(np.average(differences, weights=weights)), sign_flip_p(differences * weights)
    low, high = sign_flip_bounds(differences, weights, level)
    # With few changes among many tasks p is exact and the bounds are sampled, so p has the last word.
    high = min(high, 0.0) if p <= level else max(high, 0.0)
    least_p = 0.5 ** min(int(np.count_nonzero(np.abs(differences) > 1e-12)), _EXACT_UP_TO)
    testable = p <= level or (high > 1e-9 and least_p <= level)
    estimate = Estimate(change, min(low, change), max(high, change), len(weights))
    return PairedChange(was, now, estimate, new - old, p, estimate.high - change if testable else np.inf)
