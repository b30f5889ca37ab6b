"""Finds a Chromium executable that starts, reads its version, and installs the headless shell."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from pytest_dcb.errors import UsageError
from pytest_dcb.store import Store, key_of

_SHELL_COMMANDS = ("chromium-headless-shell", "chrome-headless-shell")
_SHELL_FILES = ("chrome-headless-shell", "chrome-headless-shell.exe", "headless_shell", "headless_shell.exe")
_FULL_COMMANDS = ("chromium", "chromium-browser", "google-chrome")
_FULL_FILES = ("chrome", "chrome.exe")
_VERSION_SECONDS = 30
_ON_WINDOWS = sys.platform == "win32"


def _playwright_cache() -> Path:
    caches = {"darwin": "~/Library/Caches", "win32": os.environ.get("LOCALAPPDATA", "~")}
    cache = caches.get(sys.platform) or os.environ.get("XDG_CACHE_HOME", "~/.cache")
    return Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or f"{cache}/ms-playwright").expanduser()


def _candidates(commands: Iterable[str], build: str, files: Iterable[str]) -> Iterator[Path]:
    """Those on PATH, then those in Playwright's cache, the newest first."""
    yield from (Path(found) for command in commands if (found := shutil.which(command)))
    cached = [path for name in files for path in _playwright_cache().glob(f"{build}-*/*/{name}")]
    yield from sorted(cached, key=lambda path: list(map(int, re.findall(r"\d+", path.parents[1].name))), reverse=True)


def _shells() -> Iterator[Path]:
    return _candidates(_SHELL_COMMANDS, "chromium_headless_shell", _SHELL_FILES)


def _full_browsers() -> Iterator[Path]:
    return _candidates(_FULL_COMMANDS, "chromium", _FULL_FILES)


def is_headless_shell(executable: Path) -> bool:
    """The headless shell starts and navigates much faster than the full browser."""
    return executable.name in (*_SHELL_COMMANDS, *_SHELL_FILES)


def _read_version(executable: Path) -> str:
    if _ON_WINDOWS:
        # There, Chrome takes --version for an unknown flag, opens a window and never returns.
        return f"{executable.stem} build {key_of(executable.read_bytes())[:12]}"
    try:
        answer = subprocess.run(
            [executable, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_VERSION_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        reason = f"it gave no version within {_VERSION_SECONDS} s"
    except OSError as error:
        reason = str(error.strerror)
    else:
        if not answer.returncode:
            return answer.stdout.strip()
        reason = answer.stderr.strip()
    remedy = "playwright install-deps chromium" if "shared libraries" in reason else "pytest-dcb install-browser"
    raise UsageError(f"{executable} does not start: {reason}\nRun: {remedy}")


def version_of(executable: Path, store: Store | None = None) -> str:
    """The browser's version. The store keeps it until the file changes, so that a cached run starts no browser."""
    if store is None:
        return _read_version(executable)
    status = executable.stat()
    key = key_of(str(executable.resolve()), status.st_size, status.st_mtime_ns)
    if (version := store.get("browsers", key, str)) is None:
        store.put("browsers", key, version := _read_version(executable))
    return version


def _first_that_starts(candidates: Iterable[Path], store: Store | None = None) -> Path:
    """Ubuntu's `chromium` may be a stub that only asks for a snap, and a download may lack its libraries."""
    failures = []
    for candidate in candidates:
        try:
            version_of(candidate, store)
        except UsageError as failure:
            failures.append(failure)
        else:
            return candidate
    raise failures[0] if failures else UsageError("no Chromium was found. Get one with: pytest-dcb install-browser")


def find_chromium(setting: str | None = None, store: Store | None = None) -> Path:
    """The browser named by the setting or `DCB_BROWSER`, else a headless shell, else a full browser."""
    if named := setting or os.environ.get("DCB_BROWSER"):
        if found := shutil.which(named):
            return Path(found)
        raise UsageError(
            f"the browser {named!r} is not an executable. Correct --dcb-browser or DCB_BROWSER, "
            "or unset it and run: pytest-dcb install-browser"
        )
    return _first_that_starts(chain(_shells(), _full_browsers()), store)


def _has_working(candidates: Iterable[Path]) -> bool:
    try:
        _first_that_starts(candidates)
    except UsageError:
        return False
    return True


def install_chromium() -> Path:
    """Install a headless shell unless one works: Debian's package or Playwright's build.

    If neither can be had, a full browser that starts will do.
    """
    playwright = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    recipes = [[playwright]]
    if shutil.which("apt-get"):
        is_root = os.geteuid() == 0
        apt = ["apt-get"] if is_root else ["sudo", "apt-get"]
        install = [*apt, "install", "-y", "-qq", "--no-install-recommends", "chromium-headless-shell"]
        debian = [[*apt, "update", "-qq"], [*install, "fonts-liberation", "fonts-dejavu-core"]]
        # Without root, a download that needs no password is tried first.
        recipes.insert(0 if is_root else 1, debian)
    for recipe in recipes:
        program = recipe[0][0]
        # A faster browser is not worth a prompt for a password.
        if _has_working(_shells()) or (program == "sudo" and _has_working(_full_browsers())):
            break
        if shutil.which(program):
            for command in recipe:
                subprocess.run(command, check=False)
    try:
        return _first_that_starts(chain(_shells(), _full_browsers()))
    except UsageError as failure:
        cause = str(failure).partition("\n")[0] if "does not start" in str(failure) else "none was found"
        raise UsageError(
            f"could not install a Chromium that works ({cause}). If it lacks libraries, run: playwright install-deps "
            "chromium. Or install Chromium or Chrome yourself, and set DCB_BROWSER to it."
        ) from None
