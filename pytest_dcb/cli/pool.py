"""`pytest-dcb pool`: joins several runs of the same models into one baseline."""

import argparse
from pathlib import Path

from pytest_dcb.cli.common import add_browser_options
from pytest_dcb.cli.reevaluating import add_reevaluation_options, settings_from
from pytest_dcb.engine.pooling import fitted_for_pooling
from pytest_dcb.errors import UsageError
from pytest_dcb.report.blocks import Line, as_text
from pytest_dcb.run import load_run, save_run
from pytest_dcb.run.pool import MAX_POOLED, pool_runs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="files written by --dcb-save, or by `pool`")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="PATH", help="a file that is not a RUN")
    parser.add_argument("--last", type=int, default=MAX_POOLED, metavar="N", help="keep only the N newest runs")
    add_reevaluation_options(parser)
    add_browser_options(parser)


def run(args: argparse.Namespace) -> int:
    if not 1 <= args.last <= MAX_POOLED:
        raise UsageError(f"--last is {args.last}. Give a number from 1 to {MAX_POOLED}.")
    if args.output.resolve() in [path.resolve() for path in args.runs]:
        raise UsageError(f"{args.output} is one of the runs, and would be overwritten. Write to another file.")
    runs, fitting = fitted_for_pooling([(str(path), load_run(path)) for path in args.runs], settings_from(args))
    pooled, notes = pool_runs(runs, args.last)
    save_run(pooled, args.output)
    count = "1 run" if pooled.pooled == 1 else f"{pooled.pooled} runs"
    print(as_text([*map(Line, fitting + notes), Line(f"Wrote {args.output}, a baseline of {count}.")]))
    return 0
