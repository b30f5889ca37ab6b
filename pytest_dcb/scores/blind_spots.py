"""The sentence in which a passed gate says what it could not have caught."""

from pytest_dcb.run import Run
from pytest_dcb.scores.baseline import Comparison
from pytest_dcb.scores.measures import ModelScores, shown_measures


def blind_spots(
    run: Run,
    subjects: dict[str, ModelScores],
    comparisons: list[Comparison],
    max_drops: dict[str, float],
    has_minimums: bool,
) -> str:
    unrun = []
    if run.stopped_early:
        unrun.append(f"any damage that is only in the {run.planned_tasks - len(run.tasks)} tasks that it did not run")
    if not comparisons:
        reach = "any drop that stays above the minimums" if has_minimums else "anything but broken or damaged designs"
        return f"With no baseline, this run could not have caught {'; '.join([reach, *unrun])}."
    # The test's own margin holds only for a drop spread as this run's changes are, so the fixed limit is quoted.
    limits = {change.measure: max_drops[change.measure] for one in comparisons for change in one.changes}
    drops = ", ".join(f"{limit:.3f} in {measure.replace('_', ' ')}" for measure, limit in limits.items())
    missed = [f"a drop of up to {drops}, on a few tasks"] if drops else []
    if any(comparison.redrawn for comparison in comparisons):
        missed.append("a design that lost under a quarter of its criteria and under half of its critical ones")
    else:
        missed.append("a design that lost under a quarter of its criteria and no critical one")
    if untested := [name for name in shown_measures(run) if name in max_drops and name not in limits]:
        missed.append(f"any drop in {' or '.join(untested).replace('_', ' ')}")
    if any((own.decided or 0) < 1 for own in subjects.values()):
        missed.append("a loss that only a judge can see")
    return f"This run could not have caught {'; '.join([*missed, *unrun])}."
