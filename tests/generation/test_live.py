"""Real models on a server that we did not write: `pytest -m live`.

They need `transformers[serving]` and torch. DCB_TEST_TRANSFORMERS names the command if it is not on PATH.
"""

import os
import shutil
import socket
import subprocess
import time

import pytest

from pytest_dcb.run import load_run
from tests.generation.conftest import variant

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    if not (command := os.environ.get("DCB_TEST_TRANSFORMERS") or shutil.which("transformers")):
        pytest.fail("install transformers[serving] and torch, or set DCB_TEST_TRANSFORMERS")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = tmp_path_factory.mktemp("serve") / "log"
    line = [command, "serve", "--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"]
    with log.open("w") as output, subprocess.Popen(line, stdout=output, stderr=output) as process:
        try:
            for _ in range(600):
                assert process.poll() is None, log.read_text()
                if "Uvicorn running" in log.read_text():
                    break
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def served_as_mine(project, url, model, **fields):
    return variant(project, source=f"compatible:HuggingFaceTB/{model}", base_url=url, retries=1, **fields)


@pytest.fixture
def slowly(project, start):
    """A run with no time limit: what it printed, its exit status and its record."""

    def run(*arguments):
        process = start(*arguments, "--dcb-save=run.dcb", "--dcb-concurrency=1", "-q", "--tb=line")
        text = process.communicate()[0]
        print(text)
        return text, process.returncode, load_run(project.path / "run.dcb")

    return run


def test_a_tiny_models_designs_are_reported_as_poor(project, served, slowly):
    model = served_as_mine(project, served, "SmolLM2-135M-Instruct", max_output_tokens=100)
    arguments = [f"--dcb-model={model}", "--dcb-tasks=1", "--dcb-min=appropriateness=0.5"]
    text, status, run = slowly(*arguments)
    assert (status, run.complete) == (1, True)
    met = [verdict.met for design in run.designs_of["mine"] for verdict in design.verdicts.values()]
    assert sum(met) < len(met) / 2
    text, _, again = slowly(*arguments)
    assert "to request" not in text
    assert again.designs_of["mine"] == run.designs_of["mine"]


def test_a_tiny_judge_gives_a_verdict_or_an_error_and_never_a_guess(project, served, slowly):
    judge = served_as_mine(project, served, "SmolVLM-256M-Instruct", max_output_tokens=60)
    text, _, run = slowly(project.suite().model("m"), f"--dcb-judge={judge}", "-k", "t0a")
    (design,) = run.designs
    assert design.judge_cost is not None
    if "C03" in design.verdicts:
        assert design.verdicts["C03"].by == "judge"
    else:
        assert ("asked 3 times" in design.reason, "1 error" in text, run.complete) == (True, True, False)
