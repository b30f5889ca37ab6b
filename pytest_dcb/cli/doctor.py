"""`pytest-dcb doctor`: checks that this machine can score designs and reach a model, and says how to mend it."""

import argparse
import asyncio
import logging
import textwrap
from collections.abc import AsyncIterator
from pathlib import Path

from pytest_dcb.cli.checks import Finding
from pytest_dcb.cli.checks.browser import check_browser
from pytest_dcb.cli.checks.machine import check_node, check_store
from pytest_dcb.cli.checks.model import OUTPUT_CAP, check_keys, check_model
from pytest_dcb.cli.common import add_store_option
from pytest_dcb.report.blocks import printable
from pytest_dcb.sources.variants import variant_for
from pytest_dcb.store import Store

_INDENT = " " * 15


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", metavar="SOURCE", help="a hosted model or a variant, to send one request")
    parser.add_argument("--browser", metavar="PATH", help="the Chromium to use")
    add_store_option(parser)
    parser.epilog = f"With a SOURCE, it pays for one request of up to {OUTPUT_CAP} output tokens. Exits 1 on a failure."


async def _findings(args: argparse.Namespace) -> AsyncIterator[Finding]:
    # A mistake in the call is found before any check.
    variant = variant_for(args.source, Path.cwd()) if args.source else None
    endpoint = variant.endpoint(Path.cwd()) if variant else None
    for finding in [
        *await check_browser(args.browser),
        check_node(),
        await check_store(Store(args.store)),
        *check_keys(),
    ]:
        yield finding
    if variant and endpoint:
        async for finding in check_model(endpoint, tool=variant.tool):
            yield finding
    else:
        yield Finding("request", "note", "none was sent", "To try a model, name it: pytest-dcb doctor SOURCE")


async def _show(args: argparse.Namespace) -> int:
    failures = 0
    async for finding in _findings(args):
        failures += finding.status == "FAIL"
        lines = [printable(line) for line in [*finding.detail.splitlines(), finding.remedy] if line]
        text = textwrap.indent("\n".join(lines), _INDENT).lstrip()
        print(f"{finding.status:<6}{finding.subject:<9}{text}", flush=True)
    print(f"\nFailed checks: {failures}." if failures else "\nNo check failed.")
    return 1 if failures else 0


def run(args: argparse.Namespace) -> int:
    # The findings say all that a warning would.
    logging.getLogger("pytest_dcb").addHandler(logging.NullHandler())
    return asyncio.run(_show(args))
