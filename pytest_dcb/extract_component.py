"""Finds a React component's source in a model's answer, and marks it so that it can stand where a page's HTML does.

The mark is a last line that names the file. Being part of the text, it goes wherever a design is stored or saved.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from pytest_dcb.markup import DOCUMENT_OPENS, FENCE, THINKING_CLOSES, THINKING_OPENS, Markup

COMPONENT_SUFFIXES = (".tsx", ".jsx")
_ENTRY_STEMS = ("app", "page", "index")

_MARK = "//# component="
_DEFAULT_EXPORT = re.compile(
    r"(?:^|(?<=[;}]))[ \t]*+export\s++(?:default\s++(?:(?:async\s++)?function\s*+(?P<function>[\w$]*+)\s*+[(<]"
    r"|class\s[\w$ ]{0,80}extends\b|(?P<name>[\w$]++)[ \t]*+(?:;|//|$)|[\w$.]*+\(|\w++\s*+=>)"
    r"|\{[^{}]{0,500}?\bas\s++default\b)",
    re.MULTILINE,
)
_DRAWS = re.compile(r"</[A-Za-z>]|/>|createElement\(|return\s*+\(?\s*+<[A-Za-z]")
_FENCE_LINE = re.compile(rf"(?P<fence>{FENCE})(?P<language>[^\n`]*+)$", re.MULTILINE)
_CODE_BEGINS = re.compile(
    r"""^[ \t]*+(?:["']use \w++["']|import\s*+(?:[{*"']|(?:type\s++)?[\w$]*+\s*+(?:[,{]|from\s*+["']))|/[/*]"""
    r"|export\s++(?:default|const|function|type|interface|enum|class)\s|(?:const|let|var)\s++(?:[{\[]|[\w$]++\s*+[=:])"
    r"|(?:async\s++)?function\s++[\w$]++\s*+[(<]|(?:interface|type|enum|class)\s++[\w$]++\s*+(?:[{=<]|extends\b))",
    re.MULTILINE,
)
_CODE_LINE = re.compile(
    r"^(?:[ \t]*+[})\]].*|export\s.*|[ \t]++<.*|.*(?:[;}]|\*/)[ \t]*+(?://.*)?|const\s.*|[\w$]++\.[\w$]++\s*+[=(].*)$",
    re.MULTILINE,
)
_PAGE_BEGINS = re.compile(rf"^{DOCUMENT_OPENS}|{FENCE}", re.IGNORECASE | re.MULTILINE)
_TAG_BEGINS_LINE = re.compile(r"^[ \t]*+(?=<)|(?=<script\b)", re.MULTILINE)
# Lower case only: `<Analysis>` is an element of the component.
_THINKING_OPENS, _THINKING_CLOSES = re.compile(rf"\s*+{THINKING_OPENS}"), re.compile(THINKING_CLOSES)
_IMPORTED_NAME = re.compile(r"""^import\s++([\w$]++)[^\n"']*+["'][.@]{1,2}/""", re.MULTILINE)
_LONGEST_EXAMPLE = 300


class Component(NamedTuple):
    source: str
    name: str = "App.tsx"
    """Its path in the design's folder, from which its imports are resolved."""

    @property
    def text(self) -> str:
        """The source with its mark."""
        return f"{self.source}\n{_MARK}{self.name}"


def component_of(text: str) -> Component | None:
    """The component that a design's text is, or None if that is HTML."""
    last_line = text.rfind("\n") + 1
    if not (last_line and text.startswith(_MARK, last_line) and is_component_file(text[-4:])):
        return None
    return Component(text[: last_line - 1], text[last_line + len(_MARK) :])


def is_component_file(name: str) -> bool:
    return name.lower().endswith(COMPONENT_SUFFIXES)


def component_entries(names: list[str]) -> list[str]:
    """The files that could be the entry point: the App, page or index nearest the top, or else all nearest the top."""
    found = [name for name in names if is_component_file(name)]
    for stem in _ENTRY_STEMS:
        if named := [name for name in found if posixpath.basename(name)[:-4].lower() == stem]:
            found = named
            break
    top = min((name.count("/") for name in found), default=0)
    return [name for name in found if name.count("/") == top]


def past_thinking(answer: str) -> str:
    """What follows the model's thinking. Empty if that never ends."""
    rest = _THINKING_CLOSES.split(answer)[-1].lstrip("\ufeff")
    return "" if _THINKING_OPENS.match(rest) else rest


def looks_like_code(text: str) -> bool:
    """Whether a script begins in the text before any HTML does. It need not be whole."""
    return _code_start(text) is not None


def _code_start(text: str) -> int | None:
    if not (code := _CODE_BEGINS.search(text)):
        return None
    lead = text[: code.start()]
    markup = Markup(lead)
    if re.search(DOCUMENT_OPENS + r"\s*+<", lead, re.IGNORECASE):
        return None
    return None if any(markup.begins_at(tag.end()) for tag in _TAG_BEGINS_LINE.finditer(lead)) else code.start()


def _fenced(text: str) -> Iterator[str]:
    opening = None
    for line in _FENCE_LINE.finditer(text):
        if opening is None:
            opening = line
        elif not line["language"].strip() and line["fence"].strip().startswith(opening["fence"].strip()):
            yield text[opening.end() : line.start()]
            opening = None
    if opening:
        yield text[opening.end() :]


def _bare(text: str) -> str:
    """From the first line of code to the last, before any fence or HTML document that follows."""
    if (start := _code_start(text)) is None or not (export := _DEFAULT_EXPORT.search(text, start)):
        return ""
    following = _PAGE_BEGINS.search(text, start)
    in_a_template = following and text.count("`", start, following.start()) % 2
    end = following.start() if following and not in_a_template else len(text)
    last = max((line.end() for line in _CODE_LINE.finditer(text, start, end)), default=end)
    return text[start : max(last, min(export.end(), end))]


def _is_component(code: str) -> bool:
    return not code.startswith("<") and bool(_DEFAULT_EXPORT.search(code) and _DRAWS.search(code))


def _exported_name(code: str) -> str:
    export = _DEFAULT_EXPORT.search(code)
    return (export["function"] or export["name"] or "") if export else ""


def source_in(answer: str) -> str | None:
    """The component in an answer that is past its thinking: code that draws something and has a default export.

    Of several, a later one is the revision unless it is much shorter, and one that another imports is only a part.
    """
    if "export" not in answer or Markup(answer).begins_at(0):
        return None
    blocks = [code for block in _fenced(answer) if _is_component(code := block.strip())]
    if not blocks:
        return code if _is_component(code := _bare(answer).strip()) else None
    parts = {name for code in blocks if len(code) > _LONGEST_EXAMPLE for name in _IMPORTED_NAME.findall(code)}
    best = ""
    for code in [code for code in blocks if _exported_name(code) not in parts] or blocks:
        if 2 * len(code) >= len(best):
            best = code
    return best
