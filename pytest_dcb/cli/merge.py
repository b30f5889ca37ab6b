"""Join shards or saved runs, then score and gate them."""

import argparse
from pathlib import Path

from pytest_dcb.cli.common import add_browser_options, evaluator_from
from pytest_dcb.cli.gating import add_gate_options, conclude
from pytest_dcb.report.outputs import Outputs
from pytest_dcb.report.summary import summary_of
from pytest_dcb.run import load_run
from pytest_dcb.run.combine import merge_runs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="files written by --dcb-save")
    parser.add_argument("-o", "--save", "--output", type=Path, metavar="PATH")
    parser.add_argument("--markdown", type=Path, metavar="PATH")
    parser.add_argument("--report", type=Path, metavar="PATH")
    add_gate_options(parser)
    add_browser_options(parser)


def run(args: argparse.Namespace) -> int:
    files = args.save, args.json, args.markdown, args.report
    outputs = Outputs(evaluator_from(args), *files, usage=args.usage)
    outputs.require_writable(args.baseline, *args.runs)
    merged = merge_runs([(str(path), load_run(path)) for path in args.runs])
    return int(not (conclude(merged, args, outputs, summary_of) and merged.complete))
