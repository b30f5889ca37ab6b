"""From a model's replies to a design."""

import json
import re
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_dcb.design import Design
from pytest_dcb.llm.messages import Reply
from pytest_dcb.sources.replies import parse_reply
from tests.generation.conftest import PAGE, THROWS, variant
from tests.llm.stand_in import Status
from tests.llm.streams import Answer
from tests.llm.test_providers import WIRES

DOCUMENT = "<!doctype html><html><body><h1>A heading that is long enough to repeat</h1><p>The rest.</p></body></html>"


@pytest.mark.parametrize("provider", WIRES)
def test_a_cut_document_is_continued_and_one_that_throws_is_repaired(server, run, provider):
    server.says(Answer(THROWS[:300], stop="cut"), Answer(THROWS[300:]), Answer(PAGE))
    (design,) = run(f"{provider}:made-up").designs
    assert (design.status, design.digest, design.cost.output_tokens) == ("ok", Design(PAGE).digest, 6000)
    assert "Brief t0a." in server.requests[0].text
    assert "cut off" in server.requests[1].text
    assert "missing is not defined" in server.requests[2].text


def test_a_blocked_asset_is_sent_back(server, run):
    server.says(
        Answer(PAGE + '<img src="https://pictures.invalid/a.png">'), Answer(text=f"Here:\n```html\n{PAGE}\n```")
    )
    assert run("openai:made-up").designs[0].digest == Design(PAGE).digest
    assert "https://pictures.invalid/a.png" in server.requests[1].body["input"][-1]["output"]


@pytest.mark.parametrize(
    ("script", "requests", "outcome"),
    [
        ([Answer(THROWS)], 4, Design(THROWS).digest),
        ([Answer(THROWS), Answer(text="No.", stop="refused")], 2, Design(THROWS).digest),
        ([Answer(arguments='{"html": "<p>'), Answer(PAGE)], 2, Design(PAGE).digest),
        ([Answer(stop="cut"), Answer(PAGE)], 2, Design(PAGE).digest),
        ([Answer(PAGE, stop="cut")], 5, "still cut off"),
        ([Answer(PAGE[:400], stop="cut"), Answer(text="Sorry, that is all.")], 2, "did not finish it"),
        ([Answer(arguments='{"page": 1}')], 4, "cannot be read"),
        ([Answer(text="I will not.", stop="refused")], 1, "refused: I will not."),
        ([Answer(text="Which colour?")], 1, "no HTML: Which colour?"),
    ],
)
def test_how_the_rounds_end_and_that_the_end_is_paid_for_once(server, run, script, requests, outcome):
    server.says(*script)
    for _ in range(2):
        (design,) = run("anthropic:made-up").designs
        assert (design.status, design.digest) == ("ok", outcome) or (
            design.status == "broken" and outcome in design.reason
        )
        assert len(server.requests) == requests


def test_an_answer_of_no_tokens_is_an_outage_unless_it_declines_a_repair(server, run):
    server.says(Answer(tokens=(1000, 0)))
    assert run("openrouter:made-up").designs[0].status == "error"
    server.says(Answer(THROWS), Answer(tokens=(1000, 0)))
    assert run("openrouter:made-up").designs[0].digest == Design(THROWS).digest


def test_an_outage_between_rounds_loses_none_of_them(server, run):
    server.says(Answer(THROWS[:300], stop="cut"), Answer(THROWS[300:]), Status(400), Answer(PAGE))
    assert run("openai:made-up").designs[0].status == "error"
    assert run("openai:made-up").designs[0].digest == Design(PAGE).digest
    assert [request.body for request in server.requests[3:]] == [server.requests[2].body]


@given(st.text(max_size=30), st.booleans(), st.data())
def test_a_call_cut_anywhere_gives_the_start_of_its_document(words, escaped, data):
    html = f"<p>{words}😀</p>"
    whole = json.dumps({"html": html}, ensure_ascii=escaped)
    at = data.draw(st.integers(0, len(whole)))
    draft = parse_reply(Reply("cut", arguments=whole[:at]))
    assert draft.state == "cut"
    assert html.startswith(draft.text)
    assert draft.text == html or at < len(whole) - 2


@pytest.mark.parametrize(
    "rest",
    [
        DOCUMENT[70:],
        DOCUMENT[30:],
        DOCUMENT,
        f"Going on:\n```html\n{DOCUMENT[70:]}\n```",
        f"{DOCUMENT[70:]}\n```\nDone.",
    ],
)
def test_a_continuation_in_prose_may_repeat_restart_or_be_fenced(rest):
    assert parse_reply(Reply("done", rest), f"Sure:\n```html\n{DOCUMENT[:70]}").text == DOCUMENT


