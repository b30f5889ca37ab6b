"""Estimates, before a run, what drop its baseline gate can detect and how many tasks a given drop needs."""

from bisect import bisect_left
from collections.abc import Mapping
from math import sqrt
from typing import NamedTuple

import numpy as np

from pytest_dcb.run import ModelInfo, Run
from pytest_dcb.scores.gate import Gate
from pytest_dcb.scores.observations import PASS_RATES, criteria_met, observations_of, task_sums_of
from pytest_dcb.scores.pairs import Distances, paired_tasks, rival_designs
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
    step: float = 0
    """For a pass rate, what one lost criterion takes from a task's score."""

    def _beyond(self, threshold: float, errors: float, tasks: int) -> float:
        """The drop that lies this many standard errors past a threshold.

        How many criteria are lost is chance too, so a drop adds `drop * step` to the variance of a task's change.
        """
        half = errors**2 * self.step / (2 * tasks)
        return threshold + half + sqrt(half**2 + errors**2 * (self.noise**2 + threshold * self.step) / tasks)

    def detectable(self, tasks: int) -> float:
        """The drop that fails in four runs of five, by the test or by passing the limit."""
        # Slow to import, and only a dry run needs it.
        from scipy.special import ndtri, stdtrit

        past_limit = self._beyond(self.limit, float(ndtri(POWER)), tasks)
        if tasks < tasks_needed(self.level):
            return past_limit
        by_test = self._beyond(0, float(stdtrit(tasks - 1, 1 - self.level) + stdtrit(tasks - 1, POWER)), tasks)
        return min(past_limit, max(by_test, self._beyond(self.tolerance, float(ndtri(POWER)), tasks)))

    def tasks_for(self, drop: float) -> int | None:
        """None if `MOST_TASKS` are too few."""
        sizes = range(1, MOST_TASKS + 1)
        place = bisect_left(sizes, True, key=lambda tasks: self.detectable(tasks) <= drop)
        return sizes[place] if place < len(sizes) else None


def sensitivities(planned: Run, gate: Gate, model: ModelInfo, spreads: Mapping[str, float]) -> dict[str, Sensitivity]:
    """Of the measures that the model will have. `planned` has a verdict for each case that can be decided."""
    baseline, own = gate.baseline or planned, planned.designs_of[model.name]
    met = [criteria_met(planned.brief[design.brief], design.verdicts) for design in own]
    criteria = {measure: sum(len(one[place]) for one in met) for place, measure in enumerate(PASS_RATES)}
    steps = {measure: len(planned.tasks) / count for measure, count in criteria.items() if count}
    if any(rival_designs(run, subject) for run in (planned, baseline) for subject in run.in_role("subject")):
        steps["originality"] = 0
    if paired_tasks(planned):
        steps["creative_range"] = 0
    level = gate.level_of_each(len(steps) * len(planned.in_role("subject")))
    scale = sqrt(1 / baseline.samples + 1 / planned.samples)
    return {
        measure: Sensitivity(scale * spreads[measure], level, gate.max_drop(measure), gate.tolerance, step)
        for measure, step in steps.items()
        if measure in spreads
    }
