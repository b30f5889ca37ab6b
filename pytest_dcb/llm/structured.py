"""Asking a model for one answer of a given shape."""

import json
import re
from typing import Any, TypeVar

import msgspec

from pytest_dcb.errors import IncompleteError
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.messages import Json, Reply, Request, Usage, split_thinking
from pytest_dcb.llm.prices import require_price
from pytest_dcb.llm.secrets import quotable

T = TypeVar("T")

ATTEMPTS = 3

_OBJECT_OPENS = re.compile(r'\{\s*+"')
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


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice")
    return fields


def _object_in(text: str, fields: list[str]) -> tuple[int, int]:
    """The span of the first JSON object that has one of these fields, or else of the whole text."""
    decoder, at = json.JSONDecoder(object_pairs_hook=_without_repeats), 0
    while opening := _OBJECT_OPENS.search(text, at):
        try:
            value, at = decoder.raw_decode(text, opening.start())
        except json.JSONDecodeError as error:
            at = max(error.pos, opening.end())
        else:
            if value.keys() & fields:
                return opening.start(), at
    return 0, len(text)


def answer_and_prose_in(reply: Reply, shape: type[T]) -> tuple[T, str, str]:
    """The answer, with any words before and after its JSON. Raises `ValueError` with the reason."""
    if reply.stop != "done":
        raise ValueError(f"its answer was {'cut off' if reply.stop == 'cut' else reply.stop} ({reply.detail})")
    thinking, text = ("", reply.arguments) if reply.arguments else split_thinking(reply.text)
    fields = list(strict_schema(shape).get("properties", ()))
    names = "|".join(map(re.escape, fields))
    # Looser than JSON, since a second answer counts even if it is malformed.
    another = re.compile(rf"""["'“‘](?:{names})\\?["'”’]\s*:|\{{\s*(?:{names})\s*:""")
    as_key = re.compile(rf'(?<!\\)"(?:{names})"\s*:')
    try:
        start, end = _object_in(text, fields)
        before, after = text[:start], text[end:]
        if another.search(f"{before}\n{after}") or len(as_key.findall(text, start, end)) > len(fields):
            raise ValueError("it holds more than one answer")
        answer = msgspec.json.decode(text[start:end], type=shape)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"its answer cannot be read ({quotable(str(error))})") from None
    # The tag that seems to end the thinking may be a quotation, after the real answer.
    return answer, thinking + before if another.search(thinking) else before, after


async def ask_through(client: Client, endpoint: Endpoint, shape: type[T], prompt: str, system: str = "") -> T:
    """Raises `UsageError` for a missing key or price, and `IncompleteError` if no readable answer comes."""
    endpoint.require_usable()
    if client.budget:
        require_price(endpoint, Usage(1, 1))
    schema = strict_schema(shape)
    ask = Request(f"{prompt}\n\nAnswer with JSON alone, in this schema:\n{json.dumps(schema)}", system, schema=schema)
    for _ in range(ATTEMPTS):
        reply = await client.ask(endpoint, ask)
        try:
            return answer_and_prose_in(reply, shape)[0]
        except ValueError as error:
            reason = str(error)
    raise IncompleteError(f"{endpoint} was asked {ATTEMPTS} times, and {reason}")
