"""The shell steps of docs/github-actions.yml, run against a local repository, a stand-in `gh` and a stand-in provider.

GitHub's own part (events, `if`, permissions and the `uses` steps) is played by `Hub`, and so is not tested.
"""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from pytest_dcb.run import load_run
from tests.generation.conftest import variant
from tests.llm.conftest import server  # noqa: F401
from tests.llm.streams import Answer
from tests.project import design

WORKFLOW = (Path(__file__).parents[1] / "docs/github-actions.yml").read_text("utf-8")
STEP = re.compile(r"- name: (.*)\n(?: {8}.*\n)*? {8}run: \|\n((?: {10}.*\n)+)")
SCRIPTS = {name.split(",")[0]: textwrap.dedent(script) for name, script in STEP.findall(WORKFLOW)}
OWN, FORK = 1, 2

GH = """#!/bin/bash
set -euo pipefail
case "$1 $2" in
  "auth setup-git") ;;
  "api "*/pulls\\?*) jq -r "$4" "$HUB/pulls.json" ;;
  "api "*/actions/artifacts\\?*)
    name=${2#*name=}
    jq --arg name "${name%%&*}" '{artifacts: map(select(.name == $name))}' "$HUB/artifacts.json" | jq -r "$4" ;;
  "run download") cp -R "$HUB/$3/$7" "$9" ;;
  *) exit 1 ;;
esac
"""


def test_no_expression_is_pasted_into_a_shell_and_only_main_can_write():
    assert len(SCRIPTS) == WORKFLOW.count("run: |")
    assert [name for name, script in SCRIPTS.items() if "${{" in script] == []
    assert not re.search(r"run: .*\$\{\{|pull_request_target", WORKFLOW)
    gate, keep = WORKFLOW.split("\n  keep:\n")
    assert ": write" not in gate
    assert "github.event_name != 'pull_request' && github.ref == 'refs/heads/main'" in keep


class Hub:
    def __init__(self, project, folder, provider):
        self.project, self.folder, self.provider = project, folder, provider
        self.artifacts, self.pulls, self.ids = [], [], itertools.count(100)
        (folder / "gh").write_text(GH)
        (folder / "gh").chmod(0o755)
        subprocess.run(["git", "init", "--quiet", "--bare", folder / "repo"], check=True)

    def _step(self, name, temp, env):
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", SCRIPTS[name]],
            cwd=self.project.path,
            env={**env, "RUNNER_TEMP": str(temp), "GITHUB_OUTPUT": str(temp / "output")},
            capture_output=True,
            text=True,
            check=False,
        )
        self.log += done.stdout + done.stderr
        return done.returncode

    def run(self, pull_request="", head=OWN, **given):
        """One run of the workflow. Returns the gate's exit code and how many requests it paid for."""
        id, paid, self.log = next(self.ids), len(self.provider.requests), ""
        temp = self.folder / f"temp-{id}"
        (temp / "keep/artifacts").mkdir(parents=True)
        (self.folder / "artifacts.json").write_text(json.dumps(self.artifacts))
        (self.folder / "pulls.json").write_text(json.dumps(self.pulls))
        env = {
            **os.environ,
            "PATH": os.pathsep.join([str(self.folder), str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTEST_ADDOPTS": "--dcb-suite=suite -p no:hypothesispytest",
            **dict.fromkeys(["HUB", "GITHUB_SERVER_URL"], str(self.folder)),
            **{"GITHUB_REPOSITORY": "repo", "GITHUB_RUN_ID": str(id), "GITHUB_SHA": "0" * 40},
            **{"MODEL": "mine", "TASKS": "40", "BUDGET": "60", "FLOORS": "critical=0.9 creative_range=0.1"},
            **{"STATE_BRANCH": "dcb-baseline", "PULL_REQUEST": pull_request, "ACCEPT": "", **given},
        }
        steps = (
            "Fetch what pull requests have paid for",
            "Fetch the baseline and what main has paid for",
            "Score and gate",
        )
        code = next(filter(None, (self._step(name, temp, env) for name in steps)), 0)
        assert self._step("Chart the history", temp, env) == self._step("Pack paid results", temp, env) == 0, self.log
        self.out = temp / "out"
        if (temp / "output").exists():
            name = f"dcb-paid-{pull_request or 'main'}"
            (self.folder / str(id) / name).mkdir(parents=True)
            shutil.copy(temp / "store.tar", self.folder / str(id) / name)
            origin = {"id": id, "repository_id": OWN, "head_repository_id": head}
            self.artifacts.append({"id": id, "name": name, "expired": False, "workflow_run": origin})
            if not pull_request:
                for path in [temp / "store.tar", *temp.glob("out/*")]:
                    shutil.copy(path, temp / "keep/artifacts")
                result = {"RESULT": "failure" if code else "success"}
                assert self._step("Keep paid results", temp / "keep", env | result) == 0, self.log
        return code, len(self.provider.requests) - paid

    def merge(self, number):
        self.pulls.insert(0, {"number": number, "merged_at": "2027-01-01T00:00:00Z"})

    def baseline(self):
        return subprocess.check_output(["git", "-C", self.folder / "repo", "show", "dcb-baseline:main.dcb"])


@pytest.mark.live
def test_the_workflow_through_a_projects_life(project, server, tmp_path):  # noqa: F811
    def prompt(system, **changes):
        variant(project, source="openai:gpt-4o-mini", system=system)
        server.says(lambda request: Answer(design("cards" if "Brief t0a" in request.text else "table", **changes)))

    hub = Hub(project.suite(), tmp_path, server)
    prompt("One.")
    assert hub.run("1") == (0, 2), hub.log
    assert "compared with no baseline" in hub.log
    assert hub.run("1") == (0, 0)
    hub.merge(1)
    assert hub.run() == (0, 0), hub.log
    first = hub.baseline()

    # After a quiet month, a fork with no key is gated for free if it needs no new design, and fails if it does.
    for artifact in hub.artifacts:
        artifact["expired"] = True
    assert hub.run("2", FORK, OPENAI_API_KEY="") == (0, 0), hub.log
    assert "mine against the baseline" in hub.log
    assert (hub.out / "history.html").exists()
    prompt("Two.", price="$1")
    assert hub.run("2", FORK, OPENAI_API_KEY="") == (4, 0)
    assert "OPENAI_API_KEY" in hub.log

    # What a fork put in its store reaches neither another pull request nor main.
    assert hub.run("3", FORK) == (1, 2)
    assert "under the minimum of 0.9" in hub.log
    hub.merge(3)
    prompt("Two.", button="Share")
    assert hub.run() == (1, 2)
    assert hub.baseline() == first

    # Main's failed run is paid for once, and can be accepted. Repeating an older run does not undo that.
    assert hub.run(ACCEPT="true") == (0, 0), hub.log
    accepted = hub.baseline()
    assert accepted == (hub.out / "run.dcb").read_bytes()
    assert not load_run(hub.out / "run.dcb").stopped_early
    assert hub.run(GITHUB_RUN_ID="99") == (0, 0)
    assert hub.baseline() == accepted

    prompt("Three.")
    assert hub.run("4", GITHUB_REPOSITORY="unreachable") == (128, 0)
