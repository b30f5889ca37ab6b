"""Reads a hosted model's tool call, and joins the pieces of a document that was cut off."""

import json
import re
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from pytest_dcb.design import MAX_PAGE_BYTES
from pytest_dcb.extract import JSON_CHARACTERS, after_thinking, html_in, whole_characters
from pytest_dcb.extract_component import looks_like_code, source_in
from pytest_dcb.llm.messages import Reply, split_thinking
from pytest_dcb.llm.secrets import quotable

_OPEN_ARGUMENT = re.compile(rf'"html"\s*:\s*"({JSON_CHARACTERS})')
_TOOL_NAME = re.compile(r"submit_\w")
_HALF_CHARACTER = re.compile(r"[\ud800-\udbff]\Z")
_BARE_ARGUMENTS = re.compile(r"\s*+(?:```\w*)?\s*\{\s*")
_PART_OF_A_PAGE = re.compile(r"<(?:!doctype|html|/\w)", re.IGNORECASE)
_FENCE = re.compile(r"^```\w*[ \t]*\r?\n(.*?)(?:\r?\n```|\Z)", re.DOTALL | re.MULTILINE)
_OPENING_FENCE = re.compile(
    r"\A(?:[^\n]*[.:]\s*\n|\s*)```[a-z]+[ \t]*\r?\n|\A```\r?\n(?=.*^```)", re.DOTALL | re.MULTILINE
)
_CLOSING_FENCE = re.compile(r"(</html\s*>)\s*```.*", re.DOTALL | re.IGNORECASE)
_START = re.compile(r"\s*(?:<!doctype\s+html|<html[\s>])", re.IGNORECASE)
_END = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)
# A shorter match, such as a run of closing tags, is as likely to be chance as a repeat.
_SHORTEST_REPEAT, _LONGEST_REPEAT = 32, 2_000


@dataclass(frozen=True)
class ParsedReply:
    state: Literal["whole", "cut", "malformed", "failed"]
    text: str
    """The document, or as much as has come, or why there is none."""
    piece: str = ""
    """What the last reply added."""


def _call_in(text: str) -> str | None:
    """The arguments of a call that the server left as text. Read as a page, they would keep JSON's escapes."""
    if not (begun := _OPEN_ARGUMENT.search(text)):
        return None
    lead, arguments = text[: begun.start()], "{" + text[begun.start() :]
    if not (_BARE_ARGUMENTS.fullmatch(lead) or (_TOOL_NAME.search(lead) and not _PART_OF_A_PAGE.search(lead))):
        return None
    try:
        return json.dumps(json.JSONDecoder(strict=False).raw_decode(arguments)[0])
    except (ValueError, RecursionError):
        return arguments


def _piece_of(reply: Reply) -> str | None:
    """None if its call cannot be read."""
    if reply.arguments is None:
        return reply.text
    if reply.stop == "cut":
        begun = _OPEN_ARGUMENT.search(reply.arguments)
        return whole_characters(_HALF_CHARACTER.sub("", json.loads(f'"{begun[1]}"', strict=False))) if begun else ""
    try:
        html = json.loads(reply.arguments)["html"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return whole_characters(html) if isinstance(html, str) else None


def _begins_again(start: str, rest: str) -> bool:
    """Whether the rest of a component opens as its start did."""
    code = fenced[1] if (fenced := _FENCE.search(start)) else start
    return rest.lstrip().startswith(code.lstrip()[:_SHORTEST_REPEAT])


def joined(start: str, rest: str) -> str:
    """A model that is asked for the rest may repeat its last words, or begin again."""
    if len(start) > _SHORTEST_REPEAT and looks_like_code(start) and _begins_again(start, rest):
        return rest
    if _START.match(rest) and (len(start) > _SHORTEST_REPEAT or rest.startswith(start)):
        return rest
    sizes = range(min(len(start), len(rest), _LONGEST_REPEAT), _SHORTEST_REPEAT - 1, -1)
    return start + rest[next((size for size in sizes if start.endswith(rest[:size])), 0) :]


def parse_reply(reply: Reply, start: str = "") -> ParsedReply:
    """`start` is the document that the reply was asked to continue."""
    if reply.stop == "refused":
        return ParsedReply("failed", f"the model refused: {quotable(reply.text or reply.detail)}")
    if reply.arguments is None:
        # A continuation begins anywhere in a page, so its markup cannot be followed.
        answer = split_thinking(reply.text)[1] if start else after_thinking(reply.text)
        reply = replace(reply, text=answer, arguments=_call_in(answer))
    if reply.stop == "malformed" or (piece := _piece_of(reply)) is None:
        return ParsedReply("malformed", "the model's tool call cannot be read")
    in_prose = reply.arguments is None
    is_component = looks_like_code(start)
    if is_component and in_prose:
        # The closing fence stays, to end the block that the first piece opened.
        piece = _OPENING_FENCE.sub("", piece, count=1)
    elif start and in_prose:
        piece = _CLOSING_FENCE.sub(r"\1", piece)
        piece = fenced[1] if (fenced := _FENCE.search(piece)) else piece
    text = joined(start, piece) if start else piece
    if reply.stop == "cut":
        return ParsedReply("cut", text, piece) if "<" in text else ParsedReply("cut", "")
    has_end = piece.strip() and source_in(text) if is_component else _END.search(text)
    if start and (in_prose or not piece.strip()) and not has_end:
        return ParsedReply("failed", "the document was cut off at the output limit, and the model did not finish it")
    return parse_answer(text)


def parse_answer(answer: str) -> ParsedReply:
    if (size := len(answer.encode())) > MAX_PAGE_BYTES:
        return ParsedReply("failed", f"the page is {size:,} bytes; the limit is {MAX_PAGE_BYTES:,}")
    if html := html_in(answer):
        return ParsedReply("whole", html)
    return ParsedReply("failed", f"the answer holds no HTML: {quotable(answer)[:200] or 'it is empty'}")
