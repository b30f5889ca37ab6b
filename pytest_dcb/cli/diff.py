"""Say what changed between two saved runs."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from pytest_dcb.cli.common import add_browser_options, print_json
from pytest_dcb.cli.gating import add_baseline_options, gate_from
from pytest_dcb.cli.reevaluating import add_reevaluation_options, settings_from
from pytest_dcb.engine.saved_runs import gated_alike
from pytest_dcb.errors import UsageError
from pytest_dcb.report.blocks import Block, Bullet, Heading, Line, Table, as_text
from pytest_dcb.report.changes import comparison_table, failure_lines, flip_lines
from pytest_dcb.run import DesignResult, load_run
from pytest_dcb.run.comparable import shared_briefs
from pytest_dcb.scores.baseline import Comparison
from pytest_dcb.scores.gate import GateVerdict
from pytest_dcb.scores.movement import Movement, movements
from pytest_dcb.scores.pairs import Distances
from pytest_dcb.similarity.bands import with_band


class _Difference(Struct):
    comparison: Comparison
    moved: list[Movement]
    statuses: list[str]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD", help="a file written by --dcb-save")
    parser.add_argument("new", type=Path, metavar="NEW")
    parser.add_argument("--most", type=int, default=10, metavar="N", help="criteria and designs listed (default 10)")
    parser.add_argument("--json", action="store_true", help="print everything")
    add_baseline_options(parser)
    add_reevaluation_options(parser)
    add_browser_options(parser)


def _status_changes(before: list[DesignResult], after: list[DesignResult]) -> list[str]:
    was = {(design.brief, design.sample): design.status for design in before}
    return [
        f"{design.brief}: {old}, now {design.status}" + (f" ({design.reason})" if design.reason else "")
        for design in after
        if (old := was.get((design.brief, design.sample), design.status)) != design.status
    ]


def _blocks(difference: _Difference, most: int) -> Iterator[Block]:
    flips = difference.comparison.flips
    yield from comparison_table(difference.comparison)
    yield from map(Bullet, difference.statuses[:most])
    yield Heading(f"Flipped criteria: {sum(not flip.met for flip in flips)} lost, {sum(f.met for f in flips)} gained")
    yield from flip_lines(flips, most)
    if moved := [movement for movement in difference.moved if movement.distance > 0][:most]:
        yield Heading("Designs that moved most")
        rows = [
            [m.brief, with_band(f"{m.distance:.3f}", m.band), "no samples" if m.noise is None else f"{m.noise:.3f}"]
            for m in moved
        ]
        yield Table(["brief", "1 - S, old to new", "1 - S between repeats"], rows)


def run(args: argparse.Namespace) -> int:
    old, new, distances = load_run(args.old), load_run(args.new), Distances()
    if not shared_briefs(old, new):
        raise UsageError(f"{args.old} and {args.new} share no brief. Give runs of the same briefs, worded alike.")
    new, gate = gated_alike(new, gate_from(args, old), settings_from(args))
    old, verdict = gate.baseline or old, GateVerdict.begun_for(new)
    gate.test_against(old, new, distances, verdict)
    found = []
    for comparison in verdict.comparisons:
        before, after = old.designs_of[comparison.baseline_model], new.designs_of[comparison.model]
        found.append(_Difference(comparison, movements(new, before, after, distances), _status_changes(before, after)))
    gaps = [f"{path} is incomplete: {run.gaps[0]}" for path, run in ((args.old, old), (args.new, new)) if run.gaps]
    if args.json:
        models = {difference.comparison.model: difference for difference in found}
        said = {name: getattr(verdict, name) for name in ("scope", "notes", "failures")}
        print_json({"gaps": gaps, **said, "models": models})
        return 0
    blocks = [block for difference in found for block in _blocks(difference, args.most)]
    if verdict.failures:
        blocks += [
            Heading(f"A gate with {args.old} as its baseline would fail", "bad"),
            *failure_lines(verdict.failures),
        ]
    print(as_text([*map(Line, gaps + verdict.notes), *blocks]))
    return 0
