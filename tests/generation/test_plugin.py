"""Paid runs through pytest itself."""

import signal
import threading
import time
import zlib
from contextlib import suppress

import psutil
import pytest

from tests.generation.conftest import PAGE, THROWS, agreeable
from tests.llm.stand_in import KEY, Status
from tests.llm.streams import Answer

PAID = ["--dcb-model=openai:m", "--dcb-judge=compatible:j"]


@pytest.fixture(autouse=True)
def _suite(project):
    project.suite()


@pytest.mark.parametrize("mode", ["load", "loadscope", "loadfile", "loadgroup", "worksteal", "each"])
def test_one_request_a_design_in_every_dist_mode(server, project, mode):
    server.says(agreeable)
    result = project.run(*PAID, "-n2", f"--dist={mode}", "--dcb-concurrency=1")
    assert (result.ret, result.json["complete"]) == (0, True), result.text
    assert sorted(request.body["model"] for request in server.requests) == ["j", "j", "m", "m"]
    assert server.peak == 1


def test_two_runs_at_once_pay_once_and_a_rerun_pays_and_imports_nothing(server, project, start, monkeypatch):
    both_began = threading.Event()
    server.says(lambda request: both_began.wait(60) and agreeable(request))
    runs = [start(*PAID), start(*PAID)]
    for process in runs:
        assert any("2 to request" in line for line in process.stdout)
    both_began.set()
    assert [process.communicate() and process.returncode for process in runs] == [0, 0]
    monkeypatch.delenv("OPENAI_API_KEY")
    heavy = "{'httpx', 'genai_prices', 'playwright', 'tenacity'}"
    project.write("conftest.py", f"import sys\ndef pytest_unconfigure(): print('HEAVY', {heavy} & sys.modules.keys())")
    result = project.run(*PAID, new_interpreter=True)
    result.assert_outcomes(passed=8)
    assert "HEAVY set()" in result.text
    assert len(server.requests) == 4


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interruption_loses_only_what_was_in_flight(server, project, start, run, how):
    repairing, over = threading.Event(), threading.Event()
    server.says(Answer(THROWS), lambda _: (repairing.set(), over.wait(60), Status(500))[2], Answer(PAGE))
    process = start("--dcb-model=openai:m", "-k", "t0a")
    assert repairing.wait(60)
    process.send_signal(how)
    assert process.wait(60) != 0
    over.set()
    assert run("openai:m").complete
    assert [request.body for request in server.requests[2:]] == [server.requests[1].body]


def test_a_bad_key_is_one_message_and_the_key_is_nowhere(server, project):
    project.suite(tasks=10)
    server.says(Answer(PAGE), Status(400, f"bad {KEY}"), Status(401, {"error": {"message": f"Wrong key {KEY}"}}))
    outputs = ["--junitxml=junit.xml", "--log-file=log", "--log-level=DEBUG", "--dcb-save=run.dcb", "--dcb-markdown=md"]
    result = project.run(
        *PAID, *outputs, "--dcb-report=report.html", "--showlocals", "--full-trace", "--dcb-concurrency=1"
    )
    assert (result.ret, result.json["complete"], len(server.requests)) == (1, False, 3), result.text
    assert result.parseoutcomes()["errors"] <= 5
    assert "Wrong key [hidden]. Check OPENAI_API_KEY" in result.text
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    for path in [*project.path.rglob("*"), *project.store.rglob("*"), *project.store.glob("*/[!.]*")]:
        data = path.read_bytes() if path.is_file() else b""
        with suppress(zlib.error):
            data = zlib.decompress(data, zlib.MAX_WBITS | 32)
        assert KEY.encode() not in data, path


def test_a_request_in_flight_is_kept_when_another_models_key_is_refused(server, run):
    asked, refused = threading.Event(), threading.Event()

    def answer(request):
        if request.body["model"] == "bad":
            asked.wait(60)
            refused.set()
            return Status(401, "Wrong key")
        asked.set()
        refused.wait(60)
        time.sleep(0.5)
        return Answer(PAGE)

    server.says(answer)
    assert "Wrong key" in run("openai:good", "compatible:bad", briefs=2, concurrency=2).gaps[0]
    assert run("openai:good").complete
    assert sorted(request.body["model"] for request in server.requests) == ["bad", "good"]


def test_a_dry_run_needs_no_key_runs_no_case_and_passes_no_gate(server, project, run, monkeypatch):
    server.says(agreeable)
    run("anthropic:claude-opus-4-5")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.delenv("ANTHROPIC_AUTH_TOKEN")
    dry = ["--dcb-model=anthropic:claude-opus-4-5", "--dcb-judge=compatible:j", "--dcb-dry-run"]
    result = project.run(*dry, "-n2")
    result.assert_outcomes()
    result.stdout.fnmatch_lines(
        ["*1 designs cached, 1 to request, about $0.50", "judge*up to 2 to request, price unknown", "*needs a key*"]
    )
    assert (result.ret, result.json) == (0, None)
    assert project.run(*dry, "--dcb-min=appropriateness=0").ret == 1
    assert len(server.requests) == 1


def test_a_key_is_needed_only_for_selected_cases_that_run(server, project, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert project.run(*PAID, "--collect-only", "--dcb-browser=absent").ret == 0
    result = project.run(*PAID, "-n2")
    assert (result.ret, "Set OPENAI_API_KEY" in result.text, server.requests) == (4, True, [])


def test_a_hook_adds_a_kind_of_source(server, project, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    project.write("conftest.py", f"def pytest_dcb_source(kind):\n    if kind == 'ours': return lambda prompt: {PAGE!r}")
    result = project.run("--dcb-model=ours:second", "--dcb-model=openai:m", "-k", "second")
    result.assert_outcomes(passed=6, skipped=2)
    assert list(result.json["models"]) == ["second"]


def test_an_agents_run_is_resumed_after_ctrl_c(project, start, run):
    project.write("page.html", PAGE)
    ctrl_c = "test $DCB_BRIEF = t0b && mkdir once && kill -INT $PPID && exec sleep 60"
    source = f"cmd:echo $DCB_BRIEF >> calls; {ctrl_c}; cat page.html"
    assert start(f"--dcb-model={source}", "--dcb-concurrency=1").wait(50) == pytest.ExitCode.INTERRUPTED
    assert run(source, briefs=2, resume=True).complete
    assert (project.path / "calls").read_text().split() == ["t0a", "t0b", "t0b"]


SPAWNS = "import os, subprocess\ndef design(prompt): subprocess.run(['sh', 'agent.sh', str(os.getpid())])"


TO_ITS_OWN_THREAD = """import os, signal, subprocess, threading, time
def design(prompt):
    child = subprocess.Popen(['sleep', '60'])
    with open('pid', 'w') as file: file.write(str(child.pid))
    time.sleep(1)
    signal.pthread_kill(threading.get_ident(), signal.SIGTERM)
    child.wait()
"""


@pytest.mark.parametrize(
    "source", ["cmd:cd . && timeout 60 sh agent.sh $PPID; true", "py:spawns:design", "py:own:design"]
)
def test_sigterm_ends_an_agents_processes(project, start, source):
    project.write("spawns.py", SPAWNS)
    project.write("own.py", TO_ITS_OWN_THREAD)
    project.write("agent.sh", "trap '' TERM; echo $$ > pid; kill -TERM $1; exec sleep 60")
    assert start(f"--dcb-model={source}", "-k", "t0a").wait(50) == pytest.ExitCode.INTERRUPTED
    with suppress(psutil.NoSuchProcess):
        assert psutil.Process(int((project.path / "pid").read_text())).status() == psutil.STATUS_ZOMBIE
