"""Prices, the budget, the limit on requests in flight, and one structured answer."""

import asyncio
import threading
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import Struct

from pytest_dcb.errors import FatalError, IncompleteError
from pytest_dcb.llm.budget import Budget
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.endpoint import Endpoint, Parameters, Price
from pytest_dcb.llm.labs import lab_of
from pytest_dcb.llm.messages import Request
from pytest_dcb.llm.structured import ask_through
from tests.llm.stand_in import Status, Stream, busy
from tests.llm.streams import Answer


def many(client, count, **settings):
    """A request reserves $1, and costs $0.20."""
    endpoint = Endpoint("compatible", "m", Parameters(max_output_tokens=10_000), price=Price(0, 100), **settings)

    async def send():
        async with client:
            return await asyncio.gather(
                *(client.ask(endpoint, Request("?")) for _ in range(count)), return_exceptions=True
            )

    return [type(outcome).__name__ for outcome in asyncio.run(send())]


@pytest.mark.parametrize(
    ("provider", "model", "dollars"),
    [
        ("anthropic", "claude-opus-4-5", pytest.approx((900 * 5 + 100 * 0.5 + 2000 * 25) / 1e6)),
        ("anthropic", "made-up", None),
        ("compatible", "gpt-4o", None),
        ("ollama", "qwen3:8b", 0),
        ("ollama", "qwen3:480b-cloud", None),
    ],
)
def test_an_unknown_price_is_never_zero(server, ask, provider, model, dollars):
    server.says(Answer(text="x"))
    assert ask(provider, model=model).cost.dollars == dollars


@given(st.integers(0, 30), st.lists(st.tuples(st.integers(0, 10), st.integers(0, 10), st.integers(0, 4)), max_size=20))
def test_a_budget_is_never_passed_and_refuses_only_what_cannot_fit(limit, requests):
    budget = Budget(limit)

    async def request(most, cost, turns):
        try:
            await budget.reserve(most)
        except IncompleteError:
            return budget.spent + most > limit
        for _ in range(turns):
            await asyncio.sleep(0)
        budget.settle(most, min(most, cost))
        return budget.spent <= limit

    async def all_of_them():
        return await asyncio.wait_for(asyncio.gather(*(request(*each) for each in requests)), 30)

    assert all(asyncio.run(all_of_them()))


def test_a_reservation_waits_for_those_in_flight(server):
    server.says(Answer(text="x"))
    assert many(Client(budget=1.7), 6) == ["Reply"] * 4 + ["IncompleteError"] * 2
    assert (server.peak, len(server.requests)) == (1, 4)


def test_a_broken_stream_counts_at_the_most_and_a_refused_request_at_nothing(server):
    server.says(busy(), busy(429), Stream([], drop=True))
    assert many(Client(budget=2.5), 1) == ["IncompleteError"]
    assert len(server.requests) == 4


@pytest.mark.parametrize("status", [504, 524])
def test_a_gateway_that_stops_waiting_counts_at_the_most(server, status):
    server.says(busy(status))
    assert many(Client(budget=2.5), 1) == ["IncompleteError"]
    assert len(server.requests) == 2


def test_requests_in_flight_reach_the_limit_and_stay_under_it(server):
    together = threading.Barrier(3, timeout=30)
    server.says(lambda _: (together.wait(), Answer(text="x"))[1])
    assert many(Client(concurrency=3), 9) == ["Reply"] * 9
    assert server.peak == 3


@pytest.mark.parametrize(
    ("reply", "requests", "last"),
    [
        (Status(401), 1, FatalError),
        (Status(400), 3, FatalError),
        (busy(), 3, IncompleteError),
        (Status(200, "<h1>Welcome</h1>", {"content-type": "text/html"}), 3, IncompleteError),
    ],
)
def test_an_endpoint_that_accepts_nothing_is_not_asked_for_ever(server, reply, requests, last):
    server.says(reply)
    assert many(Client(concurrency=1), 20, retries=0)[-1] == last.__name__
    assert len(server.requests) == requests


def test_an_endpoint_that_has_answered_is_not_given_up(server):
    server.says(Answer(text="x"), *[Status(400), busy()] * 3, Answer(text="x"))
    assert many(Client(concurrency=1), 8, retries=0) == ["Reply", *["IncompleteError"] * 6, "Reply"]


class Item(Struct):
    kind: Literal["a", "b"]
    note: str | None = None


class Items(Struct):
    items: list[Item]


def ask_for(endpoint, shape, prompt):
    async def ask():
        async with Client() as client:
            return await ask_through(client, endpoint, shape, prompt), client.spent

    return asyncio.run(ask())


def test_one_structured_answer(server):
    server.says(Answer(text='{"items": [{"kind": "c"}]}'), Answer(text='So:\n```json\n{"items": [{"kind": "a"}]}\n```'))
    answer, cost = ask_for(Endpoint("anthropic", "m", Parameters()), Items, "List them.")
    assert (answer, cost.output_tokens) == (Items([Item("a")]), 4000)
    item = server.requests[0].body["output_config"]["format"]["schema"]["properties"]["items"]["items"]
    assert (item["required"], item["additionalProperties"]) == (["kind", "note"], False)
    server.says(Answer(text='None, I think.\n</think>\n{"items": []}'))
    assert ask_for(Endpoint("anthropic", "m", Parameters()), Items, "List them.")[0] == Items([])
    server.says(Answer(text='{"items": []}', stop="cut"))
    with pytest.raises(IncompleteError, match="3 times, and its answer was cut off"):
        ask_for(Endpoint("anthropic", "m", Parameters()), Items, "List them.")


@pytest.mark.parametrize(
    ("source", "lab"),
    [
        ("anthropic:made-up", "anthropic"),
        ("gemini:made-up", "google"),
        ("openai:o3", "openai"),
        ("openai:deepseek-chat", "deepseek"),
        ("openrouter:Anthropic/claude-x", "anthropic"),
        ("openrouter:meta-llama/llama-4:free", "meta"),
        ("openrouter:newlab/model", "newlab"),
        ("ollama:qwen3:8b", "alibaba"),
        ("compatible:us.anthropic.claude-x", "anthropic"),
        ("compatible:olmo-2", ""),
    ],
)
def test_labs(source, lab):
    assert lab_of(*source.split(":", 1)) == lab
