"""Gathering, failures, limits and the budget, through the client."""

import asyncio
import re
import shutil
from types import SimpleNamespace

import pytest

from pytest_dcb.engine.progress import Progress
from pytest_dcb.errors import FatalError, IncompleteError
from pytest_dcb.llm.batches.apis import APIS
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.endpoint import Endpoint, Parameters, Price
from pytest_dcb.llm.messages import Request, Usage
from pytest_dcb.llm.prices import dollars_for
from tests.batches import stand_in
from tests.batches.conftest import PROVIDERS, Asker
from tests.batches.stand_in import DROP, Batch
from tests.llm.stand_in import KEY, Status, Stream, busy
from tests.llm.streams import Answer

each_provider = pytest.mark.parametrize("provider", PROVIDERS)


def echo(request):
    return Answer(text=re.search(r"Question \d+", request.text)[0])


def all_echoed(replies):
    return [getattr(reply, "text", reply) for reply in replies] == [f"Question {n}" for n in range(len(replies))]


def error(code, message):
    return Status(code, {"error": {"message": message}})


@pytest.fixture(autouse=True)
def _echo(server):
    server.says(echo)


@each_provider
def test_more_jobs_than_slots_meet_in_one_batch_and_each_gets_its_own_answer(server, ask, provider):
    assert all_echoed(ask(provider, 40))
    assert (server.sizes(), server.requests, ask.leftovers()) == ([40], [], [])
    assert ask.client.spent.dollars == 40


def test_a_batch_is_split_at_the_size_limit(server, ask, monkeypatch):
    monkeypatch.setattr(APIS["gemini"], "max_bytes", 100_000)
    server.says(Answer(text="Seen."))
    assert {reply.text for reply in ask("gemini", 5, request=Request("Look.", images=[bytes(30_000)]))} == {"Seen."}
    assert sorted(server.sizes()) == [1, 2, 2]


def test_a_full_queue_at_openai_gives_smaller_batches(server, ask):
    server.queue_limit = 3
    assert all_echoed(ask("openai", 8))
    assert (len(server.lines), server.files) == (8, {})
    assert "Sending 2 requests at a time" in "".join(ask.said)


@each_provider
def test_a_passing_error_goes_in_the_next_batch_and_a_lasting_one_fails_alone(server, ask, provider):
    server.says(echo, error(500, "Oops"), error(400, f"Bad {KEY}"), error(500, "Down"), echo, error(500, "Down"))
    good, retried, rejected, hopeless = ask(provider, 4)
    assert (good.text, retried.text, server.sizes()) == ("Question 0", "Question 1", [4, 2, 1])
    assert (type(rejected), type(hopeless)) == (IncompleteError, IncompleteError)
    assert "Bad [hidden]" in str(rejected)
    assert "Down (tried in 3 batches)" in str(hopeless)
    assert ask.leftovers() == []


@each_provider
@pytest.mark.parametrize("ending", ["expired", "cancelled"])
def test_what_an_ended_batch_did_not_answer_waits_for_the_next_run(server, ask, provider, ending):
    server.says(echo, ending, echo)
    first, second = ask(provider, 2)
    assert f"{ending} before this request was answered. Run again" in str(second)
    # Gemini delivers nothing of such a batch.
    assert isinstance(first, IncompleteError) == (provider == "gemini")
    assert all_echoed(ask(provider, 2))
    assert server.sizes() == [2, 2 if provider == "gemini" else 1]


def test_a_refusal_sent_as_an_error_is_an_answer(server, ask):
    server.says(Status(400, {"error": {"code": "invalid_prompt", "message": f"No {KEY}"}}))
    (reply,) = ask("openai")
    assert (reply.stop, reply.detail, server.sizes()) == ("refused", "HTTP 400: No [hidden]", [1])


@pytest.mark.parametrize(("provider", "pause"), [("anthropic", "pause_turn"), ("gemini", "CONTINUATION")])
def test_a_paused_answer_is_resumed_in_the_next_batch(server, ask, provider, pause):
    server.says(Answer(text="One ", stop=pause), Answer(text="two"))
    (reply,) = ask(provider)
    assert (reply.text, reply.cost.dollars, ask.client.spent.dollars) == ("One two", 2, 2)
    assert (server.sizes(), ask.leftovers()) == ([1, 1], [])


