"""Asking a model for one answer of a given shape."""

import asyncio
import json
import re
from typing import Any, TypeVar

import msgspec

from pytest_dcb.errors import IncompleteError
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.messages import Ask, Json, Reply, Usage, without_thinking
from pytest_dcb.llm.prices import require_price
from pytest_dcb.llm.secrets import quotable

T = TypeVar("T")

ATTEMPTS = 3

_FENCED = re.compile(r"^```(?:json)?\s*$(.*?)^```", re.DOTALL | re.MULTILINE)
_PORTABLE = ("type", "enum", "description")


def strict_schema(shape: Any) -> Json:
    """The schema of a struct, in the subset that every provider enforces. The struct cannot be recursive."""
    whole = msgspec.json.schema(shape)

    def strict(node: Json) -> Json:
        if "$ref" in node:
            node = whole["$defs"][node["$ref"].rpartition("/")[2]]
        schema = {name: node[name] for name in _PORTABLE if name in node}
        if all(isinstance(value, str) for value in node.get("enum", [None])):
            schema["type"] = "string"
        if "items" in node:
            schema["items"] = strict(node["items"])
        if "anyOf" in node:
            schema["anyOf"] = [strict(option) for option in node["anyOf"]]
        if "properties" in node:
            fields = {name: strict(field) for name, field in node["properties"].items()}
            schema |= {"properties": fields, "required": list(fields), "additionalProperties": False}
        return schema

    return strict(whole)


def answer_in(reply: Reply, shape: type[T]) -> T:
    """Raises `ValueError` with the reason. A server that does not enforce the schema may fence its JSON."""
    if reply.stop != "done":
        raise ValueError(f"its answer was {'cut off' if reply.stop == 'cut' else reply.stop} ({reply.detail})")
    text = reply.arguments or without_thinking(reply.text)
    fenced = _FENCED.findall(text)
    try:
        return msgspec.json.decode(fenced[0] if len(fenced) == 1 else text, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"its answer cannot be read ({quotable(str(error))})") from None


async def ask_through(client: Client, endpoint: Endpoint, shape: type[T], prompt: str, system: str = "") -> T:
    """Raises `UsageError` for a missing key or price, and `IncompleteError` if no readable answer comes."""
    endpoint.require_usable()
    if client.budget:
        require_price(endpoint, Usage(1, 1))
    schema = strict_schema(shape)
    ask = Ask(f"{prompt}\n\nAnswer with JSON alone, in this schema:\n{json.dumps(schema)}", system, schema=schema)
    for _ in range(ATTEMPTS):
        reply = await client.ask(endpoint, ask)
        try:
            return answer_in(reply, shape)
        except ValueError as error:
            reason = str(error)
    raise IncompleteError(f"{endpoint} was asked {ATTEMPTS} times, and {reason}")


def ask_for(endpoint: Endpoint, shape: type[T], prompt: str, system: str = "") -> tuple[T, Cost]:
    """One answer as a msgspec struct, and its cost. Nothing is stored. Raises as `ask_through` does."""

    async def alone() -> tuple[T, Cost]:
        async with Client() as client:
            return await ask_through(client, endpoint, shape, prompt, system), client.spent or Cost()

    return asyncio.run(alone())
