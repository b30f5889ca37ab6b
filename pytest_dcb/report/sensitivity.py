"""The part of a dry run's summary that says what the planned run could detect."""

from collections.abc import Iterator

from pytest_dcb.report.blocks import Block, Heading, Line, Table
from pytest_dcb.run import Run
from pytest_dcb.scores.baseline import pair_models
from pytest_dcb.scores.gate import Gate
from pytest_dcb.scores.sensitivity import MOST_TASKS, TYPICAL_SPREADS, measured_spreads, sensitivities

_DROPS = (0.02, 0.05, 0.10)


def sensitivity_blocks(planned: Run, gate: Gate) -> Iterator[Block]:
    """`planned` is the run as it would be if every design worked."""
    baseline, subjects = gate.baseline, planned.in_role("subject")
    if not subjects:
        return
    measured = [("this run", subjects[0], dict[str, float]())]
    if baseline and baseline.samples > 1:
        pairs = pair_models(subjects, baseline).pairs
        measured = [(now.name, now, measured_spreads(baseline, old)) for old, now in pairs]
    # Only the briefs that the baseline has are compared.
    compared = planned.on_briefs(baseline.brief) if baseline else planned
    tasks, drops = len(compared.tasks), sorted({*_DROPS, *(drop for drop in gate.max_drops.values() if drop)})
    for name, model, spreads in measured:
        rows = []
        for measure, own in sensitivities(compared, gate, model, spreads or TYPICAL_SPREADS).items():
            needed = [str(own.tasks_for(drop) or f"over {MOST_TASKS:,}") for drop in drops]
            rows.append([measure.replace("_", " "), f"{own.detectable(tasks):.3f}", *needed])
        if not rows:
            continue
        against = "the baseline" if baseline else "a baseline like it"
        yield Heading(f"What {name} would detect against {against}, in 4 runs of 5")
        yield Table(["measure", f"drop, with {tasks} tasks", *(f"tasks for {drop:g}" for drop in drops)], rows)
        if others := len(planned.tasks) - tasks:
            yield Line(f"The baseline lacks {others} of the {len(planned.tasks)} tasks, so they are not counted.")
        if baseline and spreads:
            yield Line(f"The noise was measured on the baseline's {baseline.samples} designs of each brief.")
        else:
            yield Line("This assumes a typical generator's noise. A pooled baseline measures your own.")
