import json
import re
import signal
import subprocess
import sys

import pytest

from pytest_dcb.engine.assembly import run_without_pytest
from pytest_dcb.engine.settings import Settings
from pytest_dcb.engine.setup import set_up_run
from tests.llm.conftest import server  # noqa: F401
from tests.llm.streams import Answer
from tests.project import design

PAGE = design()
THROWS = PAGE + "<script>missing()</script>"


def asked_in(request):
    """The ids of the criteria in a request to a judge."""
    criteria = request.text.rpartition("The criteria:")[2]
    return sorted(re.findall(r'\{\\"id\\": \\"(.*?)\\", \\"text', criteria))


def verdicts(**met):
    return Answer(text=json.dumps({"verdicts": [{"id": id, "evidence": "Seen.", "met": met[id]} for id in met]}))


def agreeable(request):
    """Makes a page, or says yes to every criterion."""
    return verdicts(**dict.fromkeys(asked_in(request), True)) if "response_format" in request.body else Answer(PAGE)


def variant(project, **fields):
    """Declares the variant `mine`. A table is given as its TOML."""
    lines = [f"{name} = {value if str(value)[:1] == '{' else json.dumps(value)}" for name, value in fields.items()]
    project.write("pyproject.toml", "\n".join(["[tool.dcb.models.mine]", *lines]))
    return "mine"


@pytest.fixture
def plan(project):
    project.suite()

    def plan_for(*models, **settings):
        places = {"store": project.store, "cwd": project.path, "suite": project.path / "suite"}
        return set_up_run(Settings(project.path, model=list(models), **{**places, **settings}))

    return plan_for


@pytest.fixture
def run(plan):
    """The whole engine in this process, on the first brief or on `briefs` of them."""

    def run_for(*models, briefs=1, **settings):
        planned = plan(*models, **settings)
        planned.briefs = planned.briefs[:briefs]
        return run_without_pytest(planned)

    return run_for


def _hear_ctrl_c():
    """A shell's background job ignores it, and so would that job's children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def start(project):
    """pytest in the background."""
    started = []

    def start_with(*arguments):
        line = [sys.executable, "-m", "pytest", *project.arguments(*arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        started.append(subprocess.Popen(line, preexec_fn=_hear_ctrl_c, cwd=project.path, **pipes))
        return started[-1]

    yield start_with
    for process in started:
        with process:
            process.kill()
