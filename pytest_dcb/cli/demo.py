"""Score the three example sets under a gate."""

import argparse
import shlex
import subprocess
import sys

from pytest_dcb.cli.install_browser import ensure_browser

ARGUMENTS = [
    "--dcb-model=example:reference",
    "--dcb-model=example:unconventional",
    "--dcb-model=example:quick",
    "--dcb-tasks=6",
    "--dcb-min=appropriateness=0.9",
    "--dcb-min=originality=0.3",
    "-q",
]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Needs no key. Installs Chromium if there is none."


def run(args: argparse.Namespace) -> int:
    ensure_browser()
    print(f"$ pytest {shlex.join(ARGUMENTS)}", flush=True)
    return subprocess.run([sys.executable, "-m", "pytest", *ARGUMENTS], check=False).returncode
