"""Lines, headings and tables, and their rendering for a terminal or as Markdown. All text is escaped here."""

import re
from dataclasses import dataclass
from typing import Literal

from tabulate import tabulate

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub Actions reads these in a log as commands.
_WORKFLOW_COMMAND = re.compile(r"(?m)(?<=#)(?=#\[)|(?<=^:)(?=:)|(?<=\s:)(?=:)")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#!$]|(?<=\w)@|@(?=\w)|:(?=//|[a-z_+-]+:)|(?<=www)\.|^[-+=]|(?<=^\d)[.)]")

Tone = Literal["plain", "good", "bad", "warning"]


@dataclass(frozen=True)
class Line:
    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Heading(Line):
    pass


@dataclass(frozen=True)
class Bullet(Line):
    pass


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]


Block = Line | Table


def printable(text: str) -> str:
    """Safe for a terminal or a CI log: control codes are shown, not obeyed."""
    shown = _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
    return _WORKFLOW_COMMAND.sub(" ", shown)


def _one_line(text: str) -> str:
    return printable(" ".join(text.splitlines()))


def _literal(text: str) -> str:
    """Character references, which no Markdown dialect reads as markup."""
    return _MARKUP.sub(lambda match: f"&#{ord(match[0])};", _one_line(text).strip())


def terminal_lines(blocks: list[Block]) -> list[Line]:
    lines: list[Line] = []
    for block in blocks:
        if isinstance(block, Table):
            rows = [[_one_line(cell) for cell in row] for row in [block.header, *block.rows]]
            lines += map(Line, tabulate(rows, "firstrow", disable_numparse=True).splitlines())
        elif isinstance(block, Heading):
            lines += [Line(""), Heading(_one_line(block.text), block.tone)]
        else:
            indent = "  " if isinstance(block, Bullet) else ""
            lines.append(Line(indent + printable(block.text), block.tone))
    return lines


def as_text(blocks: list[Block]) -> str:
    return "\n".join(line.text for line in terminal_lines(blocks)).strip()


def as_markdown(blocks: list[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Table):
            rows = [[_literal(cell) for cell in row] for row in [block.header, *block.rows]]
            parts.append(f"\n{tabulate(rows, 'firstrow', 'github', disable_numparse=True)}\n")
        elif isinstance(block, Bullet):
            parts.append(f"- {_literal(block.text)}")
        elif isinstance(block, Heading):
            parts.append(f"\n### {_literal(block.text)}\n")
        else:
            parts.append(f"\n{_literal(block.text)}\n")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(parts)).strip() + "\n"
