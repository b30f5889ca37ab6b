import os
import re

import pytest

from pytest_dcb.browser.executable import find_chromium
from pytest_dcb.cli import main
from tests.generation.conftest import variant
from tests.llm.conftest import server  # noqa: F401
from tests.llm.stand_in import KEY, Status
from tests.llm.streams import Answer


@pytest.fixture
def doctor(project, capsys):
    """Gives the exit status, each subject's status, and all that was printed."""

    def run(*arguments):
        status, text = main(["doctor", *arguments]), "".join(capsys.readouterr())
        assert KEY[:11] not in text
        return status, {subject: mark for mark, subject in re.findall(r"^(ok|note|FAIL) +(\w+)", text, re.M)}, text

    return run


def test_a_sound_machine_and_model_pass_for_one_tiny_request(server, doctor, project):  # noqa: F811
    server.says(Answer("<p>OK</p>", tokens=(600, 20)))
    status, marks, text = doctor(variant(project, source="openai:m", price="{ input = 5, output = 25 }"))
    assert status == 0, text
    assert list(marks) == ["browser", "sandbox", "fonts", "node", "store", "keys", "price", "request"]
    assert re.search(r"at most \$0\.0114\n.*600 tokens in and 20 out, for \$0\.0035", text)
    assert "OPENAI_API_KEY" in text
    assert [request.body["max_output_tokens"] for request in server.requests] == [256]


def test_every_failure_is_listed_with_its_remedy(server, doctor, project, monkeypatch):  # noqa: F811
    server.says(Status(401, f"{KEY} is wrong"))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("OPENROUTER_API_KEY", f"“{KEY}”")
    status, marks, text = doctor("anthropic:m", "--browser=/none", f"--store={project.write('a-file', '')}")
    assert (status, marks["node"]) == (1, "note")
    assert re.findall(r"^FAIL +(\w+)", text, re.M) == ["browser", "store", "keys", "request"]
    remedies = [
        "pytest-dcb install-browser",
        "install Node.js",
        "another store",
        "Copy it again",
        "Check ANTHROPIC_API",
    ]
    assert [remedy for remedy in remedies if remedy not in text] == []


def test_nothing_is_sent_without_a_source_a_key_or_a_hosted_model(server, doctor, monkeypatch):  # noqa: F811
    monkeypatch.delenv("OPENAI_API_KEY")
    assert doctor("--browser=/none")[1]["request"] == "note"
    assert "needs a key. Set OPENAI_API_KEY" in doctor("openai:m", "--browser=/none")[2]
    assert (doctor("dir:out")[0], server.requests) == (2, [])


@pytest.fixture
def denied_sandbox(project, monkeypatch):
    """A browser that starts only without its sandbox, for a user who is not root."""
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    real = f'exec "{find_chromium()}" "$@"'
    path = project.write("chromium", f'#!/bin/sh\ncase "$*" in *--no-sandbox*|--version) {real};; esac\nexit 1\n')
    path.chmod(0o755)
    return str(path)


def test_a_denied_sandbox_and_missing_fonts_are_found(doctor, project, monkeypatch, denied_sandbox, caplog):
    monkeypatch.setenv("FONTCONFIG_FILE", str(project.write("fonts.conf", "<fontconfig></fontconfig>")))
    status, marks, text = doctor(f"--browser={denied_sandbox}", "--store=cache")
    assert (status, marks["sandbox"], marks["fonts"]) == (1, "note", "FAIL"), text
    assert ("apparmor" in text, "fonts-liberation" in text) == (True, True)
    assert "pages run without Chromium's sandbox" in caplog.text
