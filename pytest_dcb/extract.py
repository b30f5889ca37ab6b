"""Extracts the page or component from a file or an answer, dropping the thinking, drafts, prose and JSON around it.

Paid verdicts are keyed on the result, so a page with nothing around it must come back character for character.
"""

import json
import re
from dataclasses import dataclass

from pytest_dcb.extract_component import Component, component_of, looks_like_code, past_thinking, source_in
from pytest_dcb.markup import DOCUMENT_OPENS, FENCE, FLAGS, THINKING_CLOSES, THINKING_OPENS, Markup

JSON_CHARACTERS = r'(?:[^"\\]++|\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])*+'

_TAG = re.compile(r"<(?:!doctype\s+html|[a-z][a-z0-9-]*+(?:\s[^<>]*+)?/?>)", FLAGS)
_LINE_END = re.compile(r"\r(?<!\r\r)\r*+\n")
_SPACE = re.compile(r"[\s\ufeff]*+")
_OPENING = re.compile(rf"(?:<!doctype\s++html[^<>]*+>\s*+)?(?:{DOCUMENT_OPENS})?", FLAGS)
_BOUNDARY = re.compile(rf"<!doctype|</?html|```|~~~|{THINKING_CLOSES}", FLAGS)
_DOCUMENT_OPENS = re.compile(DOCUMENT_OPENS, FLAGS)
_THINKING_CLOSES = re.compile(THINKING_CLOSES, FLAGS)
_IN_PROSE = re.compile(
    rf"(?P<thinking>(?:^[ \t]*+|(?<=>)){THINKING_OPENS})"
    rf"|{THINKING_OPENS}[^\n<]{{0,200}}?{THINKING_CLOSES}"
    rf"""|(?P<thought>(?<![ `"'(]){THINKING_CLOSES}|{THINKING_CLOSES}(?=[ \t]*+(?:$|<|```)))"""
    rf"|(?P<fence>{FENCE}[^\n<`]*+\s*+(?=<))"
    rf"|(?P<document>^[ \t]*+(?={DOCUMENT_OPENS}(?![,.]))|(?<!`)(?={DOCUMENT_OPENS}\s*+<))"
    rf'|(?:"(?P<key>[\w-]++)"\s*+:\s*+|^[ \t]*+|[\[,][ \t]*+)"(?P<string>{JSON_CHARACTERS})'
    r'(?:"(?=[ \t]*+[,}\]\n])|"?\\?\Z)',
    FLAGS,
)
_ASIDE_KEY = re.compile("think|thought|reason|analysis|draft|note|explanation|prompt|error", FLAGS)
_ESCAPED = re.compile(JSON_CHARACTERS)
_ESCAPE_IN_MARKUP = re.compile(
    r'(?P<text><(?:script|!--|pre|code|textarea))|<\w++ [\w-]++=\\"|<(?:!doctype|html|head|body)[^<>]*+>\\[rn]', FLAGS
)
_HEADING = re.compile(r"<(?:title|h1)[^<>]*+>([^<]++)", FLAGS)
_ONLY_A_MOUNT_POINT = re.compile(
    r"<body[^<>]*+>\s*+(?:<noscript>[^<]*+</noscript>\s*+)?<div[^<>]*+>\s*+</div>\s*+(?:<script[^<>]*+>\s*+</script>\s*+)?</body>",
    FLAGS,
)
_STYLE_RULES = re.compile(r"```s?css[^`{]*+\{", FLAGS)
_LONGEST_SNIPPET = 2_000
_MOST_WRAPPERS = 4


@dataclass(frozen=True)
class _Candidate:
    """One page found in an answer, which may hold several."""

    html: str
    rank: tuple[bool, bool, bool]
    """Whether it is a closed document, ends with a tag, and is a document."""
    headings: frozenset[str]

    def replaces(self, earlier: "_Candidate") -> bool:
        """A later page is the revision, unless it is less complete, or so short that it is only an example."""
        if self.rank != earlier.rank:
            return self.rank > earlier.rank
        share = len(self.html) / len(earlier.html)
        if self.headings & earlier.headings:
            return share >= 0.05 or len(self.html) > _LONGEST_SNIPPET
        return share >= 0.5 or (self.rank[0] and len(self.html) > _LONGEST_SNIPPET)


