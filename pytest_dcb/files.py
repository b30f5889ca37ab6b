"""Reads the text, CSV and TOML files that users write, with errors that name the field and the fix."""

import csv
import difflib
import io
import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import tomli
from msgspec import inspect

from pytest_dcb.errors import UsageError

T = TypeVar("T")
Row = TypeVar("Row", bound=msgspec.Struct)


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text (see byte {error.start}). Save it as UTF-8.") from error


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        # The compiled form of tomllib, which reads the built-in suite three times as fast.
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        at = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(at[1]) - 1 if at else -1]
        # Escaped, so that a no-break space or a curly quote shows.
        raise UsageError(f"{path} is not valid TOML: {error}. Correct the line {line[:120]!a}.") from error


def read_csv(path: Path, shape: type[Row], advice: str = "") -> list[Row]:
    """A `shape` for each row that is not empty. `advice` ends a message about the file as a whole."""
    reader = csv.reader(io.StringIO(read_text(path)), skipinitialspace=True)
    fields, rows = {field.name.lower(): field for field in msgspec.structs.fields(shape)}, []
    try:
        filled = (cells for row in reader if any(cells := [cell.strip() for cell in row]))
        header = [fields.get(name.lower()) for name in next(filled, [])]
        if not all(field in header for field in fields.values() if field.required):
            names = ", ".join(field.name for field in fields.values() if field.required)
            raise UsageError(f"{path} needs a first line with the comma-separated columns {names}. {advice}".strip())
        for cells in filled:
            row = {
                field.name: cell
                for field, cell in zip(header, cells, strict=False)
                if field and (cell or field.required)
            }
            rows.append(convert(row, shape, f"{path}, line {reader.line_num}", strict=False))
    except csv.Error as error:
        raise UsageError(f"{path}, line {reader.line_num}: {error}. {advice}".strip()) from error
    if not rows:
        raise UsageError(f"{path} has no rows. {advice}".strip())
    return rows


def _parts(kind: inspect.Type) -> list[inspect.Type]:
    return list(kind.types) if isinstance(kind, inspect.UnionType) else [kind]


def _accepted(shape: type, field_path: str) -> list[str]:
    """The field names or the values that are right at this place in the shape."""
    kinds = [inspect.type_info(shape)]
    for step in re.findall(r"\w+|\[[^]]*\]", field_path):
        if step.startswith("["):
            kinds = [part for kind in kinds if isinstance(kind, inspect.ListType) for part in _parts(kind.item_type)]
        else:
            fields = [field for kind in kinds if isinstance(kind, inspect.StructType) for field in kind.fields]
            kinds = [part for field in fields if field.encode_name == step for part in _parts(field.type)]
    names = [field.encode_name for kind in kinds if isinstance(kind, inspect.StructType) for field in kind.fields]
    return names + [str(value) for kind in kinds if isinstance(kind, inspect.LiteralType) for value in kind.values]


def _fix_for(problem: str, accepted: list[str]) -> str:
    if wrong := re.search(r"(?:unknown field|Invalid enum value) [`']?([^`']*)", problem):
        close = difflib.get_close_matches(wrong[1].lower(), accepted, 1)
        return (f"Did you mean `{close[0]}`? " if close else "") + f"Use one of: {', '.join(accepted)}."
    if "missing required field" in problem:
        return "Add it."
    if "matching regex" in problem:
        return "It cannot be empty, and an id holds only letters, digits, `_`, `.` and `-`."
    if re.search(r"`str\b.*got `(int|float|bool|date|time)", problem):
        return "Put the value in quotes."
    return "Correct its value." if problem.startswith("Expected") else ""


def convert(data: object, shape: type[T], where: str, *, strict: bool = True) -> T:
    """Check parsed data against its shape. `where` names the file and the table in it."""
    try:
        return msgspec.convert(data, shape, strict=strict)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        field_path = place.strip(".`")
        fix = _fix_for(problem, _accepted(shape, field_path))
        field = f", field `{field_path}`" if field_path else ""
        raise UsageError(f"{where}{field}: {problem}. {fix}".strip()) from None
