"""What the plugin does to start sooner."""

from pathlib import Path

import playwright
import psutil
import pytest

AWAIT_DRIVER = """
import pathlib, time
def pytest_collection():
    while not pathlib.Path("launches").exists():
        time.sleep(0.01)
"""


@pytest.fixture
def launches(project, monkeypatch):
    """Gives the process id of each Playwright driver that was started."""
    log, node = project.path / "launches", Path(playwright.__file__).parent / "driver/node"
    (path := project.write("node", f'#!/bin/sh\necho $$ >> "{log}"\nexec "{node}" "$@"\n')).chmod(0o755)
    monkeypatch.setenv("PLAYWRIGHT_NODEJS_PATH", str(path))
    return lambda: list(map(int, log.read_text().split())) if log.exists() else []


def test_with_an_empty_store_the_driver_starts_before_collection_and_only_once(project, launches):
    arguments = project.suite().model("m"), "--dcb-store=new"
    for option in ("--collect-only", "--dcb-dry-run"):
        assert project.run(*arguments, option).ret == 0
    assert not launches()
    project.write("conftest.py", AWAIT_DRIVER)
    assert project.run(*arguments).ret == 0
    assert project.run(*arguments).ret == 0
    assert len(launches()) == 1


def test_a_run_that_is_refused_leaves_no_driver(project, launches):
    project.write("conftest.py", AWAIT_DRIVER)
    result = project.run(project.suite().model("m"), "--dcb-store=new", "-k", "a and")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    (driver,) = launches()
    assert not psutil.pid_exists(driver)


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
