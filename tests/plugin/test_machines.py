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
