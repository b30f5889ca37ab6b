"""Which browser is found and installed. The browsers and installers here are shell scripts."""

import sys

import pytest

from pytest_dcb.browser.executable import find_chromium, version_of
from pytest_dcb.cli import main
from pytest_dcb.cli.install_browser import ensure_browser
from pytest_dcb.errors import UsageError

WORKS = "echo Chromium 150"
SNAP_STUB = "echo 'This command requires the chromium snap to be installed.' >&2; exit 1"
SHELL = "cache/chromium_headless_shell-1200/linux/chrome-headless-shell"


@pytest.fixture
def script(tmp_path, monkeypatch):
    """Writes a program. PATH is `bin`, Playwright's cache is `cache`, and `python` stands for its installer."""

    def write(name, body=WORKS):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    monkeypatch.delenv("DCB_BROWSER", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "executable", str(write("python", "exit 1")))
    return write


@pytest.mark.parametrize("present", [SNAP_STUB, WORKS], ids=["a snap stub", "full Chrome"])
def test_the_shell_is_installed_beside_what_is_there_and_then_used(script, tmp_path, capsys, present):
    script("bin/chromium-browser", present)
    script(SHELL.replace("cache", "download"))
    script("python", f"/bin/mv {tmp_path}/download {tmp_path}/cache")
    assert main(["install-browser"]) == 0
    assert find_chromium() == tmp_path / SHELL
    assert f"{SHELL} (Chromium 150)" in capsys.readouterr().out


def test_without_a_download_a_full_browser_will_do_and_a_stub_will_not(script, capsys):
    script("bin/chromium", SNAP_STUB)
    assert main(["install-browser"]) == 2
    assert "requires the chromium snap" in capsys.readouterr().err
    chrome = script("bin/google-chrome")
    script(SHELL, "echo 'error while loading shared libraries' >&2; exit 127")
    assert (main(["install-browser"]), find_chromium()) == (0, chrome)
    assert "more slowly" in capsys.readouterr().out


def test_the_demo_installs_nothing_beside_a_browser_that_works(script, tmp_path):
    chrome = script("bin/google-chrome")
    script("python", f": > {tmp_path}/installed")
    assert (ensure_browser(), (tmp_path / "installed").exists()) == (chrome, False)


def test_a_browser_that_never_gives_its_version_is_named(script, monkeypatch):
    monkeypatch.setattr("pytest_dcb.browser.executable._VERSION_SECONDS", 0.1)
    with pytest.raises(UsageError, match="gave no version"):
        version_of(script("bin/chromium", "exec /bin/sleep 60"))


def test_on_windows_the_newest_build_is_found_and_is_not_run_for_its_version(script, monkeypatch):
    monkeypatch.setattr("pytest_dcb.browser.executable._ON_WINDOWS", True)
    old, new = (
        script(f"cache/chromium_headless_shell-{n}/win/headless_shell.exe", f"exit 1 # {n}") for n in (999, 1187)
    )
    assert find_chromium() == new
    assert version_of(old) != version_of(new)
