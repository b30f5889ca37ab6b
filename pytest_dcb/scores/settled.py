"""Says whether the first tasks of a run already settle the gate's verdict, for `--dcb-stop-early`.

`horizon` is the number of tasks that are paid for, some of which may still be in flight. Where it exceeds the tasks
of the run, the question is whether the verdict is likely to be settled once those arrive.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import sqrt

from pytest_dcb.run import Run
from pytest_dcb.scores.baseline import Change, Comparison
from pytest_dcb.scores.measures import Scores

FEWEST_TASKS_TO_PASS = 20
"""Damage to one task in seven then goes unseen in under 5% of runs."""
RULED_OUT_SHARE = 2 / 3
"""An early pass must rule out a drop of this share of each measure's `--dcb-max-drop`."""
EARLY_INTERVAL_LEVEL = 0.025
"""The chance on each side of the interval that rules a drop out."""

_SUSPECT_P = 0.05
_FEWEST_TASKS_FOR_A_FLOOR = 12
_FLOOR_WIDENING = 1.5
"""Makes a 95% interval reach three standard errors, since it is consulted at every look."""


def _floor_ranges(
    run: Run, scores: Scores, minimums: Mapping[str, float], horizon: int
) -> Iterator[tuple[float, float]]:
    """For each model and minimum, the least and the most by which the whole run could exceed the minimum."""
    # The tasks that are in are part of the whole run's mean, so only the rest can move it.
    scale = _FLOOR_WIDENING * sqrt(len(run.tasks) / horizon * (1 - horizon / run.planned_tasks))
    for own in scores.in_role("subject").values():
        for measure, minimum in minimums.items():
            estimate = own.estimate(measure)
            if estimate is None or len(run.tasks) < _FEWEST_TASKS_FOR_A_FLOOR:
                yield -float("inf"), float("inf")
                continue
            margin = estimate.value - minimum
            yield margin - scale * (estimate.value - estimate.low), margin + scale * (estimate.high - estimate.value)


def clears_floors(run: Run, scores: Scores, minimums: Mapping[str, float], horizon: int) -> bool:
    return all(least >= 0 for least, _ in _floor_ranges(run, scores, minimums, horizon))


def misses_a_floor(run: Run, scores: Scores, minimums: Mapping[str, float], horizon: int) -> bool:
    return any(most < 0 for _, most in _floor_ranges(run, scores, minimums, horizon))


def _is_ruled_out(change: Change, limit: float, tolerance: float, narrowing: float) -> bool:
    moved = change.change
    # A small drop that looks real is followed up, since the whole run may well fail it.
    if change.p <= _SUSPECT_P and -moved.value >= tolerance:
        return False
    return moved.value - narrowing * (moved.value - moved.low) > -RULED_OUT_SHARE * limit


def rules_out_drops(
    run: Run, comparisons: Sequence[Comparison], limits: Mapping[str, float], tolerance: float, horizon: int
) -> bool:
    narrowing = sqrt(len(run.tasks) / horizon)
    changes = [change for comparison in comparisons for change in comparison.changes]
    return all(_is_ruled_out(change, limits[change.measure], tolerance, narrowing) for change in changes)


def shows_a_drop(
    run: Run, comparisons: Sequence[Comparison], limits: Mapping[str, float], tolerance: float, horizon: int
) -> bool:
    """Whether a measure fails the look's test, or its whole interval lies past its limit."""
    for comparison in comparisons:
        level = comparison.level if horizon == len(run.tasks) else comparison.interval_level
        for change in comparison.changes:
            if change.change.high < -limits[change.measure]:
                return True
            if change.p <= level and -change.change.value >= tolerance:
                return True
    return False
