"""The gate options and the final step that `merge`, `report` and `diff` share."""

import argparse
from collections.abc import Callable
from pathlib import Path

from pytest_dcb.cli.reevaluating import add_reevaluation_options, settings_from
from pytest_dcb.engine.saved_runs import gated_alike
from pytest_dcb.errors import UsageError
from pytest_dcb.report.blocks import Block, Line, as_text
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.report.outputs import Outputs
from pytest_dcb.run import Run, load_run
from pytest_dcb.scores.gate import DEFAULT_ALPHA, DEFAULT_TOLERANCE, Gate
from pytest_dcb.scores.gate_options import parse_max_drops, parse_minimums


def add_gate_options(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Each option means what pytest's --dcb- option of that name does. A failed gate exits 1."
    parser.add_argument("--json", type=Path, metavar="PATH", help="write the results as JSON")
    parser.add_argument("--usage", action="append", default=[], metavar="NAME=SHARE", help="how much you use a model")
    gate = parser.add_argument_group("the gate")
    gate.add_argument("--baseline", type=Path, metavar="RUN")
    gate.add_argument("--min", action="append", default=[], metavar="MEASURE=VALUE")
    add_baseline_options(gate)
    add_reevaluation_options(parser)


def add_baseline_options(gate: argparse._ActionsContainer) -> None:
    gate.add_argument("--max-drop", action="append", default=[], metavar="[MEASURE=]DROP")
    gate.add_argument("--max-broken", type=int, metavar="N")
    gate.add_argument("--alpha", type=float, default=DEFAULT_ALPHA, metavar="RATE")
    gate.add_argument("--tolerance", type=float, default=DEFAULT_TOLERANCE, metavar="DROP")


def gate_from(args: argparse.Namespace, baseline: Run | None) -> Gate:
    if args.max_drop and baseline is None:
        raise UsageError("--max-drop needs a run to measure the drop from. Add --baseline=RUN.")
    minimums = parse_minimums(getattr(args, "min", []))
    return Gate(minimums, baseline, args.alpha, args.tolerance, args.max_broken, parse_max_drops(args.max_drop))


def conclude(run: Run, args: argparse.Namespace, outputs: Outputs, say: Callable[[Outcome], list[Block]]) -> bool:
    """Gate the run, write the outputs and print what `say` makes of it. Returns whether all went well."""
    gate = gate_from(args, load_run(args.baseline) if args.baseline else None)
    gate.require_whole_baseline()
    outcome = Outcome.of_saved(*gated_alike(run, gate, settings_from(args)))
    written, problems = outputs.write(outcome)
    print(as_text([*say(outcome), *(Line(f"Wrote {path}") for path in written), *map(Line, problems)]))
    return not problems and (outcome.gate is None or outcome.gate.passed)
