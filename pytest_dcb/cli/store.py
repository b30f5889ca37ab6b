"""Show what the store holds, and prune what is free to make again."""

import argparse
import shutil
import time
from pathlib import Path

from pytest_dcb.cli.common import add_store_option
from pytest_dcb.components import tools
from pytest_dcb.errors import UsageError
from pytest_dcb.report.blocks import Line, Table, as_text

# Only these are ever deleted, so a kind that this release does not know is safe too.
_FREE = ("browsers", "builds", "captures", "edits", "findings", "needs", "pages", "runs", "screenshots")
_DAY_SECONDS = 86_400


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Paid designs and verdicts, and allowed hosts' answers, are never pruned. Prune between runs."
    parser.add_argument("action", nargs="?", choices=("show", "prune"), default="show")
    parser.add_argument("--older-than", type=float, default=0, metavar="DAYS", help="prune only entries this old")
    add_store_option(parser)


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]


def _size(files: list[Path]) -> str:
    return f"{sum(path.stat().st_size for path in files) / 1e6:,.1f} MB"


def _remove_tools(folder: Path) -> None:
    """Renamed first, so that an interrupted prune leaves nothing that passes for a complete installation."""
    shutil.rmtree(folder.rename(folder.with_name(f"{folder.name}.pruned.draft")))


def run(args: argparse.Namespace) -> int:
    root: Path = args.store
    marker = root / ".gitignore"
    # A project has folders called `pages` and `screenshots` too.
    if not marker.is_file() or marker.read_bytes() != b"*\n":
        raise UsageError(f"{root} is not a store. Name one with --store.")
    if args.action == "prune":
        newest = time.time() - args.older_than * _DAY_SECONDS
        stale = [path for kind in _FREE for path in _files(root / kind) if path.stat().st_mtime <= newest]
        installs = [folder for folder in (root / tools.KIND).glob("*/") if folder.stat().st_mtime <= newest]
        installed = [path for folder in installs for path in _files(folder)]
        print(f"Pruned {len(stale) + len(installed):,} entries, {_size(stale + installed)}.")
        for folder in installs:
            _remove_tools(folder)
        for path in stale:
            path.unlink(missing_ok=True)
    kinds = {folder.name: _files(folder) for folder in sorted(root.iterdir()) if folder.is_dir()}
    rows = [
        [kind, f"{len(files):,}", _size(files), "yes" if kind in (*_FREE, tools.KIND) else "never"]
        for kind, files in kinds.items()
        if files and kind != "locks"
    ]
    print(as_text([Line(f"Store {root}"), Table(["kind", "entries", "size", "pruned"], rows)]))
    return 0
