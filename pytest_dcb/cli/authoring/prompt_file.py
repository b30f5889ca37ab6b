"""Reads a user's CSV or JSON Lines file of prompts into rows, for `pytest-dcb init --from`."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from pytest_dcb.errors import UsageError

MAX_BYTES, MAX_ROWS = 50_000_000, 10_000

_SURELY_PROMPT = ("prompt", "prompts", "brief", "briefs", "userprompt", "prompttext", "brieftext")
_MAYBE_PROMPT = (
    *("instruction", "instructions", "request", "userrequest", "input", "userinput", "query", "question"),
    *("message", "messages", "usermessage", "task", "description", "text", "content"),
)
_OTHER_FIELDS = {
    "id": ("id", "briefid", "promptid", "taskid", "slug", "key", "name", "title"),
    "viewport": ("viewport",),
    "locale": ("locale",),
    "route": ("route",),
    "archetype": ("archetype",),
}
_TELLING_VALUES = {
    "viewport": re.compile(r"(?i)phone|mobile|tablet|desktop"),
    "locale": re.compile(r"[a-z]{2}[-_][A-Z]{2}"),
}
_DELIMITERS = "\t;,|"
_NO_DELIMITER = "\x1f"
_HEADER_WITHIN = 10
_LONGEST_COLUMN_NAME = 30
_BLANK = re.compile(r"\s*")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


@dataclass
class PromptTable:
    header: list[str]
    """Empty if the file has none."""
    rows: list[Row]
    columns: dict[str, int]
    """The column of `prompt`, and of each other field that the file has."""

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line number, and its fields that are not empty."""
        for row in self.rows:
            yield row.line, {field: row.cell(column) for field, column in self.columns.items() if row.cell(column)}

    def description(self) -> str:
        """Which column was read as what, since some of that is inferred."""
        width = max(len(row.cells) for row in self.rows)
        names = [f"`{name}`" for name in self.header] or [f"column {n + 1}" for n in range(width)]
        used = ", ".join(f"{field} from {names[column]}" for field, column in self.columns.items())
        unused = [name for n, name in enumerate(names) if n not in self.columns.values() and name != "``"]
        text = f"Read from line {self.rows[0].line} on: {used}."
        if not unused:
            return text
        absent = " or ".join(f"`{field}`" for field in _TELLING_VALUES if field not in self.columns)
        hint = f" If one gives the {absent}, rename it so." if absent else ""
        return f"{text} Not used: {', '.join(unused)}.{hint}"


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UsageError(f"{path} is over {MAX_BYTES // 10**6} MB. Keep only the prompts that you want to run.")
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise UsageError(
            f"{path} is not UTF-8 or UTF-16 text (see byte {error.start}). Save it as CSV UTF-8."
        ) from error


def _json_values(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    """Each value with the line on which it begins. An array stands for its items."""
    position, line, decoder = 0, 1, json.JSONDecoder(strict=False)
    while (blank := _BLANK.match(text, position)) and blank.end() < len(text):
        line += blank[0].count("\n")
        try:
            value, position = decoder.raw_decode(text, blank.end())
        except json.JSONDecodeError as error:
            raise UsageError(f"{path}, line {error.lineno} is not valid JSON: {error.msg}. Correct it.") from None
        except (RecursionError, ValueError):
            raise UsageError(f"{path}, line {line} is nested too deeply or holds a huge number. Remove it.") from None
        yield from ((line, item) for item in (value if isinstance(value, list) else [value]))
        line += text.count("\n", blank.end(), position)


def _json_cell(value: Any) -> str:
    """A chat gives its user's first message, and a width with a height gives a viewport."""
    match value:
        case str() | int() | float():
            return str(value).strip()
        case [int(width), int(height)] | {"width": int(width), "height": int(height)}:
            return f"{width}x{height}"
        case [{"role": _}, *_]:
            turns = (turn for turn in value if isinstance(turn, dict) and turn.get("role") == "user")
            return _json_cell(next(turns, {}).get("content"))
        case [{"type": _}, *_]:
            return "\n".join(_json_cell(part.get("text")) for part in value if isinstance(part, dict)).strip()
    return ""


def _json_rows(text: str, path: Path) -> tuple[list[str], list[Row]]:
    records = [(line, one if isinstance(one, dict) else {"prompt": one}) for line, one in _json_values(text, path)]
    names = {_key(name): name for _, record in records for name in record}
    rows = []
    for line, record in records:
        by_key = {_key(name): value for name, value in record.items()}
        rows.append(Row(line, [_json_cell(by_key.get(key)) for key in names]))
    return list(names.values()), rows


def _split(text: str, delimiter: str, *, strict: bool = False) -> Iterator[Row]:
    """The rows that are not blank. Raises `csv.Error`, whose message begins with the row's line."""
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict), 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(f"line {line}: {error}") from None


