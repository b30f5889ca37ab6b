"""Join shards or saved runs, then score and gate them."""

import argparse
from pathlib import Path

from pytest_dcb.cli.common import add_store_option
from pytest_dcb.report.blocks import Line, as_text
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.report.outputs import Outputs
from pytest_dcb.report.summary import summary_of
from pytest_dcb.run import load_run
from pytest_dcb.run.combine import merge_runs
from pytest_dcb.scores.gate import DEFAULT_ALPHA, DEFAULT_TOLERANCE, Gate, parse_minimums
from pytest_dcb.store import Store


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Each option means what pytest's --dcb- option of that name does."
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="files written by --dcb-save")
    parser.add_argument("-o", "--save", "--output", type=Path, metavar="PATH")
    for name in ("json", "markdown", "report", "baseline"):
        parser.add_argument(f"--{name}", type=Path, metavar="PATH")
    parser.add_argument("--min", action="append", default=[], metavar="MEASURE=VALUE")
    parser.add_argument("--alpha", type=float, default=DEFAULT_ALPHA, metavar="RATE")
    parser.add_argument("--tolerance", type=float, default=DEFAULT_TOLERANCE, metavar="DROP")
    parser.add_argument("--max-broken", type=int, metavar="N")
    add_store_option(parser)


def run(args: argparse.Namespace) -> int:
    outputs = Outputs(Store(args.store), args.save, args.json, args.markdown, args.report)
    outputs.require_writable(args.baseline, *args.runs)
    baseline = load_run(args.baseline) if args.baseline else None
    gate = Gate(parse_minimums(args.min), baseline, args.alpha, args.tolerance, args.max_broken)
    merged = merge_runs([(str(path), load_run(path)) for path in args.runs])
    if merged.complete:
        gate.require_usable(merged)
    outcome = Outcome.of(merged, gate)
    written, problems = outputs.write(outcome)
    print(as_text([*summary_of(outcome), *(Line(f"Wrote {path}") for path in written), *map(Line, problems)]))
    return int(bool(problems or merged.gaps or (outcome.gate and not outcome.gate.passed)))
