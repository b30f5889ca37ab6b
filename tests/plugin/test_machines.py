"""More than one machine gives the single-machine scores."""

import json
import socket
import subprocess
import sys

import pytest


@pytest.fixture
def models(project):
    return project.suite(3).model("a"), project.model("b", "form", "cards", button="")


def test_shards_merge_into_the_whole_run(project, models):
    whole = project.run(*models).json
    for shard in (1, 2):
        assert project.run(*models, f"--dcb-shard={shard}/2", f"--dcb-save={shard}.dcb").json["subset"]
    assert project.command("merge", "2.dcb", "1.dcb", "--json=merged.json", "--min=critical=1").returncode == 0
    assert json.loads((project.path / "merged.json").read_text()) | {"gate": None} == whole

    assert project.command("merge", "1.dcb", "2.dcb", "--min=appropriateness=1").returncode == 1
    partial = project.command("merge", "1.dcb", "--min=critical=1")
    assert (partial.returncode, "shard 2/2 of a is missing" in partial.stdout) == (1, True)
    assert project.command("merge", "1.dcb", "1.dcb").returncode == 2


def test_a_merged_model_with_fewer_briefs_makes_a_subset(project, models):
    project.run(models[0], "--dcb-save=a.dcb")
    project.run(models[1], "--dcb-tasks=1", "--dcb-save=b.dcb")
    merged = project.command("merge", "a.dcb", "b.dcb", "--json=merged.json")
    assert "b has only 2 of the run's 6 briefs" in merged.stdout
    assert json.loads((project.path / "merged.json").read_text())["subset"]


def test_a_failed_gate_does_not_pass_when_its_reader_leaves(project, models):
    project.run(models[1], "--dcb-save=b.dcb")
    command = [sys.executable, "-u", "-m", "pytest_dcb", "merge", "b.dcb", "--min=appropriateness=1"]
    with subprocess.Popen(command, cwd=project.path, stdout=subprocess.PIPE) as merging:
        merging.stdout.close()
    assert merging.returncode == 141


def test_a_remote_worker_on_a_shared_store(project, models):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    (project.path / "remote").mkdir()
    command = [sys.executable, "-u", "-m", "execnet.script.socketserver", address]
    with subprocess.Popen(command, cwd=project.path / "remote", stdout=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stdout if "Accept" in line)
            remote = project.run(*models, "-d", f"--tx=socket={address}")
        finally:
            server.kill()
    assert remote.json == project.run(*models).json
