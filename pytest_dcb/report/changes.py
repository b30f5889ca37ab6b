"""Words the gate's verdict and the changes since the baseline, for the terminal, Markdown and the report."""

from collections.abc import Iterator

from pytest_dcb.report.blocks import Block, Bullet, Heading, Line, Table
from pytest_dcb.scores.baseline import Change, Comparison, Flip
from pytest_dcb.scores.gate import GateVerdict
from pytest_dcb.scores.observations import PASS_RATES

_LISTED = 8
_FAILURES_LISTED = 40


def _row(change: Change) -> list[str]:
    moved = change.change
    interval = "(too few tasks to test)" if moved.high - moved.low >= 2 else f"[{moved.low:+.3f}, {moved.high:+.3f}]"
    return [
        change.measure.replace("_", " "),
        f"{change.before:.3f}",
        f"{change.after:.3f}",
        f"{moved.value:+.3f} {interval}",
        f"{change.p:.2g}",
        f"{change.detectable:.3f}",
        "FAILED" if change.failed else "",
    ]


def flip_lines(flips: list[Flip], most: int = _LISTED) -> Iterator[Bullet]:
    for flip in flips[:most]:
        now = "met" if flip.met else "unmet"
        yield Bullet(
            f"now {now}: {flip.brief}/{flip.criterion} ({flip.priority}) {flip.text} Evidence: {flip.evidence}"
        )
    if len(flips) > most:
        yield Bullet(f"and {len(flips) - most} more")


def _where_it_fell(change: Change) -> str:
    """Names only the briefs that fell, though the gate tests whole tasks."""
    if falls := sorted((fall, brief) for task in change.worst for brief, fall in task.fell.items()):
        return "on " + ", ".join(f"{brief} ({fall:+.2f})" for fall, brief in falls[:_LISTED])
    # A fall that would print as -0.00 explains nothing.
    worst = [task for task in change.worst if round(task.change, 2)] or change.worst
    tasks = ", ".join(f"{' and '.join(task.briefs)} ({task.change:+.2f})" for task in worst)
    return f"between {tasks}" if change.measure == "creative_range" else f"on {tasks}"


def comparison_table(comparison: Comparison) -> Iterator[Block]:
    renamed = "" if comparison.baseline_model == comparison.model else f"'s {comparison.baseline_model}"
    pooled = f", a pool of {comparison.baseline_runs} runs" if comparison.baseline_runs > 1 else ""
    yield Heading(f"{comparison.model} against the baseline{renamed}{pooled}")
    interval, p = f"change, {1 - 2 * comparison.interval_level:.1%} interval", f"p (fails at {comparison.level:.2g})"
    header = ["measure", "before", "after", interval, p, "fails past a drop of", ""]
    yield Table(header, [_row(change) for change in comparison.changes])
    yield Line(
        f"{comparison.identical} of {comparison.designs} designs are byte-identical to the baseline's, "
        f"and {comparison.unchanged} are nearly the same in layout or wording."
    )
    for change in comparison.changes:
        if change.failed:
            yield Bullet(f"{change.measure.replace('_', ' ')} fell most {_where_it_fell(change)}")


def comparison_blocks(comparison: Comparison) -> Iterator[Block]:
    """The table, and the lost criteria unless they are within the noise of new draws."""
    yield from comparison_table(comparison)
    rates_failed = any(change.failed and change.measure in PASS_RATES for change in comparison.changes)
    if rates_failed or comparison.damage or not comparison.redrawn:
        yield from flip_lines([flip for flip in comparison.flips if not flip.met])


def failure_lines(failures: list[str]) -> list[Bullet]:
    lines = [Bullet(failure, "bad") for failure in failures[:_FAILURES_LISTED]]
    if len(failures) > _FAILURES_LISTED:
        lines.append(Bullet(f"and {len(failures) - _FAILURES_LISTED} more, all listed in the JSON", "bad"))
    return lines


def gate_blocks(gate: GateVerdict) -> list[Block]:
    blocks = [block for comparison in gate.comparisons for block in comparison_blocks(comparison)]
    blocks.append(Heading("Gate passed", "good") if gate.passed else Heading("Gate FAILED", "bad"))
    blocks += failure_lines(gate.failures)
    if gate.passed and gate.minimums:
        blocks.append(Bullet(", ".join(f"{measure} is at least {value:g}" for measure, value in gate.minimums.items())))
    if gate.blind_spots:
        blocks.append(Bullet(gate.blind_spots))
    blocks += [Bullet(note, "warning") for note in gate.notes]
    if unchecked := gate.unchecked_critical:
        listed = ", ".join([*unchecked[:3], "…"] if len(unchecked) > 3 else unchecked)
        blocks.append(
            Bullet(f"{len(unchecked)} critical criteria went unchecked for want of a judge: {listed}", "warning")
        )
    return blocks