def _named_header(text: str, prompt_names: tuple[str, ...]) -> tuple[str, Row] | None:
    """The delimiter and the row that give the most known column names. Only titles may stand above that row."""
    known, found = {*prompt_names, *(name for names in _OTHER_FIELDS.values() for name in names)}, []
    for delimiter in _NO_DELIMITER + _DELIMITERS:
        widest = 0
        for _, row in zip(range(_HEADER_WITHIN), _split(text, delimiter), strict=False):
            keys = [_key(cell) for cell in row.cells]
            if not set(keys).isdisjoint(prompt_names) and (not widest or row.filled > widest):
                found.append(((len(known.intersection(keys)), len(keys)), delimiter, row))
            widest = max(widest, row.filled)
    return max(found, key=lambda one: one[0])[1:] if found else None


def _is_word_column(rows: list[Row], column: int) -> bool:
    return all(re.fullmatch(r"[\w.-]{1,60}", row.cell(column), re.ASCII) for row in rows)


def _even_delimiter(text: str, path: Path) -> str:
    """The delimiter that gives every row the same number of cells. Punctuation, which a space follows, is none."""
    for delimiter in _DELIMITERS:
        rows = list(_split(text, delimiter))
        widths = {len(row.cells) for row in rows}
        separates = delimiter == "\t" or re.search(rf"{re.escape(delimiter)}(?![ \d])|\D{re.escape(delimiter)}\d", text)
        if len(widths) == 1 and widths != {1} and (separates or _is_word_column(rows, 0)):
            return delimiter
        if rows and 1 not in widths and separates and _is_word_column(rows, 0):
            odd = next(row for row in rows if len(row.cells) != len(rows[0].cells))
            raise UsageError(
                f"{path}, line {odd.line} has {len(odd.cells)} cells, and the first row has {len(rows[0].cells)}. "
                f"Put text that holds {delimiter!r} in quotes, and add a header that names the `prompt` column."
            )
    return _NO_DELIMITER


def _longest_column(rows: list[Row], columns: list[int]) -> int:
    return max(columns, key=lambda column: sum(len(row.cell(column)) for row in rows))


def _begins_with_header(rows: list[Row]) -> bool:
    """Above prompts, a header of unknown names shows by its `id`, or by being far shorter than they are."""
    if "id" in map(_key, rows[0].cells):
        return True
    column = _longest_column(rows, list(range(len(rows[0].cells))))
    name = rows[0].cell(column)
    if len(rows) < 2 or len(name) > _LONGEST_COLUMN_NAME or len(name.split()) > 2:
        return False
    return 2 * len(name) <= fmean(len(row.cell(column)) for row in rows[1:])


def _without_titles(rows: list[Row]) -> list[Row]:
    """A spreadsheet pads a title above its table with empty cells."""
    first = next((n for n, row in enumerate(rows[:_HEADER_WITHIN]) if row.filled > 1), 0)
    if not first:
        return rows
    prompts = _longest_column(rows, list(range(len(rows[first].cells))))
    return rows if any(row.cell(prompts) for row in rows[:first]) else rows[first:]


