"""`pytest-dcb install-browser`: finds or installs Chromium."""

import argparse
import os

from pytest_dcb.browser.executable import find_chromium, install_chromium


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Uses DCB_BROWSER, PATH or Playwright's cache; else installs Debian's or Playwright's build."


def ensure_browser() -> str:
    return str(find_chromium() if os.environ.get("DCB_BROWSER") else install_chromium())


def run(args: argparse.Namespace) -> int:
    print(f"Chromium: {ensure_browser()}")
    return 0
