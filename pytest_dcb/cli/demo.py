"""`pytest-dcb demo`: scores the three example sets under a gate."""

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

from pytest_dcb.cli.install_browser import ensure_browser

REPORT = Path("dcb-demo.html")
ARGUMENTS = [
    "--dcb-model=example:reference",
    "--dcb-model=example:unconventional",
    "--dcb-model=example:quick",
    "--dcb-tasks=6",
    "--dcb-min=appropriateness=0.9",
    "--dcb-min=originality=0.3",
    f"--dcb-report={REPORT}",
    "-q",
]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"Needs no key. Installs Chromium if there is none. Writes {REPORT} in this folder."


def run(args: argparse.Namespace) -> int:
    ensure_browser()
    print(f"$ pytest {shlex.join(ARGUMENTS)}", flush=True)
    status = subprocess.run([sys.executable, "-m", "pytest", *ARGUMENTS], check=False).returncode
    if not status:
        print(f"Open the report: {REPORT.absolute()}")
    return status