@each_provider
@pytest.mark.parametrize("stage", ["create", "created"])
@pytest.mark.parametrize("fault", [DROP, error(500, "Oops"), Status(200, "<html>")], ids=["drop", "500", "html"])
def test_a_create_call_with_no_clear_answer_is_repeated_only_if_no_batch_came_of_it(
    server, ask, provider, stage, fault
):
    server.once(stage, fault)
    assert all_echoed(ask(provider, 2))
    assert server.sizes() == [2]


def test_anthropic_tells_its_lost_batch_from_another_of_the_same_size(server, ask):
    def lose_it(_):
        server.batches.append(Batch("anthropic", {f"other-{n}": server.lines[1 - n] for n in range(2)}))
        return DROP

    server.hooks["created"] = lose_it
    assert all_echoed(ask("anthropic", 2))
    assert server.sizes() == [2, 2]


@each_provider
def test_a_lost_batch_is_not_submitted_again_while_the_list_cannot_be_read(server, ask, provider):
    server.hooks = {"created": lambda _: DROP, "list": lambda _: error(403, "Not allowed")}
    for _ in range(2):
        assert "cannot be collected: HTTP 403" in str(ask(provider)[0])
    server.hooks = {}
    assert all_echoed(ask(provider))
    assert server.sizes() == [1]


@each_provider
def test_passing_faults_at_every_call_cost_nothing(server, ask, provider):
    for stage in ("upload", "create", "poll", "download"):
        server.once(stage, busy(429), busy())
    server.once("downloading", DROP)
    server.once("delete", busy())
    assert all_echoed(ask(provider, 4))
    assert (server.sizes(), ask.leftovers()) == ([4], [])


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_results_that_are_cut_short_keep_the_batch_open(server, ask, provider, monkeypatch):
    monkeypatch.setattr("pytest_dcb.llm.batches.batch._POLL_RETRIES", 1)
    with monkeypatch.context() as patch:
        whole = stand_in._jsonl
        patch.setattr(stand_in, "_jsonl", lambda lines: whole(lines)[:-20])
        assert "cut short, with 2 of 3" in str(ask(provider, 3)[0])
    assert all_echoed(ask(provider, 3))
    assert server.sizes() == [3]


def test_geminis_results_without_their_keys_are_matched_by_order(ask, monkeypatch):
    keyed = stand_in._gemini_line
    monkeypatch.setattr(stand_in, "_gemini_line", lambda *line: {"response": keyed(*line)["response"]})
    assert all_echoed(ask("gemini", 3))


def test_a_batch_that_is_gone_is_paid_again_only_when_the_user_says_so(server, ask):
    server.hooks["poll"] = lambda _: error(404, "No such batch")
    ask("openai")
    (fault,) = ask("openai", batch=False)
    assert (server.sizes(), server.requests) == ([1], [])
    shutil.rmtree(str(fault).partition("pay again, delete ")[2])
    assert all_echoed(ask("openai", batch=False))


@each_provider
@pytest.mark.parametrize(
    ("code", "remedy"), [(404, "without --dcb-batch"), (405, "without --dcb-batch"), (401, "_KEY")]
)
def test_a_server_without_batches_or_a_bad_key_stops_the_run(server, ask, provider, code, remedy):
    server.hooks["create"] = lambda _: error(code, f"No, {KEY}")
    (fault,) = ask(provider)
    assert isinstance(fault, FatalError)
    assert remedy in str(fault)
    assert KEY not in str(fault)
    assert (ask.leftovers(), server.files) == ([], {})


@each_provider
@pytest.mark.parametrize("batch", [True, False])
def test_two_runs_at_once_pay_once(server, ask, provider, batch):
    other = Asker(ask.store)

    async def both():
        return await asyncio.gather(ask.ask(provider, 6), other.ask(provider, 8, batch=batch))

    assert all(map(all_echoed, asyncio.run(both())))
    assert len(server.lines) + len(server.requests) == 8


