"""What the plugin does to start sooner."""

import psutil
import pytest

from pytest_dcb.browser.executable import find_chromium

AWAIT_BROWSER = """
import pathlib, time
def pytest_collection():
    while not pathlib.Path("launches").exists():
        time.sleep(0.01)
"""


@pytest.fixture
def launches(project, monkeypatch):
    """Gives the process id of each browser that was started."""
    log = project.path / "launches"
    script = f'#!/bin/sh\n[ "$1" = --version ] || echo $$ >> "{log}"\nexec "{find_chromium()}" "$@"\n'
    (path := project.write("chromium", script)).chmod(0o755)
    monkeypatch.setenv("DCB_BROWSER", str(path))
    return lambda: list(map(int, log.read_text().split())) if log.exists() else []


def test_with_an_empty_store_the_browser_starts_before_collection_and_only_once(project, launches):
    arguments = project.suite().model("m"), "--dcb-store=new"
    for option in ("--collect-only", "--dcb-dry-run"):
        assert project.run(*arguments, option).ret == 0
    assert not launches()
    project.write("conftest.py", AWAIT_BROWSER)
    assert project.run(*arguments).ret == 0
    assert project.run(*arguments).ret == 0
    assert len(launches()) == 1


def test_a_run_that_is_refused_leaves_no_browser(project, launches):
    project.write("conftest.py", AWAIT_BROWSER)
    result = project.run(project.suite().model("m"), "--dcb-store=new", "-k", "a and")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    (browser,) = launches()
    assert not psutil.pid_exists(browser)


def test_the_package_is_not_rewritten_though_pytest_marks_it(project):
    project.write("conftest.py", "import pytest\npytest.register_assert_rewrite('pytest_dcb.engine', 'mine')")
    project.write("mine.py", "assert 1")
    project.write(
        "test_own.py",
        "import mine, pytest_dcb.engine.plan\n"
        "def test(): assert ['@py_builtins' in vars(m) for m in (mine, pytest_dcb.engine.plan)] == [True, False]",
    )
    result = project.run(project.suite().model("m"), "test_own.py", "-k", "test_own", new_interpreter=True)
    result.assert_outcomes(passed=1)
