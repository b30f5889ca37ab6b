"""The provider-neutral `Request` and `Reply`. `Reply` and `Usage` are stored, so a new field needs a default."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct

from pytest_dcb.extract import whole_characters as whole_characters
from pytest_dcb.llm.cost import Cost
from pytest_dcb.markup import THINKING_CLOSES, THINKING_OPENS

Json = dict[str, Any]
Stop = Literal["done", "cut", "refused", "malformed", "paused"]

_OPENED_THINKING = re.compile(rf"(?:\s*+{THINKING_OPENS}.*?(?:{THINKING_CLOSES}|\Z))++", re.IGNORECASE | re.DOTALL)
_UNOPENED_THINKING = re.compile(rf"(?!\s*+<)(?:(?!{THINKING_OPENS}).)*?\n{THINKING_CLOSES}", re.IGNORECASE | re.DOTALL)


class Usage(Struct, frozen=True):
    """The tokens of one request, as the provider counted them."""

    input: int = 0
    """Cached tokens included."""
    output: int = 0
    """Reasoning included."""
    cache_read: int = 0
    cache_write: int = 0
    dollars: float | None = None
    """What the provider says that it charged."""
    flex: bool = False
    """Whether the provider says that it served the request on its flex tier."""


class Reply(Struct, frozen=True):
    """A model's answer. `stop` says why it ended."""

    stop: Stop
    text: str = ""
    arguments: str | None = None
    """The arguments of its tool call, as received: the JSON may be cut off or invalid."""
    turn: str = ""
    """The reply in the provider's own format, as JSON, to be sent back unchanged in a follow-up request."""
    detail: str = ""
    """The provider's word for why it stopped."""
    resume_token: str = ""
    usage: Usage | None = None
    cost: Cost = Cost()


@dataclass(frozen=True)
class Tool:
    """A function that the model may call, with a JSON schema of its parameters."""

    name: str
    description: str
    parameters: Json


@dataclass(frozen=True)
class Request:
    """A prompt and all that is sent with it."""

    prompt: str
    system: str = ""
    images: list[bytes] = field(default_factory=list)
    """JPEG files, shown before the prompt."""
    tool: Tool | None = None
    schema: Json | None = None
    """The shape that the answer must have."""
    exchanges: list[tuple[Reply, str]] = field(default_factory=list)
    """Each earlier reply, with the feedback that we sent in answer."""
    paused: Reply | None = None
    """A reply that the provider has yet to finish."""
    embed: bool = False
    """Ask for a vector for each image, in place of an answer. Only Gemini can."""


def split_thinking(text: str) -> tuple[str, str]:
    """Split a reply into text that may be thinking, and the answer. Thinking with an opening tag is dropped.

    Some servers leave a model's thinking in its text. The opening tag is missing if the chat template wrote it.
    """
    if opened := _OPENED_THINKING.match(text):
        return "", text[opened.end() :]
    if unopened := _UNOPENED_THINKING.match(text):
        return unopened[0], text[unopened.end() :]
    return "", text
