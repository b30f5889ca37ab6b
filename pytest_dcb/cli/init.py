"""`pytest-dcb init`: starts a suite from an example or from prompts, or drafts its criteria. It overwrites nothing."""

import argparse
import asyncio
import shlex
from pathlib import Path

from pytest_dcb.cli.authoring.drafting import draft_for
from pytest_dcb.cli.authoring.findings import ACCEPTED_FILE
from pytest_dcb.cli.authoring.importing import LINT_FILE, import_briefs
from pytest_dcb.cli.authoring.prompt_file import read_prompts
from pytest_dcb.cli.common import add_store_option
from pytest_dcb.errors import UsageError
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.report.blocks import printable
from pytest_dcb.sources.variants import endpoint_for
from pytest_dcb.store import Store, write_atomically
from pytest_dcb.suite import load_suite
from pytest_dcb.suite.published import is_published_subset

STARTER = Path(__file__).with_name("authoring") / "starter"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="FOLDER", help="(default: this one)")
    parser.add_argument("--from", dest="prompts", type=Path, metavar="FILE", help="your prompts, as CSV or JSON Lines")
    parser.add_argument("--column", help="the name of the prompts' column, or its number if the file has no header")
    parser.add_argument("--model", metavar="SOURCE", help="a hosted model, to draft criteria for briefs that have none")
    parser.add_argument("--budget", type=float, metavar="USD", help="the most that drafting may spend")
    add_store_option(parser)


def _say(text: str) -> None:
    print(printable(text), flush=True)


def _write_new(path: Path, data: bytes) -> bool:
    """False if the file is there already."""
    if path.exists():
        return False
    try:
        write_atomically(path, data)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}. Choose another folder.") from error
    return True


def _create(path: Path, data: bytes) -> None:
    _say(f"{'Wrote' if _write_new(path, data) else 'Kept'} {path}")


def _has_briefs(folder: Path) -> bool:
    return any(folder.glob("briefs/[!.]*.[tT][oO][mM][lL]"))


def _import(folder: Path, path: Path, column: str | None) -> None:
    table = read_prompts(path, column)
    imported = import_briefs(table, path, load_suite(folder).briefs if _has_briefs(folder) else [])
    _say(table.description())
    for note in imported.notes:
        _say(note)
    # An existing suite keeps its shared criteria, and so its briefs keep their scores.
    if not _has_briefs(folder):
        _create(folder / "suite.toml", (STARTER / "suite.toml").read_bytes())
    _create(folder / ACCEPTED_FILE, LINT_FILE.encode())
    written = sum(_write_new(folder / "briefs" / f"{id}.toml", text.encode()) for id, text in imported.files.items())
    _say(f"Briefs written to {folder / 'briefs'}: {written}. Already there: {imported.kept}.")
    quoted = shlex.quote(str(folder))
    _say(f"A dir: source holds one ID.html for each brief. `pytest-dcb briefs {quoted}` lists the ids.")
    _say(
        f"To check more than craft, add [[criteria]] to {folder / 'suite.toml'} for all briefs or to "
        f"{folder / 'criteria' / 'ID.toml'} for one, or draft them: pytest-dcb init {quoted} --model SOURCE"
    )


async def _draft(folder: Path, endpoint: Endpoint, client: Client, store: Store) -> None:
    bare, drafts = [brief for brief in load_suite(folder).briefs if not brief.own_criteria], 0
    try:
        async with client:
            for brief in bare:
                if (path := folder / "criteria" / f"{brief.id}.toml").exists():
                    _say(f"Kept {path}, which holds no criterion. Delete it to get a draft.")
                    continue
                _create(path, (await draft_for(brief, endpoint, client, store)).encode())
                drafts += 1
    finally:
        dollars = (client.spent or Cost()).dollars
        spent = "unknown" if dollars is None else f"about ${dollars:,.2f}"
        _say(f"Drafts to review: {drafts}. Cost: {spent}.")


def run(args: argparse.Namespace) -> int:
    folder: Path = args.folder
    if is_published_subset(folder):
        raise UsageError(f"{folder} is the authors' public subset, which is read as it is. Choose another folder.")
    endpoint = None if args.model is None else endpoint_for(args.model, Path.cwd())
    client = Client(budget=args.budget)
    if args.prompts:
        _import(folder, args.prompts, args.column)
    elif args.column:
        raise UsageError("--column names a column of a file of prompts. Add --from FILE.")
    elif _has_briefs(folder):
        _say(f"{folder} has briefs already, so no example was added.")
    else:
        for path in sorted(STARTER.rglob("*.toml")):
            _create(folder / path.relative_to(STARTER), path.read_bytes())
    if endpoint:
        asyncio.run(_draft(folder, endpoint, client, Store(args.store)))
    lint, suite = (shlex.quote(word) for word in (str(folder), f"--dcb-suite={folder}"))
    _say(f"Next: pytest-dcb lint {lint}\nThen: pytest {suite} --dcb-model=SOURCE")
    return 0
