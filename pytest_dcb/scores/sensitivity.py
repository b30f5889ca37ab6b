"""Estimates, before a run, what drop its baseline gate can detect and how many tasks a given drop needs."""

from bisect import bisect_left
from collections.abc import Mapping
from math import sqrt
from typing import NamedTuple

import numpy as np

from pytest_dcb.run import ModelInfo, Run
from pytest_dcb.scores.observations import observations_of, task_sums_of
from pytest_dcb.scores.pairs import Distances, rival_designs
from pytest_dcb.scores.sign_flip_test import tasks_needed

POWER = 0.8
MOST_TASKS = 10_000
TYPICAL_SPREADS = {"appropriateness": 0.026, "critical": 0.048, "originality": 0.05, "creative_range": 0.10}
"""How far a task's score scatters from run to run, as a standard deviation, in benchmarks/simulation.py."""

_LEAST_SPREAD = 0.01


def measured_spreads(baseline: Run, model: ModelInfo) -> dict[str, float]:
    """From the baseline's repeated draws of each task. Empty if it has only one."""
    if baseline.samples < 2:
        return {}
    own, rivals, distances = baseline.designs_of[model.name], rival_designs(baseline, model), Distances()
    draws = [
        task_sums_of(baseline, observations_of(baseline, [d for d in own if d.sample == sample], rivals, distances))
        for sample in range(1, baseline.samples + 1)
    ]
    spreads = {}
    for measure in TYPICAL_SPREADS:
        totals, weights = (np.array([getattr(draw[measure], part) for draw in draws]) for part in ("totals", "weights"))
        if (whole := (weights > 0).all(axis=0)).any():
            variance = (totals[:, whole] / weights[:, whole]).var(axis=0, ddof=1).mean()
            spreads[measure] = max(sqrt(variance), _LEAST_SPREAD)
    return spreads


class Sensitivity(NamedTuple):
    """Of one measure. It assumes a drop that is spread over all tasks, and scores that scatter normally."""

    noise: float
    """The standard deviation of one task's change from the baseline."""
    level: float
    limit: float
    tolerance: float

    def detectable(self, tasks: int) -> float:
        """The drop that fails in four runs of five, by the test or by passing the limit."""
        # Slow to import, and only a dry run needs it.
        from scipy.special import ndtri, stdtrit

        error = self.noise / sqrt(tasks)
        past_limit = self.limit + float(ndtri(POWER)) * error
        if tasks < tasks_needed(self.level):
            return past_limit
        by_test = float(stdtrit(tasks - 1, 1 - self.level) + stdtrit(tasks - 1, POWER)) * error
        return min(past_limit, max(by_test, self.tolerance + float(ndtri(POWER)) * error))

    def tasks_for(self, drop: float) -> int | None:
        """None if `MOST_TASKS` are too few."""
        sizes = range(1, MOST_TASKS + 1)
        place = bisect_left(sizes, True, key=lambda tasks: self.detectable(tasks) <= drop)
        return sizes[place] if place < len(sizes) else None


def sensitivities(
    spreads: Mapping[str, float], samples: tuple[int, int], level: float, limits: Mapping[str, float], tolerance: float
) -> dict[str, Sensitivity]:
    """`samples` are the designs a brief in the baseline and in the run."""
    scale = sqrt(sum(1 / count for count in samples))
    return {name: Sensitivity(scale * spread, level, limits[name], tolerance) for name, spread in spreads.items()}
