"""The `pytest-dcb` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import io
import sys
from importlib import import_module

from pytest_dcb.errors import DcbError, UsageError

COMMANDS = {
    "demo": "score the three example sets under a gate",
    "compare": "say how alike pages are, and where",
    "briefs": "list a suite's briefs and criteria",
    "init": "start your own suite, or draft criteria for its briefs",
    "lint": "check a suite's briefs and criteria",
    "place": "put three published-pipeline figures on the published scale",
    "report": "write the HTML report of a saved run",
    "merge": "join shards or saved runs, then score and gate them",
    "pool": "join several runs of the same models into one baseline",
    "diff": "say what changed between two saved runs",
    "history": "show each measure over the dates and commits of saved runs",
    "store": "show or prune the cache",
    "panel": "freeze saved runs or folders into a panel",
    "train": "fit an encoder's map on a folder of pages",
    "validate": "measure an encoder on a folder of pages",
    "doctor": "check the browser, fonts, store and keys, and try a model",
    "install-browser": "find or install Chromium",
}


def main(argv: list[str] | None = None) -> int:
    """Exits 0 on success, 1 for a failed gate or work that could not be done, and 2 for a mistake in the call."""
    arguments = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="pytest-dcb", description="Tools for Design Creativity Bench.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        # Only the chosen command is imported, since some take a second to load.
        if arguments[:1] == [name]:
            module = import_module(f"{__name__}.{name.replace('-', '_')}")
            module.configure(command)
            command.set_defaults(run_command=module.run)
    args = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return int(args.run_command(args))
    except DcbError as error:
        from pytest_dcb.report.blocks import printable

        print(f"pytest-dcb: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # As if by SIGPIPE. The verdict is lost, and 0 would pass a failed gate.
        return 141
