"""What a saved run says of where it came from: the date and the git commit, and none of the user's folders."""

import re
import subprocess
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath, PureWindowsPath

from msgspec.structs import replace

from pytest_dcb.run.record import DesignResult, Run

# A folder's name may hold spaces, but not the punctuation that ends a path in a sentence.
_FOLDER_NAME = r"""(?:(?!['"][\s:,)]|: )[^/\\\n])*[^/\\\s(\['"]"""
# The lookbehind leaves addresses and relative paths alone.
_ABSOLUTE_FOLDER = re.compile(rf"(?<![^\s(\[\"'`=])(?:[A-Za-z]:)?[/\\]+(?:{_FOLDER_NAME}[/\\]+)+")


def stamp(run: Run, project: Path) -> None:
    """Record the time, and the commit that is checked out in the user's project, if there is one."""
    run.created = datetime.now(UTC).isoformat(timespec="seconds")
    try:
        head = subprocess.run(["git", "rev-parse", "HEAD"], cwd=project, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return
    run.commit = head.stdout.strip()


def without_folders(message: str) -> str:
    """The message with each absolute path cut down to its last name."""
    return _ABSOLUTE_FOLDER.sub("…/", message)


def _portable(design: DesignResult) -> DesignResult:
    if PurePosixPath(design.path).is_absolute() or PureWindowsPath(design.path).is_absolute():
        design = replace(design, path="")
    if design.reason:
        verdicts = {
            id: replace(verdict, evidence=without_folders(verdict.evidence)) if verdict.by == "broken" else verdict
            for id, verdict in design.verdicts.items()
        }
        design = replace(design, reason=without_folders(design.reason), verdicts=verdicts)
    return design


def without_absolute_paths(run: Run) -> Run:
    """A saved run is shared and committed, and a path can give away a user's or a customer's name."""
    return replace(run, designs=list(map(_portable, run.designs)), gaps=list(map(without_folders, run.gaps)))