def test_a_second_run_waits_for_the_firsts_batch_and_takes_over_when_that_run_stops(server, ask):
    other, server.running = Asker(ask.store), True

    async def until(condition):
        async with asyncio.timeout(30):
            while not condition():
                await asyncio.sleep(0.005)

    async def both():
        first = asyncio.ensure_future(ask.ask("openai", 3))
        await until(lambda: ask.said)
        second = asyncio.ensure_future(other.ask("openai", 3, batch=False))
        await until(lambda: other.said)
        assert other.client.batcher.progress() == "waiting for 1 batch with 0 of 3 requests answered"
        ask.client.halt("A bad key elsewhere")
        assert {type(fault) for fault in await first} == {FatalError}
        server.running = False
        return await second

    assert all_echoed(asyncio.run(both()))
    assert (server.sizes(), server.requests) == ([3], [])
    assert "which another run submitted" in other.said[0]
    assert "Left running" in ask.said[-1]


@each_provider
def test_the_budget_holds_every_batch_at_its_worst_and_says_why_there_are_several(server, ask, provider):
    # Each request reserves $3 and costs $1.
    replies = ask(provider, 10, budget=10, parameters=Parameters(max_output_tokens=6000))
    assert server.sizes() == [3, 2, 1, 1, 1]
    assert all_echoed(replies[:8])
    assert "no room for a request that could cost $3.00" in str(replies[9])
    assert ask.client.budget.spent == 8
    assert re.search(r"room for 3 of 10 requests.*add \$21.00 to the budget", ask.said[0])


def test_collecting_takes_nothing_from_the_budget(server, ask):
    server.once("poll", error(404, "Not yet"))
    ask("openai", 2)
    assert all_echoed(ask("openai", 2, budget=0))


@pytest.mark.parametrize(("provider", "model"), [("openai", "gpt-5"), ("gemini", "gemini-2.5-pro")])
@pytest.mark.parametrize(("served", "share"), [("flex", 0.5), ("default", 1)])
def test_flex_is_priced_by_the_tier_that_served_it(server, provider, model, served, share):
    def on_tier(request):
        events = request.events(Answer(text="Hello"))
        if provider == "openai":
            events[-1]["response"]["service_tier"] = served
        else:
            events[-1]["usageMetadata"]["serviceTier"] = served
        return Stream(events)

    async def dollars(price=None):
        async with Client() as client:
            flex = Endpoint(provider, model, Parameters(extra={"service_tier": "flex"}), price=price)
            return (await client.ask(flex, Request("Hi"))).cost.dollars

    server.says(on_tier)
    listed = dollars_for(Endpoint(provider, model, Parameters()), Usage(1000, 2000, 100))
    assert asyncio.run(dollars()) == pytest.approx(listed * share)
    assert asyncio.run(dollars(Price(0, 1000))) == 2


def test_after_a_fatal_error_nothing_is_submitted_and_the_budget_is_free_again(server, ask):
    async def halted():
        asking = asyncio.ensure_future(ask.ask("openai", 2, budget=100))
        await asyncio.sleep(0)
        async with ask.client.batcher.jobs.working():
            await asyncio.sleep(0.02)
            ask.client.halt("A bad key elsewhere")
        await asyncio.wait_for(ask.client.budget.reserve(100), 30)
        return await asking

    assert {type(fault) for fault in asyncio.run(halted())} == {FatalError}
    assert server.calls == []


def test_progress_forecasts_nothing_of_a_batch_and_comes_ever_more_rarely(monkeypatch, capfd):
    now = 0
    monkeypatch.setattr("pytest_dcb.engine.progress.time", SimpleNamespace(monotonic=lambda: now))
    progress = Progress(10, "designs")
    progress.done = 5
    while (now := now + 1) < 3600:
        progress.show_if_due("$1.00 spent", waiting_for="waiting for 1 batch")
    lines = capfd.readouterr().err.strip().split("\n\n")
    assert lines[0] == "dcb: 5/10 designs, $1.00 spent, waiting for 1 batch, 4 s so far"
    assert 12 < len(lines) < 30
