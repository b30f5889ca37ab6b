"""Installing the tools. The real installation is the `installed` fixture; faults are staged with a stand-in npm."""

import asyncio
import json
import shutil
import sys
from pathlib import Path

import pytest

from pytest_dcb.cli import main
from pytest_dcb.components import tools
from pytest_dcb.components.builder import Builder
from pytest_dcb.design import design_from_text
from pytest_dcb.errors import FatalError
from pytest_dcb.store import Store
from tests.components.conftest import CARD


def wait_for(coroutine):
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(coroutine)


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Puts only a stand-in npm and node on PATH. Returns the file that lists npm's calls."""

    def make(npm=""):
        for name, body in {"npm": f'echo "$@" >> {tmp_path}/calls\n{npm}', "node": ""}.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        return tmp_path / "calls"

    monkeypatch.setenv("PATH", str(tmp_path))
    return make


def build_all(store, *sources):
    async def work():
        builder = Builder(store)
        pages = (builder.page_of(design_from_text(source), {}) for source in sources)
        return await asyncio.gather(*pages, return_exceptions=True)

    return wait_for(work())


def test_every_package_is_pinned_by_its_hash_and_by_no_host():
    text = (Path(tools.__file__).with_name("node") / "package-lock.json").read_text()
    assert all(package["integrity"] for name, package in json.loads(text)["packages"].items() if name)
    assert "://" not in text


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
def test_a_failed_install_is_tried_once_and_leaves_nothing_and_two_runs_install_once(programs, tmp_path, monkeypatch):
    store = Store(tmp_path / "store")
    calls = programs("echo npm error ECONNREFUSED; exit 1")
    for fault in build_all(store, CARD, CARD + ";", CARD + ";;"):
        assert isinstance(fault, FatalError)
        assert "`npm ci` failed: npm error ECONNREFUSED" in str(fault)
    [call] = calls.read_text().splitlines()
    assert "--ignore-scripts" in call
    assert not list((store.root / tools.KIND).iterdir())

    async def two_runs():
        return await asyncio.gather(*(tools.installed_tools(Store(store.root)) for _ in range(2)))

    programs()
    monkeypatch.setattr(tools, "_prebundle", lambda folder: asyncio.sleep(0))
    store.put_file(tools.KIND, f"{tools.tools_version()}.killed.draft/package.json", b"")
    assert wait_for(two_runs()) == list((store.root / tools.KIND).iterdir()) * 2
    assert len(calls.read_text().splitlines()) == 2

    assert main(["store", "prune", f"--store={store.root}"]) == 0
    assert not list((store.root / tools.KIND).iterdir())


def test_only_a_component_that_was_never_built_needs_node(tooled_store, tmp_path, monkeypatch):
    [first] = build_all(tooled_store, CARD)
    monkeypatch.setenv("PATH", str(tmp_path))
    again, plain, new = build_all(tooled_store, CARD, "<p>Hi</p>", CARD.replace("$85", "$86"))
    assert (again.html, plain.html) == (first.html, "<p>Hi</p>")
    assert isinstance(new, FatalError)
    assert "Install Node.js" in str(new)


def test_damaged_tools_are_not_the_models_fault(installed, tmp_path):
    store = Store(tmp_path)
    shutil.copytree(installed, store.path(tools.KIND, installed.name), ignore=shutil.ignore_patterns("esbuild*"))
    [fault] = build_all(store, CARD)
    assert isinstance(fault, FatalError)
    assert f"Delete {store.path(tools.KIND, installed.name)}" in str(fault)
