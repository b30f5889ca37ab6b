"""Checks which keys are set, and that a hosted model answers one tiny request."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import replace

from msgspec import structs

from pytest_dcb.cli.checks import Finding
from pytest_dcb.errors import DcbError, FatalError, UsageError
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.endpoint import PROVIDERS, Endpoint
from pytest_dcb.llm.headers import header_value
from pytest_dcb.llm.messages import Reply, Request, Usage
from pytest_dcb.llm.prices import dollars_for
from pytest_dcb.sources.hosted import TOOL

OUTPUT_CAP = 256
_SECONDS = 120
_PROMPT = "Hand over this document, and say nothing else: <p>OK</p>"
_MOST_INPUT_TOKENS = 1_000
"""The prompt and the tool, with what a provider adds to explain tools."""


def check_keys() -> Iterator[Finding]:
    """Names the variables that are set, and never shows a part of a value."""
    in_use = []
    for provider in PROVIDERS.values():
        try:
            names = [name for name in provider.key_variables if header_value(name)]
        except UsageError as error:
            yield Finding("keys", "FAIL", str(error))
        else:
            in_use += [f"{names[0]} (used in place of {names[1]})"] if len(names) > 1 else names
    if in_use:
        yield Finding("keys", "ok", f"set: {', '.join(in_use)}")
    else:
        yield Finding("keys", "note", "no provider's key is set", "Hosted models need one, such as OPENAI_API_KEY.")


def _price(endpoint: Endpoint) -> Finding:
    most = dollars_for(endpoint, Usage(_MOST_INPUT_TOKENS + len(endpoint.system.encode()), endpoint.output_cap))
    sending = f"sending one request to {endpoint.host}, for up to {endpoint.output_cap} tokens"
    if most is None:
        remedy = "Costs are shown, and --dcb-budget works, only if its variant has a `price`."
        return Finding("price", "note", f"{sending}, at an unknown price", remedy)
    return Finding("price", "ok", f"{sending}: at most ${most:.4f}")


def _answered(endpoint: Endpoint, reply: Reply) -> Finding:
    cost = reply.cost
    dollars = "an unknown price" if cost.dollars is None else f"${cost.dollars:.4f}"
    spent = f"{cost.input_tokens:,} tokens in and {cost.output_tokens:,} out, for {dollars}"
    if reply.stop == "malformed":
        remedy = "A run falls back to plain text by itself. To start with that, set `tool = false` in its variant."
        return Finding("request", "note", f"{endpoint} made no readable tool call ({reply.detail}): {spent}", remedy)
    if reply.stop == "refused":
        remedy = "Check the provider's content filter, and the variant's system prompt."
        return Finding("request", "FAIL", f"{endpoint} refused a harmless request ({reply.detail}): {spent}", remedy)
    return Finding("request", "ok", f"{endpoint} answered: {spent}")


async def check_model(endpoint: Endpoint, *, tool: bool) -> AsyncIterator[Finding]:
    """The first finding states the most that the request can cost, and comes before it is sent."""
    parameters = structs.replace(endpoint.parameters, max_output_tokens=min(OUTPUT_CAP, endpoint.output_cap))
    endpoint = replace(endpoint, parameters=parameters, retries=0, timeout=min(endpoint.timeout, _SECONDS))
    try:
        endpoint.require_usable()
        yield _price(endpoint)
        async with Client() as client:
            reply = await client.ask(endpoint, Request(_PROMPT, tool=TOOL if tool else None))
    except UsageError as error:
        yield Finding("request", "FAIL", str(error))
    except DcbError as error:
        remedy = f"Check that {endpoint.host} is up and is the right address, and the model's id and parameters."
        detail = str(error).removesuffix(". Run again to resume")
        yield Finding("request", "FAIL", detail, "" if isinstance(error, FatalError) else remedy)
    else:
        yield _answered(endpoint, reply)
