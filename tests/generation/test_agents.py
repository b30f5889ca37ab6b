"""`cmd:` and `py:` sources."""

import os
import sys

import pytest

from pytest_dcb.design import Design
from tests.generation.conftest import PAGE, variant
from tests.llm.stand_in import KEY
from tests.project import design

COMMAND = "cmd:cat > prompt.txt; echo $DCB_BRIEF >> calls; cat page.html"
AGENT = """
import asyncio, os, pathlib, sys, time
def plain(prompt): return "Here:\\n```html\\n" + pathlib.Path("page.html").read_text() + "\\n```" * ("t0a" in prompt)
async def awaited(prompt): return await asyncio.to_thread(plain, prompt)
def raises(prompt): raise TimeoutError(os.environ["OPENAI_API_KEY"])
async def exits(prompt): sys.exit(3)
def nothing(prompt): pass
def prose(prompt): return "No."
"""


@pytest.fixture(autouse=True)
def _agent(project, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    project.write("page.html", PAGE)
    project.write("team_agent.py", AGENT)


def calls(project):
    return (project.path / "calls").read_text().split()


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("py:team_agent:plain", "plain"),
        ("py:team_agent:awaited", "awaited"),
        (f"cmd:K={KEY} /bin/cat page.html", "cat"),
    ],
)
def test_an_agent_makes_the_design(run, source, name):
    result = run(source)
    assert (result.designs[0].model, result.designs[0].digest) == (name, Design(PAGE).digest)
    assert KEY not in repr(result)


@pytest.mark.parametrize(
    ("source", "status", "reason"),
    [
        ("py:team_agent:raises", "error", "TimeoutError: [hidden] ("),
        ("py:team_agent:exits", "error", "SystemExit: 3"),
        ("py:team_agent:nothing", "error", "returned NoneType"),
        ("py:team_agent:prose", "broken", "no HTML"),
        ("cmd:cat page.html; echo bad $OPENAI_API_KEY >&2; exit 2", "error", "status 2: bad [hidden]"),
        ("cmd:true", "broken", "it is empty"),
        ("cmd:head -c 20000001 /dev/zero", "broken", "the limit is"),
    ],
)
def test_whose_fault_it_is(run, source, status, reason):
    (result,) = run(source).designs
    assert result.status == status
    assert reason in result.reason


def test_a_missing_program_stops_the_run(run):
    assert "status 127" in run("cmd:./absent").gaps[0]


def test_a_command_that_takes_too_long_is_ended(run, project):
    (result,) = run(variant(project, source="cmd:echo $$ > pid; exec sleep 60", timeout=0.5)).designs
    assert "no answer within 0.5 s" in result.reason
    with pytest.raises(ProcessLookupError):
        os.kill(int((project.path / "pid").read_text()), 0)


def test_an_agent_that_declares_nothing_runs_every_time(run, project):
    run(COMMAND)
    run(COMMAND)
    assert calls(project) == ["t0a", "t0a"]
    assert "Brief t0a." in (project.path / "prompt.txt").read_text()


def test_designs_are_reused_until_the_version_or_a_dependency_changes(run, project):
    made = []
    for version, text in [(1, "a"), (1, "a"), (1, "b"), (2, "b"), (1, "a")]:
        project.write("prompts/deep/one.md", text)
        run(variant(project, source=COMMAND, version=version, depends=["prompts"]))
        made.append(len(calls(project)))
    assert made == [1, 1, 2, 3, 3]


@pytest.mark.parametrize(("resume", "expected"), [(True, ["t0a", "t0b"]), (False, ["t0a", "t0a", "t0b"])])
def test_a_stopped_run_is_resumed_only_on_request_and_only_once(run, project, capfd, resume, expected):
    source = f"cmd:test -e stop-$DCB_BRIEF && exit 127; {COMMAND[4:]}"
    stop = project.write("stop-t0b", "")
    assert not run(source, briefs=2, concurrency=1).complete
    stop.unlink()
    assert run(source, briefs=2, resume=resume).complete
    assert sorted(calls(project)) == expected
    notice = "Resuming an interrupted run: 1 designs" if resume else "An interrupted run left 1 designs of test"
    assert notice in capfd.readouterr().err
    run(source, briefs=2, resume=True)
    assert len(calls(project)) == len(expected) + 2


def test_two_interrupted_runs_are_never_mixed_and_one_that_made_nothing_loses_nothing(run, project):
    source = "cmd:test -e stop-$DCB_BRIEF && exit 127; cat page.html"
    project.suite(2)
    for page, stop in ((design("form"), "t0b"), (design("table"), "t1b"), (design("split"), "t1a")):
        project.write("page.html", page)
        marker = project.write(f"stop-{stop}", "")
        run(source, briefs=4, concurrency=1)
        marker.unlink()
    project.write("page.html", PAGE)
    digests = [result.digest for result in run(source, briefs=4, resume=True).designs]
    assert digests == [Design(design("table")).digest, *[Design(PAGE).digest] * 3]


BLOCKS = """
import pathlib, time
async def design(prompt):
    store = pathlib.Path("own/findings")
    # The second call holds its loop until the first design has been through the browser.
    for _ in range(300 if "t0b" in prompt else 0):
        if list(store.glob("[!.]*")):
            break
        time.sleep(0.1)
    else:
        assert "t0a" in prompt
    return pathlib.Path("page.html").read_text()
"""


def test_an_async_agent_that_blocks_does_not_stall_the_browser(run, project):
    project.write("blocking_agent.py", BLOCKS)
    assert run("py:blocking_agent:design", briefs=2, concurrency=1, store=project.path / "own").complete