def whole_characters(text: str) -> str:
    """Replace unpaired surrogates, which JSON can spell but UTF-8 cannot encode."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _past(pattern: re.Pattern[str], text: str, at: int = 0) -> int:
    return match.end() if (match := pattern.match(text, at)) else at


def _unescaped(characters: str) -> str:
    return whole_characters(json.loads(f'"{characters}"', strict=False))


def _candidate(html: str, closed: bool) -> _Candidate:
    document = bool(_DOCUMENT_OPENS.search(html))
    return _Candidate(html, (closed and document, html.endswith(">"), document), frozenset(_HEADING.findall(html)))


def _read(text: str, wrappers: int = 0) -> tuple[_Candidate | None, int]:
    """The best page in a text, and where the last thinking ends."""
    markup, best, answer_start = Markup(text), None, 0
    at = _past(_SPACE, text)
    in_page = markup.begins_at(at)
    while True:
        found = None
        if in_page:
            extent, in_page = markup.page_at(at), False
            html = text[at : extent.end].rstrip().removesuffix("```").rstrip()
            found, at = _candidate(html, extent.closed) if _TAG.search(html) else None, max(extent.end, at + 1)
        elif not (event := _IN_PROSE.search(text, at)):
            return best, answer_start
        elif event["thinking"] or event["thought"]:
            close = _THINKING_CLOSES.search(text, event.start())
            at = close.end() if close else len(text)
            if event["thought"] or not best:
                best, answer_start = None, at
                at = _past(_SPACE, text, at)
                in_page = markup.begins_at(at)
        elif event["string"] is None:
            at = event.end()
            in_page = event.lastgroup == "document" or (event.lastgroup == "fence" and markup.begins_at(at))
        else:
            at = event.end()
            if wrappers < _MOST_WRAPPERS and not _ASIDE_KEY.search(event["key"] or ""):
                found, _ = _read(_unescaped(event["string"]).strip(), wrappers + 1)
        if found and (not best or found.replaces(best)):
            best = found


def _is_escaped(text: str) -> bool:
    """Whether it is the inside of a JSON string, as a stored design can be."""
    sign = None if "\n" in text or "\\" not in text else _ESCAPE_IN_MARKUP.search(text)
    return bool(sign and not sign["text"] and _ESCAPED.fullmatch(text))


def _is_one_document(text: str) -> bool:
    """The usual case, which needs no parsing."""
    start = _past(_OPENING, text)
    return start > 0 and text.endswith("</html>") and not _BOUNDARY.search(text, start, len(text) - len("</html>"))


def _unwrapped(answer: str) -> str:
    text = _LINE_END.sub("\n", answer).strip()
    if text.startswith("<") and _is_escaped(text):
        return _unescaped(text)
    if _is_one_document(text):
        return text
    best, answer_start = _read(text)
    if best:
        return best.html
    # A fragment may begin with an element that HTML does not have.
    rest = text[answer_start:].strip()
    return rest.removesuffix("```").rstrip() if rest.startswith("<") else ""


def after_thinking(answer: str) -> str:
    """What follows a model's thinking, in an answer that holds a page from its start. Empty if it never ends."""
    page, answer_start = _read(answer)
    if not page and looks_like_code(rest := past_thinking(answer)):
        return rest
    return answer[answer_start:]


def _json_values(text: str) -> list[str]:
    """The strings of a JSON object that could be its answer."""
    try:
        fields = json.loads(text, strict=False) if text.startswith("{") else {}
    except (ValueError, RecursionError):
        return []
    return [whole_characters(v).strip() for k, v in fields.items() if isinstance(v, str) and not _ASIDE_KEY.search(k)]


def _component_in(answer: str) -> Component | None:
    """None also if there is an HTML document outside the component's source."""
    if "export" not in answer:
        return None
    whole = _LINE_END.sub("\n", answer)
    text = past_thinking(whole).strip()
    values = _json_values(text)
    if not (source := next(filter(None, map(source_in, values or [text])), None)):
        return None
    pages = [_read(part.replace(source, ""))[0] for part in values or [whole]]
    documents = [page.html for page in pages if page and page.rank[2]]
    # The index.html of a React project shows nothing. The component does not stand for it if it would lose its CSS.
    if not _STYLE_RULES.search(text):
        documents = [html for html in documents if not _ONLY_A_MOUNT_POINT.search(html)]
    return None if documents else Component(source)


def component_file(text: str, name: str) -> str:
    """The marked source of a .tsx or .jsx file. The file is taken whole, unless it is a reply with a code fence."""
    text = _LINE_END.sub("\n", text).lstrip("\ufeff").rstrip()
    fence = re.search(FENCE, text, FLAGS)
    is_reply = fence and not looks_like_code(text[: fence.start()])
    component = component_of(text) or (_component_in(text) if is_reply else None)
    return Component(component.source if component else text, name).text


def html_in(answer: str) -> str | None:
    """The last whole page in an answer, or else its React component's marked source. None if there is neither."""
    if component := component_of(answer) or _component_in(answer):
        return component.text
    for _ in range(2 * _MOST_WRAPPERS):
        answer, wrapped = _unwrapped(answer), answer
        if answer == wrapped:
            break
    return answer if _TAG.search(answer) else None
