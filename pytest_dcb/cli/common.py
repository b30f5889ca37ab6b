"""Options that several commands share."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from pytest_dcb.browser.hosts import hosts_to_allow
from pytest_dcb.browser.profile import DEFAULT_PAGE_SECONDS, BrowserOptions
from pytest_dcb.store import DEFAULT_STORE, Store

if TYPE_CHECKING:
    from pytest_dcb.evaluation import Evaluator


def add_store_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", type=Path, default=Path(DEFAULT_STORE), help="the cache (default .dcb)")


def add_browser_options(parser: argparse.ArgumentParser) -> None:
    add_store_option(parser)
    parser.add_argument("--browser", metavar="PATH", help="the Chromium to use")
    parser.add_argument(
        "--allow-host", "--dcb-allow-host", action="append", default=[], metavar="HOST", help="let pages load from it"
    )
    parser.add_argument(
        "--allow-cdns", "--dcb-allow-cdns", action="store_true", help="let pages load well-known libraries and fonts"
    )
    parser.add_argument(
        "--page-timeout", type=float, default=DEFAULT_PAGE_SECONDS, metavar="SECONDS", help="processor time for a page"
    )


def evaluator_from(args: argparse.Namespace) -> Evaluator:
    from pytest_dcb.evaluation import Evaluator  # Slow to import, and some commands never need it.

    browser = BrowserOptions(args.browser, hosts_to_allow(args.allow_host, args.allow_cdns), args.page_timeout)
    return Evaluator(Store(args.store), browser, encoder=getattr(args, "encoder", None))


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