QUOTED = '<!doctype html>\n<html lang="en"><body><h1 class="title">Café</h1>\n<p>The rest.</p></body></html>'
CALLS_AS_TEXT = [
    '<tool_call>\n{"name": "submit_design", "arguments": ARGUMENTS}\n</tool_call>',
    '{"name": "submit_design", "parameters": ARGUMENTS}',
    "Here it is:\n```\nsubmit_design(ARGUMENTS)\n```",
    "```json\nARGUMENTS\n```",
    "ARGUMENTS",
]


@pytest.mark.parametrize("form", CALLS_AS_TEXT)
def test_a_call_that_the_server_left_as_text_is_read_as_a_call(form):
    def call(html):
        return form.replace("ARGUMENTS", json.dumps({"html": html}))

    assert parse_reply(Reply("done", call(QUOTED))).text == QUOTED
    start = parse_reply(Reply("cut", call(QUOTED).partition("<p>")[0])).text
    assert parse_reply(Reply("done", call(QUOTED[len(start) :])), start).text == QUOTED
    assert parse_reply(Reply("done", call(QUOTED).replace('\\"', '"'))).state == "malformed"


def test_a_page_that_quotes_a_call_is_a_page():
    page = QUOTED.replace("<p>", """<script>submit_design({"html": "<b>Hi</b>"})</script><p>""")
    assert parse_reply(Reply("done", f"For submit_design:\n```html\n{page}\n```")).text == page
    start, rest = page.split("Café")
    assert parse_reply(Reply("done", f"Café{rest}"), start).text == page


@pytest.mark.parametrize("opening", ["<think>\n", ""], ids=["opened by the model", "opened by its template"])
def test_thinking_is_no_part_of_the_page(opening):
    assert (
        parse_reply(Reply("done", f"{opening}I begin with <!doctype html>, then...\n</think>\n\n{QUOTED}")).text
        == QUOTED
    )


def test_a_page_about_thinking_is_whole():
    page = QUOTED.replace("<p>", "<pre><think>\n</think>\n</pre><p>")
    assert (
        parse_reply(Reply("done", page)).text == parse_reply(Reply("done", f"Here:\n```html\n{page}\n```")).text == page
    )


def test_samples_are_independent_requests(server, run):
    server.says(Answer(PAGE))
    run("openai:made-up", samples=2)
    assert len(run("openai:made-up", samples=3).designs) == len(server.requests) == 3
    assert server.requests[0].body == server.requests[2].body


def test_a_variant_can_show_the_model_its_first_design(server, run, project):
    server.says(Answer(text=PAGE))
    assert run(variant(project, source="compatible:m", show_first=True, tool=False), briefs=2).complete
    first, second = (request.body["messages"][0]["content"] for request in server.requests)
    assert ("t0a" in first, PAGE in first, "t0b" in second, PAGE in second) == (True, False, True, True)
    assert "submit_design" not in server.requests[0].text


def test_progress_shows_designs_done_spend_and_time_left(server, run, project, monkeypatch):
    lines, shown = [], threading.Event()

    def say(_, line):
        lines.append(line)
        if "1/2" in line:
            shown.set()

    monkeypatch.setattr("pytest_dcb.engine.progress._FIRST_AFTER_SECONDS", 0)
    monkeypatch.setattr("pytest_dcb.engine.progress._EVERY_SECONDS", 0)
    monkeypatch.setattr("pytest_dcb.engine.progress.Progress.say", say)
    server.says(Answer(PAGE), lambda _: (shown.wait(30), Answer(PAGE))[1])
    run(variant(project, source="openai:m", price="{ input = 0, output = 100 }"), briefs=2)
    assert any(line.startswith("1/2 designs, $0.20 spent, about ") for line in lines)


def test_progress_names_a_silent_provider_in_place_of_the_time_left(server, run, monkeypatch):
    lines, shown = [], threading.Event()

    def say(_, line):
        if "1/2" in line and "sent nothing" in line:
            lines.append(line)
            shown.set()

    monkeypatch.setattr("pytest_dcb.engine.progress._FIRST_AFTER_SECONDS", 0)
    monkeypatch.setattr("pytest_dcb.engine.progress._EVERY_SECONDS", 0)
    monkeypatch.setattr("pytest_dcb.llm.activity._NOTICEABLE_SILENCE_SECONDS", 0)
    monkeypatch.setattr("pytest_dcb.engine.progress.Progress.say", say)
    server.says(Answer(PAGE), lambda _: (shown.wait(30), Answer(PAGE))[1])
    run("openai:m", briefs=2)
    assert re.search(r"openai:m has sent nothing for \d+ s \(the limit is 10 min\)$", lines[0])
