"""Every way in which a provider fails, and what follows."""

import itertools
import time
from email.utils import formatdate
from urllib.parse import unquote

import pytest

from pytest_dcb.errors import FatalError, IncompleteError
from pytest_dcb.llm.failures import error_from
from tests.llm.stand_in import KEY, Status, Stream, busy
from tests.llm.streams import Answer
from tests.llm.test_providers import HTML, WIRES, choice


def error(status, headers=None, **fields):
    return Status(status, {"error": {"message": f"no, {KEY}", **fields}}, headers or {})


def quota_failure(id):
    return [{"violations": [{"quotaId": id}]}, {"retryDelay": "0.001s"}]


SPENT = ["credit_balance_exhausted", "billing_not_active", "organization_usage_limit_exceeded"]
SPENT += [f"{scope}_spend_limit_exceeded" for scope in ("organization", "project", "api_key")]


@pytest.mark.parametrize(
    ("provider", "reply", "remedy"),
    [
        ("openai", error(401), "Check OPENAI_API_KEY"),
        ("anthropic", error(403, type="permission_error"), "Check ANTHROPIC_API_KEY"),
        ("gemini", error(400, details=[{"reason": "API_KEY_INVALID"}]), "Check GOOGLE_API_KEY"),
        ("ollama", Status(404, {"error": "model not found"}), "model's id"),
        ("openai", error(400, code="model_not_found"), "model's id"),
        ("openrouter", error(400, message="made-up is not a valid model ID"), "model's id"),
        ("openai", error(429, type="insufficient_quota"), "quota"),
        *(("openai", error(429, code=code), "quota") for code in SPENT),
        ("openai", Stream([{"type": "error", "code": "insufficient_quota", "message": "no"}]), "quota"),
        *((provider, error(402), "quota") for provider in ("anthropic", "gemini", "openrouter")),
        ("anthropic", error(429, details={"error_code": "enforced_spend_limit_reached"}), "quota"),
        ("anthropic", error(429, details={"error_code": "contract_spend_limit_reached"}), "quota"),
        ("anthropic", error(400, message="Your credit balance is too low"), "quota"),
        ("gemini", error(429, details=quota_failure("RequestsPerDayPerProject")), "quota"),
        ("openai", error(429, {"retry-after": "86400"}), "86,400 s"),
    ],
)
def test_what_would_fail_for_every_request_stops_the_run(server, ask, provider, reply, remedy):
    server.says(reply)
    with pytest.raises(FatalError, match=remedy) as raised:
        ask(provider)
    assert len(server.requests) == 1
    assert KEY not in str(raised.value)


