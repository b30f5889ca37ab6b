"""Users' headers, and passwords in an address."""

import base64
import logging

import pytest

from pytest_dcb.errors import FatalError, UsageError
from pytest_dcb.llm.endpoint import Endpoint, Parameters
from pytest_dcb.sources.variants import endpoint_for
from tests.llm.stand_in import Status
from tests.llm.streams import Answer
from tests.llm.test_providers import WIRES


def echo(request):
    scheme, _, token = request.headers["authorization"].partition(" ")
    decoded = base64.b64decode(token).decode() if scheme == "Basic" else ""
    return Status(401, f"Denied: {decoded} {decoded.partition(':')[2]} {token} {request.headers}")


@pytest.mark.parametrize("login", ["me:hunter2", "me:hunter2%40%C3%A9-and-more", "hunter2-as-a-token"])
def test_a_password_in_the_address_is_hidden_in_every_form(server, ask, caplog, login):
    caplog.set_level(logging.DEBUG)
    server.says(echo)
    with pytest.raises(FatalError, match=r"Denied: .*\[hidden\]") as raised:
        ask("compatible", base_url=server.url.replace("//", f"//{login}@"))
    token = server.requests[0].headers["authorization"].removeprefix("Basic ").rstrip("=")
    assert [secret for secret in (token, "hunter2") if secret in f"{raised.value}{caplog.text}"] == []


@pytest.mark.parametrize("provider", WIRES)
def test_headers_are_sent_over_ours_and_never_shown(server, ask, monkeypatch, provider):
    monkeypatch.setenv("GATEWAY", "hunter2-from-outside")
    headers = {"Authorization": "Token ${GATEWAY}", "X-Pass": "hunter2-as-$written"}
    server.says(Answer(text="Yes."), echo)
    ask(provider, headers=headers)
    sent = server.requests[0].headers
    assert (sent["authorization"], sent["x-pass"]) == ("Token hunter2-from-outside", "hunter2-as-$written")
    with pytest.raises(FatalError, match="x-pass") as raised:
        ask(provider, headers=headers)
    assert "hunter2" not in str(raised.value)


def test_headers_count_in_the_key_as_written_and_not_in_the_clear(monkeypatch):
    def endpoint(**headers):
        return Endpoint("openai", "m", Parameters(), headers=headers)

    monkeypatch.setenv("GATEWAY", "one")
    before = endpoint(a="${GATEWAY}").identity
    monkeypatch.delenv("GATEWAY")
    assert before == endpoint(A="${GATEWAY}").identity != endpoint(a="other").identity != endpoint().identity
    assert "hunter2" not in f"{endpoint(a='hunter2')!r}{endpoint(a='hunter2').tuning}"
    with pytest.raises(UsageError, match="need GATEWAY, which is not set"):
        endpoint(a="${GATEWAY}").require_usable()


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ('{ "Authorization: hunter2" = "" }', "a name in `headers` is not valid"),
        ('{ X-Pass = "hunter2\\r\\nHost: b" }', "`X-Pass` holds a character"),
        ('{ X-Pass = "hunter2 $TOKEN" }', r"Write that as \$\{NAME\}"),
        ('{ Content-Length = "1" }', "cannot set `Content-Length`"),
        ('{ X-Pass = ["hunter2"] }', "headers"),
    ],
)
def test_a_header_that_cannot_be_sent_is_refused_without_its_value(tmp_path, table, said):
    (tmp_path / "pyproject.toml").write_text(f'[tool.dcb.models.mine]\nsource = "openai:m"\nheaders = {table}')
    with pytest.raises(UsageError, match=said) as raised:
        endpoint_for("mine", tmp_path)
    assert "hunter2" not in str(raised.value)
