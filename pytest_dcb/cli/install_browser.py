"""`pytest-dcb install-browser`: finds or installs Chromium's headless shell."""

import argparse
import os
from pathlib import Path

from pytest_dcb.browser.executable import find_chromium, install_chromium, is_headless_shell, version_of
from pytest_dcb.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Uses DCB_BROWSER, or a headless shell on PATH or in Playwright's cache; "
        "else installs Debian's or Playwright's build."
    )


def ensure_browser() -> Path:
    """Any browser that starts. One is installed only if there is none."""
    try:
        return find_chromium()
    except UsageError:
        if os.environ.get("DCB_BROWSER"):
            raise
    return install_chromium()


def run(args: argparse.Namespace) -> int:
    is_chosen = bool(os.environ.get("DCB_BROWSER"))
    executable = find_chromium() if is_chosen else install_chromium()
    print(f"Chromium: {executable} ({version_of(executable)})")
    if not (is_chosen or is_headless_shell(executable)):
        print("The headless shell could not be installed. This full browser works too, but loads pages more slowly.")
    return 0
