"""Options that several commands share."""

import argparse
import sys
from pathlib import Path

import msgspec

from pytest_dcb.browser.renderer import DEFAULT_PAGE_SECONDS, Renderer
from pytest_dcb.store import DEFAULT_STORE, Store


def add_store_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", type=Path, default=Path(DEFAULT_STORE), help="the cache (default .dcb)")


def add_browser_options(parser: argparse.ArgumentParser) -> None:
    add_store_option(parser)
    parser.add_argument("--browser", metavar="PATH", help="the Chromium to use")
    parser.add_argument(
        "--allow-host", "--dcb-allow-host", action="append", default=[], metavar="HOST", help="let pages load from it"
    )
    parser.add_argument(
        "--page-timeout", type=float, default=DEFAULT_PAGE_SECONDS, metavar="SECONDS", help="processor time for a page"
    )


def renderer_from(args: argparse.Namespace) -> Renderer:
    return Renderer(
        Store(args.store), browser=args.browser, allow_hosts=args.allow_host, page_seconds=args.page_timeout
    )


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
