"""`pytest-dcb history`: each measure over dates and commits."""

import argparse
from pathlib import Path

from pytest_dcb.cli.common import print_json
from pytest_dcb.errors import UsageError
from pytest_dcb.report.blocks import Line, as_text
from pytest_dcb.report.history import history_blocks
from pytest_dcb.report.outputs import require_writable
from pytest_dcb.run import load_run
from pytest_dcb.scores.history import history_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="files written by --dcb-save, in any order")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the tables")
    parser.add_argument("--report", type=Path, metavar="PATH", help="write charts to one HTML file")


def run(args: argparse.Namespace) -> int:
    require_writable([args.report], args.runs)
    paths = {path.resolve(): path for path in args.runs}.values()
    history = history_of((str(path), load_run(path)) for path in paths)
    if not history.models:
        raise UsageError("none of the runs has a model: they selected no case. Give runs that did.")
    if args.report:
        from pytest_dcb.report.html.history import write_history  # Slow to import.

        try:
            write_history(history, args.report)
        except OSError as error:
            raise UsageError(f"cannot write {args.report}: {error.strerror}.") from None
    if args.json:
        print_json(history)
    else:
        print(as_text([*history_blocks(history), *([Line(f"Wrote {args.report}")] if args.report else [])]))
    return 0
