"""`pytest-dcb init`: starts a suite, or drafts criteria for its briefs. No file is ever overwritten."""

import argparse
import asyncio
import shlex
from pathlib import Path

from pytest_dcb.cli.authoring.drafting import draft_for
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
    parser.add_argument("--model", metavar="SOURCE", help="a hosted model, to draft criteria for briefs that have none")
    parser.add_argument("--budget", type=float, metavar="USD", help="the most that drafting may spend")
    add_store_option(parser)


def _say(text: str) -> None:
    print(printable(text), flush=True)


def _create(path: Path, data: bytes) -> None:
    if path.exists():
        _say(f"Kept {path}")
        return
    try:
        write_atomically(path, data)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}. Choose another folder.") from error
    _say(f"Wrote {path}")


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
    if any(folder.glob("briefs/[!.]*.[tT][oO][mM][lL]")):
        _say(f"{folder} has briefs already, so no example was added.")
    else:
        for path in sorted(STARTER.rglob("*.toml")):
            _create(folder / path.relative_to(STARTER), path.read_bytes())
    if endpoint:
        asyncio.run(_draft(folder, endpoint, client, Store(args.store)))
    lint, suite = (shlex.quote(word) for word in (str(folder), f"--dcb-suite={folder}"))
    _say(f"Next: pytest-dcb lint {lint}\nThen: pytest {suite} --dcb-model=SOURCE")
    return 0
