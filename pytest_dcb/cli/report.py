"""Write the HTML report of a saved run."""

import argparse
from pathlib import Path

from pytest_dcb.cli.common import add_browser_options, evaluator_from
from pytest_dcb.cli.gating import add_gate_options, conclude
from pytest_dcb.report.changes import gate_blocks
from pytest_dcb.report.outputs import Outputs
from pytest_dcb.run import load_run


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="a file written by --dcb-save")
    parser.add_argument("-o", "--output", type=Path, default=Path("report.html"), help="default report.html")
    add_gate_options(parser)
    add_browser_options(parser)


def run(args: argparse.Namespace) -> int:
    outputs = Outputs(evaluator_from(args), json=args.json, report=args.output, usage=args.usage)
    outputs.require_writable(args.run, args.baseline)
    passed = conclude(load_run(args.run), args, outputs, lambda done: gate_blocks(done.gate) if done.gate else [])
    return int(not passed)
