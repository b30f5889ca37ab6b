"""Where one server departs from its format: OpenRouter, Azure and OpenAI's reasoning models."""

import asyncio
import json

import pytest

from pytest_dcb.errors import IncompleteError
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.endpoint import Endpoint, Parameters
from pytest_dcb.llm.messages import Request
from pytest_dcb.sources.hosted import TOOL
from tests.llm.stand_in import Status, Stream
from tests.llm.streams import Answer


def relayed(status, **metadata):
    return Status(status, {"error": {"code": status, "message": "Provider returned error", "metadata": metadata}})


def raw(**error):
    return json.dumps({"type": "error", "error": error})


@pytest.mark.parametrize(
    "reply",
    [
        relayed(403, error_type="refusal"),
        relayed(403, error_type="content_policy_violation"),
        relayed(400, raw=raw(code="content_filter")),
        Stream([relayed(403, error_type="refusal").body]),
    ],
)
def test_a_refusal_through_openrouter_is_no_bad_key(server, ask, reply):
    server.says(reply)
    assert ask("openrouter").stop == "refused"


@pytest.mark.parametrize(
    "said", [raw(message="Too big", type="authentication_error"), {"message": "Too big"}, "Too big"]
)
def test_the_providers_own_error_is_quoted_and_does_not_stop_the_run(server, ask, said):
    server.says(relayed(400, raw=said))
    with pytest.raises(IncompleteError, match="Provider returned error: Too big") as raised:
        ask("openrouter")
    assert raised.type is IncompleteError


def test_the_limit_on_new_schemas_is_waited_out(server, ask):
    server.says(relayed(400, raw=raw(message="Grammar compilation rate limit exceeded.")), Answer(text="Yes."))
    assert ask("openrouter").text == "Yes."


def as_azure(request, *, reasons=True):
    """Encrypted reasoning comes only in the last event, and only if asked for. Without it an item is unknown."""
    items, is_asked = request.body["input"], request.body.get("include") == ["reasoning.encrypted_content"]
    if is_asked and not reasons:
        return Status(400, {"error": {"message": "Encrypted content is not supported with this model."}})
    if any("id" in item for item in items) and not any("encrypted_content" in item for item in items):
        return Status(404, {"error": {"message": "Item with id 'r' not found."}})
    events = json.loads(json.dumps(request.events(Answer("<p>"))))
    for event in events:
        event.get("item", {}).pop("encrypted_content", None)
    if is_asked:
        events[-1]["response"]["output"][0]["encrypted_content"] = "SIGNED"
    return Stream(events)


@pytest.mark.parametrize(
    ("path", "reasons", "signed"), [("azure", True, True), ("azure", False, False), ("gateway", True, False)]
)
def test_a_repair_turn_works_on_azure(server, ask, path, reasons, signed):
    server.says(lambda request: as_azure(request, reasons=reasons))
    first = ask("openai", base_url=f"{server.url}/{path}")
    repair = Request("Design it.", tool=TOOL, exchanges=[(first, "It threw.")])
    assert ask("openai", repair, base_url=f"{server.url}/{path}").stop == "done"
    assert ("SIGNED" in server.requests[-1].text) is signed
    assert server.requests[-1].body["input"][-2]["call_id"] == "CALL"


def test_refused_fields_are_replaced_for_the_rest_of_the_run(server):
    def reply(request):
        if "max_tokens" in request.body:
            message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
            return Status(400, {"error": {"message": message, "code": "unsupported_parameter"}})
        if "stream_options" in request.body:
            return Status(422, {"detail": [{"loc": ["body", "stream_options"], "msg": "Extra inputs"}]})
        return Answer(text="Yes.")

    async def twice():
        async with Client() as client:
            endpoint = Endpoint("compatible", "m", Parameters(), retries=0)
            return [(await client.ask(endpoint, Request("Well?"))).text for _ in range(2)]

    server.says(reply)
    assert asyncio.run(twice()) == ["Yes."] * 2
    assert [request.body.get("max_completion_tokens") for request in server.requests] == [None, *[16_000] * 3]


def test_a_field_is_not_dropped_twice(server, ask):
    server.says(Status(400, "Use 'max_completion_tokens' instead."))
    with pytest.raises(IncompleteError, match="HTTP 400"):
        ask("compatible")
    assert len(server.requests) == 2
