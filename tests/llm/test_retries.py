"""Rate limits, silence and answers without end."""

import asyncio
import gzip
import itertools
import socket
import threading
import time

import pytest

from pytest_dcb.errors import IncompleteError
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.endpoint import Endpoint, Parameters
from pytest_dcb.llm.messages import Request
from tests.llm.stand_in import Status, Stream
from tests.llm.streams import Answer
from tests.llm.test_providers import choice


@pytest.fixture
def waits(monkeypatch):
    """The waits between tries, at their real length. None is waited for."""
    noted = []

    async def note(seconds):
        noted.append(seconds)

    monkeypatch.setattr("pytest_dcb.llm.retries._FIRST_WAIT_SECONDS", 0.5)
    monkeypatch.setattr("asyncio.sleep", note)
    return noted


@pytest.fixture
def released():
    """A reply that waits for this is silent until the test ends."""
    yield (event := threading.Event())
    event.set()


def ask_all(endpoint, prompts, concurrency=16):
    """The text or the error of each."""

    async def send():
        async with Client(concurrency) as client:
            return await asyncio.gather(*(client.ask(endpoint, Request(p)) for p in prompts), return_exceptions=True)

    return [outcome if isinstance(outcome, Exception) else outcome.text for outcome in asyncio.run(send())]


@pytest.mark.parametrize(
    ("status", "headers"), [(429, {"retry-after": "1"}), (429, {"retry-after-ms": "20"}), (529, {"retry-after": "1"})]
)
def test_a_short_retry_after_does_not_use_up_the_tries_within_a_minute(server, ask, waits, status, headers):
    server.says(lambda _: Answer(text="At last.") if sum(waits) > 60 else Status(status, "Slow down", headers))
    assert ask("openai").text == "At last."


def test_a_rate_limit_costs_no_try_while_other_requests_get_through(server):
    server.says(Answer(text="1"), *[Status(429)] * 6, Answer(text="2"))
    assert ask_all(Endpoint("openai", "m", Parameters(), retries=2), ["first", "second"], concurrency=1) == ["1", "2"]


def test_a_limit_that_the_cap_alone_exceeds_is_explained_and_not_asked_for_ever(server, caplog):
    azure = {"error": {"code": "429", "message": "Requests have exceeded token rate limit of your current tier."}}
    server.says(Status(429, azure))
    errors = ask_all(Endpoint("openai", "m", Parameters(), retries=3), ["x"] * 40, concurrency=1)
    assert all("count the whole output cap" in str(error) and "`max_output_tokens`" in str(error) for error in errors)
    assert len(server.requests) < 40 * 4
    assert "openai:m is at its rate limit, so requests wait. Azure" in caplog.text


def test_a_request_too_large_for_the_rate_limit_is_not_retried(server, ask):
    message = "Request too large for m on tokens per min (TPM): Limit 30000, Requested 64000."
    server.says(Status(429, {"error": {"code": "rate_limit_exceeded", "message": message}}))
    with pytest.raises(IncompleteError, match="`max_output_tokens`"):
        ask("openai")
    assert len(server.requests) == 1


@pytest.mark.parametrize("after_headers", [False, True])
def test_a_silent_provider_is_waited_for_once(server, released, after_headers):
    def silence():
        yield from [] if released.wait(30) else [b":\n\n"]

    server.says(lambda _: Stream(silence()) if after_headers else released.wait(30) and Status(500))
    errors = ask_all(Endpoint("openai", "m", Parameters(), idle_timeout=0.5), ["x"] * 12, concurrency=4)
    assert all(isinstance(error, IncompleteError) and "sent nothing for 0.5 s" in str(error) for error in errors)
    assert "`idle_timeout`" in str(errors[-1])
    assert len(server.requests) <= 4


@pytest.mark.parametrize(("provider", "tries"), [("openrouter", 2), ("compatible", 1)])
def test_one_silent_request_among_busy_ones_is_sent_again_unless_it_may_be_queued(server, provider, tries):
    over = threading.Event()

    def busy_for_a_while():
        for _ in range(125):
            time.sleep(0.02)
            yield b": working\n\n"
        over.set()
        yield choice("stop", content="busy")

    def reply(request):
        if "busy" in request.text:
            return Stream(busy_for_a_while())
        if sum("quiet" in earlier.text for earlier in server.requests) == 1:
            over.wait(30)
        return Answer(text="quiet")

    server.says(reply)
    assert ask_all(Endpoint(provider, "m", Parameters(), idle_timeout=1.5), ["busy", "quiet"]) == ["busy", "quiet"]
    assert len(server.requests) == 1 + tries


def test_silence_is_allowed_for_longer_where_it_is_normal():
    def minutes(provider, timeout=3600, **extra):
        return Endpoint(provider, "m", Parameters(extra=extra), timeout=timeout).idle_seconds / 60

    assert [minutes(name) for name in ("openai", "anthropic", "gemini", "ollama")] == [10, 10, 25, 25]
    assert (minutes("openai", service_tier="flex"), minutes("ollama", timeout=7200)) == (25, 120)


@pytest.mark.parametrize("on_macos", [False, True])
def test_tcp_keep_alive_is_on_before_the_first_header(server, ask, monkeypatch, on_macos):
    idle = getattr(socket, "TCP_KEEPIDLE", None) or socket.TCP_KEEPALIVE
    if on_macos:
        monkeypatch.delattr(socket, "TCP_KEEPIDLE", raising=False)
        monkeypatch.setattr(socket, "TCP_KEEPALIVE", idle, raising=False)
    options, set_option = [], socket.socket.setsockopt
    monkeypatch.setattr(socket.socket, "setsockopt", lambda own, *how: options.append(how) or set_option(own, *how))
    wanted = {(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1), (socket.IPPROTO_TCP, idle, 60)}
    server.says(lambda _: Answer(text=str(wanted <= set(options))))
    assert ask("gemini").text == "True"


@pytest.mark.parametrize(
    "reply",
    [
        Stream(itertools.repeat(b"x" * 65_536)),
        Stream(itertools.repeat(b": comment\n" * 6000)),
        Status(200, "x" * 400_000),
        Status(500, "x" * 400_000),
        Status(200, gzip.compress(b"x" * 400_000), {"content-encoding": "gzip", "content-type": "text/event-stream"}),
    ],
    ids=["no newline", "no event", "not streamed", "an error", "compressed"],
)
def test_an_answer_past_the_size_limit_is_dropped_whatever_it_holds(server, ask, monkeypatch, reply):
    monkeypatch.setattr("pytest_dcb.llm.transport._SPARE_BYTES", 200_000)
    server.says(reply)
    with pytest.raises(IncompleteError, match="longer than 300,000 bytes"):
        ask("compatible", parameters=Parameters(max_output_tokens=100))
    assert len(server.requests) == 1
