"""One screen as plain HTML, as a real Vite or Next build, and on their dev servers."""

import shutil
import tempfile
from pathlib import Path

import pytest

from pytest_dcb import api
from pytest_dcb.run import load_run, save_run
from tests.apps.conftest import met
from tests.apps.node import ROUTE, build, dev_server, installed, next_project, vite_project
from tests.project import design

pytestmark = pytest.mark.skipif(not shutil.which("npm"), reason="needs Node")
PAGE = design()


@pytest.fixture(params=["vite", pytest.param("next", marks=pytest.mark.live)])
def tool(request):
    return request.param


@pytest.fixture
def app(tool, pytestconfig):
    with tempfile.TemporaryDirectory(dir=installed(tool, pytestconfig.cache.mkdir("npm")), prefix="app") as folder:
        yield {"vite": vite_project, "next": next_project}[tool](Path(folder), PAGE)


def assert_same_screen(evaluator, given):
    result = evaluator.score(given, "t0a", rivals=[PAGE])
    assert (result.status, result.reason, result.critical) == ("ok", "", 1)
    assert met(result) == met(evaluator.score(PAGE, "t0a"))
    assert 1 - result.originality >= 0.95


def test_a_project_is_an_error_until_it_is_built(tool, app, evaluator):
    unbuilt = evaluator.score(app, "t0a")
    assert (unbuilt.status, unbuilt.reward) == ("error", None)
    assert "the project is not built" in unbuilt.reason
    build(tool, app)
    assert_same_screen(evaluator, app)
    if tool == "vite":
        build(tool, app, "--base=./")
        assert_same_screen(evaluator, app / "dist")


def test_a_dev_server_is_scored_frozen_and_never_stale(tool, app, evaluator, project, run):
    project.write("suite/suite.toml", f'route = "{ROUTE}"')
    screen = app / ("src/Screen.jsx" if tool == "vite" else f"app{ROUTE}/page.jsx")
    with dev_server(tool, app) as url:
        assert_same_screen(evaluator, api.Url(url))
        save_run(run(f"url:{url}"), project.path / "main.dcb")
        screen.write_text(screen.read_text().replace("$85", "$1"))
        # The server takes a moment to see a change.
        assert any(evaluator.score(api.Url(url), "t0a").critical == 0 for _ in range(10))
        screen.write_text("export default function (")
        failed = next(one for _ in range(10) if (one := evaluator.score(api.Url(url), "t0a")).status != "ok")
        assert failed.status == "error"
        assert "status 500. Check that the app runs and compiles" in failed.reason
    done = project.command("panel", "main.dcb", "--rescore", "--suite=suite", "--store=empty", "-o", "again.dcb")
    assert done.returncode == 0, done.stderr
    before, after = (load_run(project.path / name).designs_of["app"][0] for name in ("main.dcb", "again.dcb"))
    assert (before.status, met(before)["C01"]) == ("ok", True)
    assert (after.digest, after.rendering, after.verdicts) == (before.digest, before.rendering, before.verdicts)
