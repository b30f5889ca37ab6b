"""A server that cannot deliver a tool call is asked for plain text."""

import pytest

from pytest_dcb.design import Design
from pytest_dcb.sources.prompt import AS_TEXT
from tests.generation.conftest import PAGE, THROWS, variant
from tests.llm.stand_in import Status, Stream
from tests.llm.streams import Answer
from tests.llm.test_providers import choice

OLLAMAS_ERROR = Stream(
    [choice(reasoning="Hm"), {**choice(role="", content=""), "model": "", "system_fingerprint": "fp_ollama"}]
)


def error(status, message):
    return Status(status, {"error": {"message": message}})


@pytest.mark.parametrize(
    ("provider", "failure", "is_free"),
    [
        ("compatible", error(400, '"auto" tool choice requires --enable-auto-tool-choice to be set'), True),
        ("compatible", error(500, "tools param requires --jinja flag"), True),
        ("ollama", error(400, "library/gemma3:latest does not support tools"), True),
        ("openrouter", error(404, "No endpoints found that support tool use."), True),
        ("ollama", error(500, "error parsing tool call: raw='{', err=unexpected end of JSON input"), True),
        ("ollama", OLLAMAS_ERROR, True),
        ("compatible", OLLAMAS_ERROR, False),
        ("gemini", Answer(stop="MALFORMED_FUNCTION_CALL"), False),
        ("gemini", Answer(stop="cut"), False),
    ],
)
def test_the_design_comes_as_text_and_is_continued(server, run, project, capfd, provider, failure, is_free):
    texts = iter([Answer(text=PAGE[:300], stop="cut"), Answer(text=PAGE[300:] + "</html>")])
    server.says(lambda request: failure if "tools" in request.body else next(texts))
    model = variant(project, source=f"{provider}:m", price=f"{{ input = 0, output = {int(provider != 'ollama')} }}")
    for _ in range(2):
        (design,) = run(model).designs
        assert (design.status, design.digest, len(server.requests)) == ("ok", Design(PAGE + "</html>").digest, 3)
    assert (design.cost.dollars in (0, 0.004)) is is_free
    assert AS_TEXT in server.requests[1].text
    assert not any("submit_design" in request.text for request in server.requests[1:])
    assert capfd.readouterr().err.count("asked for as plain text") == 1


def test_a_repair_falls_back_too_with_the_page_as_text(server, run):
    server.says(Answer(THROWS), Answer(stop="MALFORMED_FUNCTION_CALL"), Answer(text=PAGE))
    assert run("gemini:m").designs[0].digest == Design(PAGE).digest
    _, page, feedback = (turn["parts"][0]["text"] for turn in server.requests[2].body["contents"])
    assert (page, "missing is not defined" in feedback, feedback.endswith(AS_TEXT)) == (THROWS, True, True)


def test_text_that_is_malformed_too_ends_as_a_broken_design(server, run):
    server.says(Answer(stop="MALFORMED_FUNCTION_CALL"))
    assert (run("gemini:m").designs[0].status, len(server.requests)) == ("broken", 5)
