"""Designs as people save them, and a store that has been through something."""

import os
import shutil

import pytest

from pytest_dcb.browser.executable import find_chromium
from pytest_dcb.run import load_run
from tests.project import criterion, design

PAGE = design().replace("Fernhollow", "Café Müller – £85")
SAVED = {
    "clean.html": PAGE.replace("<style>", "<meta charset=utf-8><style>").encode(),
    "no-charset.html": PAGE.encode(),
    "bom.html": PAGE.encode("utf-8-sig"),
    "utf16.html": PAGE.encode("utf-16"),
    "crlf.html": PAGE.replace("\n", "\r\n").encode(),
    "legacy.html": PAGE.replace("<style>", "<meta charset=windows-1252><style>").encode("cp1252"),
    "upper.HTML": PAGE.encode(),
    "fenced.html": f"Here it is:\r\n\r\n```html\r\n{PAGE}\r\n```\r\nEnjoy!".encode(),
    "folder/index.html": PAGE.encode(),
}


def test_every_way_of_saving_gives_the_clean_result(project):
    for name, content in SAVED.items():
        brief = name.split(".")[0].split("/")[0]
        project.write(f"my suite/briefs/{brief}.toml", f'archetype = "any word"\n[briefs.{brief}]\nprompt = "A page."')
        project.write(
            f"my suite/criteria/{brief}.toml",
            criterion("C1", "Named.", "content", "major", '{ shows = "Café Müller – £85" }'),
        )
        project.write(f"dé signs/{name}", "").write_bytes(content)
    result = project.run("--dcb-model=dir:dé signs", "--dcb-suite=my suite", "--dcb-save=run.dcb")
    result.assert_outcomes(passed=2 * len(SAVED))
    first, *others = (design.signature for design in load_run(project.path / "run.dcb").designs)
    assert others == [first] * (len(SAVED) - 1)


def test_a_damaged_store_gives_the_same_scores_and_can_be_pruned(project):
    arguments = project.suite().model("m"), "--dcb-store=cache"
    clean = project.run(*arguments).json
    for path in project.path.glob("cache/*/*"):
        content = path.read_bytes()
        path.write_bytes(content[: len(content) // 2] + b"x" + content[len(content) // 2 + 1 :])
    assert project.run(*arguments).json == clean

    paid = project.write("cache/designs/paid", "a paid design")
    assert "captures" in project.command("store", "--store=cache").stdout
    assert "Pruned 0 entries" in project.command("store", "prune", "--older-than=1", "--store=cache").stdout
    assert "captures" not in project.command("store", "prune", "--store=cache").stdout
    assert paid.exists()
    assert project.command("store", "prune", "--store=.").returncode == 2


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_a_store_that_cannot_be_written_stops_the_run_with_one_message(project, workers):
    arguments = project.suite(2).model("m"), "--dcb-store=cache", "--dcb-min=critical=0", workers
    project.run(*arguments, "-k", "t0a")
    shutil.rmtree(project.path / "cache/captures")
    project.write("cache/captures", "not a folder")
    result = project.run(*arguments)
    assert result.ret != 0
    assert result.parseoutcomes().get("errors", 0) <= 2
    assert "cannot write to the store" in result.json["gaps"][0]


def test_a_cached_run_starts_no_browser(project):
    browser = project.write("browser.sh", f'#!/bin/sh\necho >> starts\nexec {find_chromium()} "$@"\n')
    browser.chmod(0o755)
    arguments = project.suite().model("m"), f"--dcb-browser={browser}", "--dcb-store=cache"
    cold = project.run(*arguments).json
    (project.path / "starts").unlink()
    assert project.run(*arguments).json == cold
    assert not (project.path / "starts").exists()


def test_an_output_never_replaces_what_is_not_a_regular_file(project):
    os.mkfifo(project.path / "pipe")
    result = project.run(project.suite().model("m"), "--dcb-markdown=pipe")
    assert (result.ret, (project.path / "pipe").is_fifo()) == (pytest.ExitCode.USAGE_ERROR, True)
