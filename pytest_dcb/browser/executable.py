"""Finds the Chromium executable, reads its version, and installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from pytest_dcb.errors import UsageError
from pytest_dcb.store import Store, key_of

# The headless shell comes first: it starts and navigates much faster than the full browser.
_COMMANDS = ("chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser", "google-chrome")
_PLAYWRIGHT_BUILDS = (
    "chromium_headless_shell-*/*/chrome-headless-shell",
    "chromium_headless_shell-*/*/chrome-headless-shell.exe",
    "chromium_headless_shell-*/*/headless_shell",
    "chromium-*/*/chrome",
)


def _playwright_cache() -> Path:
    caches = {"darwin": "~/Library/Caches", "win32": os.environ.get("LOCALAPPDATA", "~")}
    cache = caches.get(sys.platform) or os.environ.get("XDG_CACHE_HOME", "~/.cache")
    return Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or f"{cache}/ms-playwright").expanduser()


def _installed() -> str | None:
    on_path = (shutil.which(command) for command in _COMMANDS)
    cached = (str(max(found)) for build in _PLAYWRIGHT_BUILDS if (found := list(_playwright_cache().glob(build))))
    return next(filter(None, on_path), None) or next(cached, None)


def find_chromium(setting: str | None = None) -> Path:
    """The browser named by the setting or `DCB_BROWSER`, else one on PATH, else one in Playwright's cache."""
    if named := setting or os.environ.get("DCB_BROWSER"):
        if found := shutil.which(named):
            return Path(found)
        raise UsageError(
            f"the browser {named!r} is not an executable. Correct --dcb-browser or DCB_BROWSER, "
            "or unset it and run: pytest-dcb install-browser"
        )
    if found := _installed():
        return Path(found)
    raise UsageError("no Chromium was found. Get one with: pytest-dcb install-browser")


def version_of(executable: Path, store: Store) -> str:
    """The browser's version. It is cached until the file changes, so that a cached run starts no browser."""
    status = executable.stat()
    key = key_of(str(executable.resolve()), status.st_size, status.st_mtime_ns)
    if (version := store.get("browsers", key, str)) is None:
        answer = subprocess.run([executable, "--version"], capture_output=True, text=True, check=False)
        if answer.returncode:
            raise UsageError(f"{executable} does not start: {answer.stderr.strip()}\nRun: pytest-dcb install-browser")
        store.put("browsers", key, version := answer.stdout.strip())
    return version


def install_chromium() -> Path:
    """Use the browser that is there, else install Debian's package, else Playwright's build."""
    playwright = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    recipes = [[playwright]]
    if shutil.which("apt-get"):
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        install = [*apt, "install", "-y", "-qq", "--no-install-recommends", "chromium-headless-shell"]
        debian = [[*apt, "update", "-qq"], [*install, "fonts-liberation", "fonts-dejavu-core"]]
        # Without root, a download that needs no password is tried first.
        recipes.insert(0 if os.geteuid() == 0 else 1, debian)
    for recipe in recipes:
        if not _installed() and shutil.which(recipe[0][0]):
            for command in recipe:
                subprocess.run(command, check=False)
    if found := _installed():
        return Path(found)
    raise UsageError("could not install Chromium. Install it with your package manager, or set DCB_BROWSER to one.")
