"""The part of a dry run's summary that says what the planned run could detect."""

from collections.abc import Iterator

from pytest_dcb.report.blocks import Block, Heading, Line, Table
from pytest_dcb.run import Run
from pytest_dcb.scores.baseline import pair_models
from pytest_dcb.scores.gate import Gate
from pytest_dcb.scores.pairs import paired_tasks
from pytest_dcb.scores.sensitivity import MOST_TASKS, TYPICAL_SPREADS, measured_spreads, sensitivities

_DROPS = (0.02, 0.05, 0.10)


def sensitivity_blocks(planned: Run, gate: Gate) -> Iterator[Block]:
    baseline, tasks, subjects = gate.baseline, len(planned.tasks), planned.in_role("subject")
    if not subjects:
        return
    measured = {"": dict[str, float]()}
    if baseline and baseline.samples > 1:
        measured = {now.name: measured_spreads(baseline, old) for old, now in pair_models(subjects, baseline).pairs}
    level = gate.alpha / (len(TYPICAL_SPREADS) * len(subjects))
    samples = baseline.samples if baseline else planned.samples, planned.samples
    drops = sorted({*_DROPS, *(drop for drop in gate.max_drops.values() if drop)})
    for name, spreads in measured.items():
        against = "the baseline" if baseline else "a baseline like it"
        yield Heading(f"What {name or 'this run'} would detect against {against}, in 4 runs of 5")
        rows = []
        for measure, own in sensitivities(
            spreads or TYPICAL_SPREADS, samples, level, gate.limits, gate.tolerance
        ).items():
            if measure == "creative_range" and not paired_tasks(planned):
                continue
            needed = [str(own.tasks_for(drop) or f"over {MOST_TASKS:,}") for drop in drops]
            rows.append([measure.replace("_", " "), f"{own.detectable(tasks):.3f}", *needed])
        yield Table(["measure", f"drop, with {tasks} tasks", *(f"tasks for {drop:g}" for drop in drops)], rows)
        if spreads:
            yield Line(f"The noise was measured on the baseline's {samples[0]} designs of each brief.")
        else:
            yield Line("This assumes a typical generator's noise. A pooled baseline measures your own.")
