"""The paired test behind the regression gate."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil, log2
from statistics import NormalDist

import numpy as np

from pytest_dcb.scores.intervals import SEED, Estimate, Floats, Tally, bootstrap

_EXACT_UP_TO = 15
_FLIPS = 2**_EXACT_UP_TO
_POWER = 0.8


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


@dataclass(frozen=True)
class PairedChange:
    before: float
    after: float
    change: Estimate
    """Its `n` counts tasks."""
    by_task: Floats
    """NaN for a task that one side lacks."""
    p: float
    detectable: float
    """The drop that would be found 80% of the time, given the spread seen between tasks."""


def paired_change(before: Tally, after: Tally, level: float) -> PairedChange | None:
    """Over the tasks that both sides have, each weighing what its lighter side does. None if there are none."""
    weights = np.minimum(before.weights, after.weights)
    with np.errstate(invalid="ignore"):
        old, new = before.totals / before.weights, after.totals / after.weights
    shared = weights > 0
    weights, differences = weights[shared], (new - old)[shared]
    if (change := bootstrap(Tally(differences * weights, weights, len(weights)), (-1.0, 1.0))) is None:
        return None
    spread = np.sqrt(np.square(weights * (differences - change.value)).sum() * change.n / max(change.n - 1, 1))
    reach = NormalDist().inv_cdf(1 - level) + NormalDist().inv_cdf(_POWER)
    means = (float(np.average(side[shared], weights=weights)) for side in (old, new))
    p = sign_flip_p(differences * weights)
    return PairedChange(next(means), next(means), change, new - old, p, float(reach * spread / weights.sum()))
