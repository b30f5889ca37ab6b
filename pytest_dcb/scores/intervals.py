"""Means and their 95% confidence intervals, by bootstrap over tasks."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RESAMPLES = 20_000
SEED = 7
_Z = NormalDist().inv_cdf(0.975)


class Estimate(Struct, frozen=True):
    """A value with its 95% interval. `n` counts the pairs or designs behind it."""

    value: float
    low: float
    high: float
    n: int


class Observation(NamedTuple):
    task: str
    unit: Hashable
    """Observations of one unit are repeats, and are averaged."""
    value: float
    weight: float = 1.0


@dataclass(frozen=True)
class TaskSums:
    """A weighted mean, kept apart by task so that tasks can be resampled."""

    totals: Floats
    weights: Floats
    n: int

    @classmethod
    def of(cls, observations: Iterable[Observation], tasks: Sequence[str]) -> "TaskSums":
        units: dict[tuple[str, Hashable], list[float]] = {}
        for task, unit, value, weight in observations:
            sums = units.setdefault((task, unit), [0.0, 0.0, 0])
            sums[0] += value * weight
            sums[1] += weight
            sums[2] += 1
        index = {task: position for position, task in enumerate(tasks)}
        places = np.array([index[task] for task, _ in units], dtype=np.intp)
        totals, weights, repeats = np.array(list(units.values())).reshape(-1, 3).T
        by_task = (np.bincount(places, part / repeats, len(tasks)).astype(float) for part in (totals, weights))
        return cls(next(by_task), next(by_task), int(repeats.sum()))

    @property
    def mean(self) -> float:
        return float(self.totals.sum() / self.weights.sum())

    @property
    def tasks(self) -> int:
        return int(np.count_nonzero(self.weights))

    def on(self, kept: NDArray[np.bool_]) -> "TaskSums":
        return TaskSums(self.totals[kept], self.weights[kept], self.n)

    def resampled(self) -> Floats:
        """The mean in each resample, or NaN in one that drew no task with data. All measures use the same draws."""
        draws = _draws(len(self.weights))
        even = self.weights.min() == self.weights.max()
        with np.errstate(invalid="ignore"):
            return (draws @ self.totals) / (self.weights.sum() if even else draws @ self.weights)


@lru_cache(maxsize=8)
def _draws(tasks: int) -> Floats:
    """How often each resample draws each task."""
    rng, counts, rows = np.random.default_rng(SEED), np.empty((RESAMPLES, tasks)), 1000
    offsets = tasks * np.arange(rows)[:, None]
    for block in np.split(counts, RESAMPLES // rows):
        drawn = rng.integers(0, tasks, block.shape) + offsets
        block[:] = np.bincount(drawn.ravel(), minlength=block.size).reshape(block.shape)
    return counts


def percentiles(resampled: Floats, value: float) -> tuple[float, float]:
    finite = resampled[np.isfinite(resampled)]
    low, high = np.percentile(finite, (2.5, 97.5)) if finite.size else (value, value)
    # Rounding alone can leave a constant just outside its own interval.
    return min(float(low), value), max(float(high), value)


def bootstrap(sums: TaskSums, bounds: tuple[float, float] = (0.0, 1.0)) -> Estimate | None:
    """The mean and its percentile interval over 20,000 resamples of tasks; a task brings all its observations.

    Assumes that tasks are independent. One task says nothing about spread, so its interval is `bounds`.
    """
    if not sums.tasks:
        return None
    mean = sums.mean
    low, high = percentiles(sums.on(sums.weights > 0).resampled(), mean) if sums.tasks > 1 else bounds
    return Estimate(mean, max(low, bounds[0]), min(high, bounds[1]), sums.n)


def wilson(rate: float, n: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate observed in `n` trials."""
    centre = rate + _Z**2 / (2 * n)
    reach = _Z * sqrt(max(rate * (1 - rate), 0) / n + _Z**2 / (4 * n**2))
    return max(0.0, (centre - reach) / (1 + _Z**2 / n)), min(1.0, (centre + reach) / (1 + _Z**2 / n))


def pass_rate(sums: TaskSums) -> Estimate | None:
    """As `bootstrap`, but at least as wide as Wilson's interval, since the bootstrap is too narrow near 100%."""
    if (estimate := bootstrap(sums)) is None:
        return None
    low, high = wilson(estimate.value, estimate.n)
    return Estimate(estimate.value, min(low, estimate.low), max(high, estimate.high), estimate.n)
