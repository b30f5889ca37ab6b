"""The `Adapter` base class, which each provider's API format implements."""

import base64
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.failures import RequestError
from pytest_dcb.llm.headers import expand_headers
from pytest_dcb.llm.messages import Json, Reply, Request, Stop, Usage, whole_characters

JPEG = "image/jpeg"


def present(**fields: Any) -> Json:
    """The fields that are not empty. Servers refuse a null where they accept a missing field."""
    return {name: value for name, value in fields.items() if value not in (None, "", {}, [])}


def count(table: Json | None, name: str) -> int:
    """A token count from a provider's usage table, or 0 if it is missing."""
    return max(int((table or {}).get(name) or 0), 0)


def _merged(ours: Json, theirs: Json) -> Json:
    both = [name for name in theirs if isinstance(theirs[name], dict) and isinstance(ours.get(name), dict)]
    return {**ours, **theirs, **{name: _merged(ours[name], theirs[name]) for name in both}}


class Adapter(ABC):
    """Builds one request's body, is fed the events of its response, and gives the reply. Each attempt has its own."""

    stops: Mapping[str, Stop]
    """The provider's stop reasons. Any other is a failure."""
    dispensable: Mapping[str, str] = {}
    """The request fields that we can do without, each with a pattern that matches a server's refusal of it."""

    def __init__(self, endpoint: Endpoint, ask: Request) -> None:
        self.endpoint, self.parameters, self.ask = endpoint, endpoint.parameters, ask
        self.system = "\n\n".join(filter(None, [ask.system, endpoint.system]))
        self.reason = ""
        self.usage: Usage | None = None
        self.unsupported: frozenset[str] = frozenset()
        """The dispensable fields that this server is known to refuse."""
        self.ended = False
        """Whether the format's last event has come."""

    @abstractmethod
    def path(self) -> str: ...

    def headers(self, key: str) -> dict[str, str]:
        """The provider's headers, and over them the user's."""
        return self.provider_headers(key) | expand_headers(self.endpoint.headers)

    def provider_headers(self, key: str) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}

    @abstractmethod
    def fields(self) -> Json: ...

    @abstractmethod
    def opening(self, images: list[str]) -> Json:
        """The user's first turn. The images are in base64."""

    def plain_turn(self, role: str, text: str) -> Json:
        return {"role": role, "content": text}

    @abstractmethod
    def replay(self, turn: Any, feedback: str) -> list[Json]:
        """The turns for an earlier reply as it was received, and for our feedback as the result of its tool calls."""

    @abstractmethod
    def feed(self, event: Json) -> None:
        """Take in one event of the stream. Unknown events are ignored, and an error event raises `RequestError`."""

    @abstractmethod
    def reply(self) -> Reply:
        """Raises `RequestError` unless the stream came to its end."""

    def body(self) -> Json:
        fields = _merged(self.fields(), self.parameters.extra)
        left_out = {*self.parameters.omit, *self.unsupported}
        return {name: value for name, value in fields.items() if name not in left_out}

    def fields_refused_in(self, message: str) -> set[str]:
        """The dispensable fields of this request that a server's error message objects to."""
        return {name for name, words in self.dispensable.items() if re.search(words, message)} & self.body().keys()

    def history(self) -> list[Json]:
        turns = [self.opening([base64.b64encode(image).decode() for image in self.ask.images])]
        for reply, feedback in self.ask.exchanges:
            if reply.turn:
                turns += self.replay(json.loads(reply.turn), feedback)
            else:
                turns += [self.plain_turn("assistant", reply.text), self.plain_turn("user", feedback)]
        return turns

    def paused_turn(self) -> list[Json]:
        return list(json.loads(self.ask.paused.turn)) if self.ask.paused else []

    def finish(self, turn: Any, texts: Iterable[str], calls: Iterable[str], stop: Stop | None = None) -> Reply:
        """Build the reply from the parsed stream. Raises `RequestError` if the stream was cut short or empty."""
        if not self.reason:
            raise RequestError("passing", "the stream ended before the answer did")
        if (stop := stop or self.stops.get(self.reason)) is None:
            raise RequestError("final", f"the answer stopped for an unknown reason, `{self.reason}`")
        arguments = max(map(whole_characters, calls), key=len, default=None)
        text, detail = whole_characters("".join(texts)), whole_characters(self.reason)
        # Even an empty answer costs one token, so none at all is a server fault. After feedback, silence is normal.
        if stop == "done" and not (text or arguments or self.ask.exchanges) and self.usage and not self.usage.output:
            raise RequestError("passing", "the server answered with no token at all")
        return Reply(stop, text, arguments, json.dumps(turn), detail, usage=self.usage)
