"""Write the HTML report of a saved run."""

import argparse
from functools import partial
from pathlib import Path

from pytest_dcb.cli.common import add_browser_options, camera_from
from pytest_dcb.report.blocks import Line, as_text
from pytest_dcb.report.changes import gate_blocks
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.report.outputs import Outputs
from pytest_dcb.run import load_run
from pytest_dcb.scores.gate import DEFAULT_ALPHA, DEFAULT_TOLERANCE, Gate, parse_minimums
from pytest_dcb.store import Store


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Each option means what pytest's --dcb- option of that name does. A failed gate exits 1."
    parser.add_argument("run", type=Path, metavar="RUN", help="a file written by --dcb-save")
    parser.add_argument("-o", "--output", type=Path, default=Path("report.html"), help="default report.html")
    parser.add_argument("--json", type=Path, metavar="PATH", help="also write the results as JSON")
    parser.add_argument("--usage", action="append", default=[], metavar="NAME=SHARE", help="how much you use a model")
    gate = parser.add_argument_group("the gate")
    gate.add_argument("--baseline", type=Path, metavar="RUN", help="show what changed since this run")
    gate.add_argument("--min", action="append", default=[], metavar="MEASURE=VALUE")
    gate.add_argument("--max-broken", type=int, metavar="N")
    gate.add_argument("--alpha", type=float, default=DEFAULT_ALPHA, metavar="RATE")
    gate.add_argument("--tolerance", type=float, default=DEFAULT_TOLERANCE, metavar="DROP")
    add_browser_options(parser)


def run(args: argparse.Namespace) -> int:
    camera = partial(camera_from, args)
    outputs = Outputs(Store(args.store), json=args.json, report=args.output, usage=args.usage, camera=camera)
    outputs.require_writable(args.run, args.baseline)
    saved, baseline = load_run(args.run), load_run(args.baseline) if args.baseline else None
    gate = Gate(parse_minimums(args.min), baseline, args.alpha, args.tolerance, args.max_broken)
    if saved.complete:
        gate.require_usable(saved)
    outcome = Outcome.of(saved, gate)
    written, problems = outputs.write(outcome)
    verdict = gate_blocks(outcome.gate) if outcome.gate else []
    print(as_text([*verdict, *(Line(f"Wrote {path}") for path in written), *map(Line, problems)]))
    return int(bool(problems or (outcome.gate and not outcome.gate.passed)))
