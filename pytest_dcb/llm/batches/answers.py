"""Reads a batch's unstreamed response with the provider's adapter, and prices it."""

from msgspec import structs

from pytest_dcb.llm.batches.apis import APIS
from pytest_dcb.llm.batches.apis.base import Outcome, reading
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.failures import RequestError
from pytest_dcb.llm.messages import Json, Reply, Request, Stop, Usage
from pytest_dcb.llm.prices import cost_of
from pytest_dcb.llm.providers import adapter_for
from pytest_dcb.llm.providers.base import Adapter
from pytest_dcb.llm.secrets import quotable

_ERRORS_AS_REPLIES: dict[str, Stop] = {"refused": "refused", "tool": "malformed"}


def _fed(endpoint: Endpoint, ask: Request, response: Json) -> Adapter:
    adapter = adapter_for(endpoint, ask)
    for event in APIS[endpoint.provider].events(response):
        adapter.feed(event)
    return adapter


def _cost(endpoint: Endpoint, usage: Usage | None) -> Cost:
    # The time that a batch waits says nothing of the model.
    return cost_of(endpoint, usage, seconds=0, batch=True)


def reply_for(error: RequestError, endpoint: Endpoint) -> Reply | None:
    """The reply that an error stands for, if any."""
    stop = _ERRORS_AS_REPLIES.get(error.kind)
    return Reply(stop, detail=quotable(str(error), *endpoint.secrets)) if stop else None


def reply_in(response: Json, endpoint: Endpoint, ask: Request) -> Reply:
    """Raises `RequestError`, as a streamed response would."""
    try:
        with reading():
            reply = _fed(endpoint, ask, response).reply()
    except RequestError as error:
        if stand_in := reply_for(error, endpoint):
            return stand_in
        raise
    if reply.stop == "cut" and reply.arguments == "{}":
        # Unstreamed, nothing arrives of a call that is cut off. This has it asked for as text, which can be continued.
        reply = structs.replace(reply, stop="malformed")
    return structs.replace(reply, cost=_cost(endpoint, reply.usage))


def billed_for(outcome: Outcome, endpoint: Endpoint) -> float | None:
    """In dollars, or None if that is not known."""
    if isinstance(outcome, RequestError):
        return None if outcome.billed else 0.0
    try:
        with reading():
            return _cost(endpoint, _fed(endpoint, Request(""), outcome).usage).dollars
    except RequestError:
        return None
