"""Folders and dicts of files, and what agents hand over."""

import json
import os
import shutil
import sys
import time
from pathlib import Path

import pytest

from pytest_dcb.errors import IncompleteError
from pytest_dcb.projects import design_from_files
from tests.apps.conftest import met, script
from tests.generation.conftest import variant
from tests.project import design

SHELL = "<!doctype html><body><script src=js/app.js></script>"
APP = f"document.write({json.dumps(design())})"
AGENT = f"""
import os, pathlib
from pytest_dcb import api
def files(prompt): return {{"index.html": {SHELL!r}, "js/app.js": {APP!r}, "../out.js": "", ".env": "KEY"}}
def folder(prompt): return pathlib.Path("site")
def page(prompt): return pathlib.Path("site/dist/index.html")
def url(prompt): return os.environ["APP_URL"]
def path_as_text(prompt): return os.path.abspath("site")
def empty(prompt): return {{}}
async def paid(prompt): return api.AgentOutput(files(prompt), dollars=0.4, output_tokens=7)
"""


@pytest.fixture
def site(project, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    project.write("file_agent.py", AGENT)
    files = {"package.json": "{}", "dist/index.html": SHELL, "dist/js/app.js": APP, "dist/private.json": "{}"}
    for name, text in files.items():
        project.write(f"site/{name}", text)


@pytest.mark.parametrize(
    ("names", "route", "page", "opened_at"),
    [
        ("package.json index.html dist/index.html", None, "dist/index.html", "/"),
        ("app/package.json app/build/client/index.html", "/a/b", "app/build/client/index.html", "/a/b"),
        ("package.json index.html public/other.html", None, "index.html", "/"),
        ("package.json out/index.html out/a/b.html", "/a/b?tab=1", "out/a/b.html", "/a/b?tab=1"),
        ("404/index.html a/index.html _next/x.js", "/a", "a/index.html", "/a/"),
    ],
)
def test_the_page_for_a_route(names, route, page, opened_at):
    found = design_from_files({name: f"<p>{name}</p>" for name in names.split()}, route)
    assert (found.html, found.route) == (f"<p>{page}</p>", opened_at)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"package.json": "{}", "public/index.html": SHELL}, "not built"),
        ({"package.json": '{"vite": 1}', "index.html": '<script type="module" src="/src/main.js"></script>'}, "not built"),
        ({"package.json": "{}", "index.html": "<body><div id=root></div></body>"}, "not built"),
        ({"dist/index.html": SHELL, "build/index.html": SHELL}, "Remove one"),
        ({"index.html": SHELL, "_next/x.js": ""}, "no page for the route /a"),
    ],
)  # fmt: skip
def test_what_cannot_be_served_is_nobodys_fault(files, reason):
    with pytest.raises(IncompleteError, match=reason):
        design_from_files(files, "/a")


@pytest.mark.parametrize(
    ("route", "opened_at"), [(None, "/shop/"), ("/a/b", "/shop/a/b"), ("/shop/a", "/shop/a"), ("/shop", "/shop/")]
)
def test_a_build_for_a_base_path_is_opened_under_it(route, opened_at):
    found = design_from_files({"dist/index.html": SHELL.replace("js/", "/shop/js/"), "dist/js/app.js": APP}, route)
    assert (found.route, found.file("shop/js/app.js")) == (opened_at, APP.encode())


@pytest.mark.usefixtures("site")
def test_a_build_older_than_its_sources_is_never_a_score(evaluator, project):
    later, found = time.time() + 60, []
    for name in ("README.md", "src/App.tsx"):
        project.write(f"site/{name}", "")
        os.utime(project.path / "site" / name, (later, later))
        found.append(evaluator.score(project.path / "site", "t0a"))
    assert [one.status for one in found] == ["ok", "error"]
    assert "App.tsx has changed since dist/ was built" in found[1].reason


@pytest.mark.usefixtures("site")
def test_what_a_command_prints_counts_unless_it_wrote_a_design(run, project, serve):
    project.write("page.html", design())
    commands = ["cat page.html", f"echo {serve({'/': design()}).url}", "echo $PWD/site", "ln -s $PWD/site $DCB_OUT"]
    result = run(*(f"c{n}=cmd:date > $DCB_OUT/log.txt; {command}" for n, command in enumerate(commands)))
    assert [result.designs_of[f"c{n}"][0].status for n in range(4)] == ["ok", "ok", "error", "error"]


def test_pages_at_one_hash_route_are_each_loaded(render):
    pages = [design_from_files({"index.html": f"<p>{word}</p>"}, "/#/budget") for word in ("One", "Two")]
    assert [render(page).capture.text for page in pages] == ["One", "Two"]


@pytest.mark.usefixtures("site")
def test_files_are_the_design_however_they_are_handed_over(run, project):
    project.write("suite/suite.toml", 'route = "/a/b"')
    command = 'cmd:echo $DCB_ROUTE >> calls; test -z "$(ls -A $DCB_OUT)" && cp -r site/. $DCB_OUT; echo Done'
    mine = variant(project, source=command, version=1)
    functions = [f"py:file_agent:{name}" for name in ("files", "folder", "page", "path_as_text", "empty")]
    result = run(mine, "dir:site", *functions)
    *whole, as_text, empty = [result.designs_of[model.name][0] for model in result.in_role("subject")]
    assert [(one.status, met(one)["C01"]) for one in whole] == [("ok", True)] * 5
    assert (as_text.status, empty.status) == ("error", "broken")
    assert set(result.assets.values()) == {APP.encode()}
    assert not (project.store / "pages/out.js").exists()
    shutil.rmtree(Path(project.path, whole[0].path).parent)
    assert run(mine).designs_of["mine"][0].digest == whole[0].digest
    assert (project.path / "calls").read_text() == "/a/b\n"


@pytest.mark.usefixtures("site")
def test_an_agents_app_is_frozen_when_it_arrives_but_an_outage_is_not(run, project, serve, monkeypatch):
    app = serve({"/": SHELL, "/js/app.js": (503, {}, "")})
    monkeypatch.setenv("APP_URL", app.url)
    mine = variant(project, source="py:file_agent:url", version=1)
    assert "status 503" in run(mine).designs[0].reason
    app.answers["/js/app.js"] = script(APP)
    first = run(mine).designs[0]
    app.answers.clear()
    assert (met(first)["C01"], run(mine).designs[0].digest) == (True, first.digest)


@pytest.mark.usefixtures("site")
def test_what_an_agent_reports_counts_in_the_cost_and_the_budget(run, project):
    project.suite(2)
    designs = run("py:file_agent:paid", briefs=4, budget=1).designs_of["paid"]
    assert [(one.cost.dollars, one.cost.output_tokens) for one in designs if one.status == "ok"] == [(0.4, 7)] * 2
    assert sum("the budget of $1 has no room" in one.reason for one in designs) == 2