def half_of_it(drop):
    def reply(request):
        events = request.events(Answer(HTML))
        return Stream(events[: len(events) // 2], drop)

    return reply


@pytest.mark.parametrize(
    ("provider", "reply"),
    [
        *(("openai", Status(code, "<h1>Oops</h1>")) for code in (408, 409, 500, 502, 503, 504, 529)),
        *(("openai", error(429, code=code)) for code in ("rate_limit_exceeded", "slow_down")),
        ("openai", error(400, {"x-should-retry": "true"})),
        ("anthropic", error(429, details={"error_code": "ramp_limit_exceeded"})),
        ("gemini", error(429, details=quota_failure("RequestsPerMinute"))),
        ("openrouter", error(402, {"retry-after": "0"})),
        ("openai", Stream([{"type": "error", "code": "server_error", "message": "oops"}])),
        ("openai", Stream([{"type": "error", "error": {"code": "server_is_overloaded"}}])),
        ("openai", Stream([{"type": "response.failed", "response": {"error": {"code": "server_error"}}}])),
        ("anthropic", Stream([{"type": "error", "error": {"type": "overloaded_error"}}])),
        ("anthropic", Stream([{"type": "error", "error": {"type": "api_error"}}])),
        ("anthropic", lambda request: Stream(request.events(Answer(HTML))[:-1])),
        ("gemini", Stream([{"error": {"code": 503, "status": "UNAVAILABLE"}}])),
        ("gemini", Stream([b'{"error": {"code": 503}}\n'])),
        ("openrouter", Stream([choice(content="<p>"), {"error": {"code": 502}, **choice("error")}])),
        ("compatible", Stream([choice(content="<p>Half"), "[DONE]"])),
        ("compatible", Stream([choice(content="<p>"), '{"choices": [{"del', choice("stop")])),
        ("compatible", Stream([{"choices": "strange"}])),
        *((provider, half_of_it(drop)) for provider in WIRES for drop in (False, True)),
    ],
)
def test_what_passes_is_retried_and_no_part_of_it_is_kept(server, ask, provider, reply):
    server.says(reply, Answer(text="Whole."))
    answer = ask(provider)
    assert (answer.text, answer.arguments, len(server.requests)) == ("Whole.", None, 2)


@pytest.mark.parametrize(
    ("provider", "reply", "said"),
    [
        ("openai", error(400), "HTTP 400: no, .hidden"),
        ("openai", error(500, {"x-should-retry": "false"}), "HTTP 500"),
        ("compatible", error(500, message="image input is not supported - hint: mmproj"), "model that reads images"),
        ("compatible", error(400, type="exceed_context_size_error"), "larger context"),
        ("openai", Status(307, "", {"location": "/elsewhere"}), "HTTP 307"),
        *((provider, Answer(HTML, stop="novel"), "unknown reason, `novel`") for provider in WIRES),
    ],
)
def test_what_fails_one_request_is_not_retried(server, ask, provider, reply, said):
    server.says(reply)
    with pytest.raises(IncompleteError, match=said) as raised:
        ask(provider)
    assert (raised.type, len(server.requests)) == (IncompleteError, 1)


@pytest.mark.parametrize(
    ("provider", "reply"),
    [
        ("openai", error(400, code="invalid_prompt")),
        ("openai", Stream([{"type": "response.failed", "response": {"error": {"code": "bio_policy"}}}])),
        ("openrouter", error(403, metadata={"reasons": ["harassment"]})),
    ],
)
def test_a_policy_error_is_the_models_refusal(server, ask, provider, reply):
    server.says(reply)
    answer = ask(provider)
    assert answer.stop == "refused"
    assert KEY not in answer.detail


def test_retries_end(server, ask):
    server.says(busy())
    with pytest.raises(IncompleteError, match=r"HTTP 503: busy \(tried 3 times"):
        ask("openai", retries=2)
    assert len(server.requests) == 3


def test_a_server_that_is_down_is_named_without_its_password(server, ask):
    server.__exit__()
    with pytest.raises(IncompleteError, match=rf"connection to 127.0.0.1:{server.server_port} failed") as raised:
        ask("compatible", base_url=server.url.replace("//", "//me:hunter2@"), retries=1)
    assert "hunter2" not in str(raised.value)


def test_a_key_in_the_address_is_hidden_when_the_server_quotes_it(server, ask):
    server.says(lambda request: Status(404, f"Cannot POST {request.path}, or {unquote(request.path)}"))
    with pytest.raises(FatalError, match="Cannot POST") as raised:
        ask("compatible", base_url=f"{server.url}?v=1&code=hunter2%2Bhunter2")
    assert "hunter2" not in str(raised.value)


def test_an_address_that_cannot_be_one_is_named(ask):
    with pytest.raises(FatalError, match=r"127\.0\.0\.256 is not valid.*base URL"):
        ask("compatible", base_url="http://127.0.0.256/v1")


def test_an_organisation_is_read_as_a_key_is(server, ask, monkeypatch):
    server.says(Answer(HTML))
    monkeypatch.setenv("OPENAI_ORG_ID", "org-1\r")
    ask("openai")
    assert server.requests[0].headers["openai-organization"] == "org-1"
    monkeypatch.setenv("OPENAI_PROJECT_ID", "“ours”")
    with pytest.raises(FatalError, match="OPENAI_PROJECT_ID holds a character"):
        ask("openai")


def test_an_address_that_serves_a_web_page_is_named(server, ask):
    server.says(Status(200, "<h1>Welcome</h1>", {"content-type": "text/html; charset=utf-8"}))
    with pytest.raises(IncompleteError, match=r"web page.*base URL"):
        ask("compatible", retries=0)


@pytest.mark.parametrize(
    ("name", "value"),
    [("all_proxy", "socks4://me:hunter2@127.0.0.1:PORT"), ("SSL_CERT_FILE", "/absent.pem")],
)
def test_a_network_setting_that_cannot_be_used_is_named(server, ask, monkeypatch, name, value):
    def absent(*_, **__):
        if name == "SSL_CERT_FILE":
            raise FileNotFoundError(2, "No such file or directory")

    monkeypatch.setattr("ssl.SSLContext.load_verify_locations", absent)
    monkeypatch.setenv(name, value.replace("PORT", str(server.server_port)))
    with pytest.raises(FatalError, match=name.upper()) as raised:
        ask("compatible")
    assert "hunter2" not in str(raised.value)


def test_keep_alives_do_not_put_off_the_deadline(server, ask):
    server.says(Stream(time.sleep(0.01) or {"type": "keepalive"} for _ in itertools.count()))
    with pytest.raises(IncompleteError, match=r"no answer within 0\.2 s"):
        ask("openai", timeout=0.2)


@pytest.mark.parametrize(
    ("body", "headers", "wait"),
    [
        ("", {"retry-after-ms": "1500", "retry-after": "9"}, 1.5),
        ("", {"retry-after": "9"}, 9),
        ("", {"retry-after": formatdate(0, usegmt=True)}, 0),
        ("", {"retry-after": "nan"}, None),
        ([{"error": {"details": [{"retryDelay": "30s"}]}}], {}, 30),
    ],
)
def test_the_wait_that_a_provider_asks_for(body, headers, wait):
    assert error_from(body, 429, headers).wait == wait


def test_that_wait_is_kept(server, ask, monkeypatch):
    waits = []

    async def note(seconds):
        waits.append(seconds)

    monkeypatch.setattr("asyncio.sleep", note)
    server.says(Status(429, "", {"retry-after": "40"}), Answer(HTML))
    ask("openai")
    assert 40 <= max(waits) <= 50