def _csv_rows(text: str, path: Path, column: str | None) -> tuple[list[str], list[Row]]:
    # Excel's line that names the delimiter is no row.
    text = re.sub(r'\A"?sep=.*', "", text)
    numbered = column is not None and column.isdecimal()
    prompt_names = (_key(column),) if column else (*_SURELY_PROMPT, *_MAYBE_PROMPT)
    try:
        named = None if numbered else _named_header(text, prompt_names)
        delimiter = named[0] if named else _even_delimiter(text, path)
        rows = list(_split(text, delimiter, strict=True))
    except csv.Error as error:
        raise UsageError(f'{path}, {error}. Put a cell that holds quotes in quotes, and write each " as "".') from None
    if not named:
        rows = _without_titles(rows)
    if named:
        header = named[1]
    elif rows and not numbered and _begins_with_header(rows):
        header = rows[0]
    else:
        return [], rows
    rows = [row for row in rows if row.line > header.line and row.cells != header.cells]
    for row in rows:
        if any(row.cells[len(header.cells) :]):
            raise UsageError(
                f"{path}, line {row.line} has more cells than the header. Put text that holds {delimiter!r} in quotes."
            )
    return header.cells, rows


def _columns(header: list[str], rows: list[Row], path: Path, column: str | None) -> dict[str, int]:
    keys, every = [_key(name) for name in header], list(range(len(header) or len(rows[0].cells)))
    if column is None:
        named = ([n for n, key in enumerate(keys) if key in names] for names in (_SURELY_PROMPT, _MAYBE_PROMPT))
        unnamed = [n for n in every if not keys or keys[n] not in _OTHER_FIELDS]
        if not (candidates := next(filter(None, named), unnamed)):
            raise UsageError(f"{path} has no column of prompts, only {', '.join(header)}. Add one called `prompt`.")
    else:
        candidates = [n for n in every if column == str(n + 1) or (keys and keys[n] == _key(column))]
        if not candidates:
            known = ", ".join(header) or f"1 to {len(every)}"
            raise UsageError(f"--column: {path} has no column `{column}`. Use one of: {known}.")
    found = {"prompt": _longest_column(rows, candidates)}
    for field, names in _OTHER_FIELDS.items():
        if places := [keys.index(name) for name in names if name in keys and keys.index(name) != found["prompt"]]:
            found[field] = places[0]
    for field, pattern in _TELLING_VALUES.items():
        for n in every:
            cells = [row.cell(n) for row in rows if row.cell(n)]
            if cells and n not in found.values() and all(map(pattern.fullmatch, cells)):
                found.setdefault(field, n)
    begins_with_ids = _is_word_column(rows, 0) and len({row.cell(0) for row in rows}) == len(rows)
    if begins_with_ids and 0 not in found.values():
        found.setdefault("id", 0)
    return found


def read_prompts(path: Path, column: str | None = None) -> PromptTable:
    """`column` is the name of the prompts' column, or its number in a file with no header. Raises `UsageError`."""
    text = re.sub(r"\r\n?", "\n", _text_of(path))
    if "\0" in text:
        raise UsageError(f"{path} is not a text file. Save it as CSV UTF-8.")
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or re.match(r'\s*(\[\s*)?\{\s*"', text)
    header, rows = _json_rows(text, path) if is_json else _csv_rows(text, path, column)
    if not (rows := [row for row in rows if row.filled]):
        raise UsageError(f"{path} holds no prompt. Give it one a row, or a line of JSON each.")
    if len(rows) > MAX_ROWS:
        raise UsageError(f"{path} has {len(rows):,} rows; the limit is {MAX_ROWS:,}. Keep those that you want to run.")
    return PromptTable(header, rows, _columns(header, rows, path, column))
