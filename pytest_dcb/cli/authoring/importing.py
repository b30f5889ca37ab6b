"""Turns the rows of a file of prompts into a suite's brief files, for `pytest-dcb init --from`."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from pytest_dcb.cli.authoring.prompt_file import PromptTable
from pytest_dcb.cli.authoring.toml_text import toml_text, toml_value
from pytest_dcb.display import DESKTOP
from pytest_dcb.errors import UsageError
from pytest_dcb.extract import whole_characters
from pytest_dcb.files import convert
from pytest_dcb.store import key_of
from pytest_dcb.suite import Brief
from pytest_dcb.suite.load import Display
from pytest_dcb.suite.model import ID_PATTERN, viewport_of

LINT_FILE = """\
# These briefs are real requests. What they ask for is a requirement, and they need no pair and no full set of criteria.
skip = ["style", "duplicate", "unpaired", "no-criteria", "category", "value"]
"""

_DEVICES = {"desktop": "1280x720", "tablet": "768x1024", "phone": "390x844", "mobile": "390x844"}
_LONGEST_ID, _LONGEST_SLUG = 60, 32
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|\Z)", re.IGNORECASE)
_LOCALE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*")


@dataclass
class Imported:
    files: dict[str, str] = field(default_factory=dict)
    """The text of each new brief's file, by the brief's id."""
    kept: int = 0
    """How many of the briefs the suite has already."""
    notes: list[str] = field(default_factory=list)


def _is_usable(id: str) -> bool:
    return bool(re.match(ID_PATTERN, id)) and len(id) <= _LONGEST_ID and not _RESERVED_ON_WINDOWS.match(id)


def _slug(text: str, longest: int) -> str:
    """Its first whole words, in lower case and joined by hyphens."""
    slug = "-".join(re.findall(r"[^\W_]+", text[:500].lower()))
    return slug if len(slug) <= longest else slug[: longest + 1].rpartition("-")[0] or slug[:longest]


def _id_for(given: str, fields: dict[str, str]) -> str:
    """An id that is made up depends on its row alone, so that it stays when other rows come and go."""
    for id in (given, _slug(given, _LONGEST_ID)):
        if _is_usable(id):
            return id
    return f"{_slug(fields['prompt'], _LONGEST_SLUG) or 'brief'}-{key_of(fields)[:4]}"


def _display_fields(record: dict[str, str], where: str) -> dict[str, str]:
    """The row's viewport, locale and route, as a brief spells them."""
    fields = {name: record[name] for name in Display.__struct_fields__ if name in record}
    if viewport := fields.get("viewport", "").lower():
        fields["viewport"] = _DEVICES.get(viewport, viewport.replace("px", "").strip())
    if locale := fields.get("locale"):
        fields["locale"] = locale.replace("_", "-")
        if not _LOCALE.fullmatch(fields["locale"]):
            raise UsageError(f"{where}: `{locale}` is no locale. Write a tag such as de-DE.")
    convert(fields, Display, where)
    return fields


def _brief_file(id: str, fields: dict[str, str], archetype: str) -> str:
    lines = [f"archetype = {toml_value(archetype)}", ""] if archetype else []
    lines.append(f"[briefs.{id if re.fullmatch(r'[A-Za-z0-9_-]+', id) else toml_value(id)}]")
    return "\n".join([*lines, *(f"{name} = {toml_text(value)}" for name, value in fields.items()), ""])


def _changed_fields(brief: Brief, fields: dict[str, str]) -> list[str]:
    """Those that the row gives and the suite's brief has otherwise."""
    display = Display(fields.get("viewport"), fields.get("locale"), fields.get("route"))
    pairs = {
        "prompt": (fields["prompt"], brief.prompt),
        "viewport": (display.viewport and viewport_of(display.viewport), brief.viewport or DESKTOP),
        "locale": (display.locale, brief.locale),
        "route": (display.route, brief.route),
    }
    return [name for name, (given, present) in pairs.items() if given and given != present]


def import_briefs(table: PromptTable, path: Path, existing: list[Brief]) -> Imported:
    """Checks every row, and writes nothing. A brief whose id is among `existing` is left as it is there."""
    records = [(line, {k: whole_characters(v) for k, v in record.items()}) for line, record in table.records()]
    imported, in_suite = Imported(), {brief.id.casefold(): brief for brief in existing}
    task_files = {brief.task.casefold() for brief in existing} - in_suite.keys()
    given_ids = {record.get("id", "").casefold() for _, record in records}
    taken, first_lines = set(task_files), dict[str, int]()
    for line, record in records:
        if "prompt" not in record:
            imported.notes.append(f"Line {line} has no prompt, and was left out.")
            continue
        fields = {**_display_fields(record, f"{path}, line {line}"), "prompt": record["prompt"]}
        given = unicodedata.normalize("NFC", record.get("id", ""))
        if (key := key_of(given, fields)) in first_lines:
            imported.notes.append(f"Line {line} repeats line {first_lines[key]}, and was left out.")
            continue
        first_lines[key], id = line, _id_for(given, fields)
        if id.casefold() in taken or (id.casefold() != given.casefold() and id.casefold() in given_ids):
            numbered = (f"{id}-{number}" for number in count(2))
            id = next(one for one in numbered if one.casefold() not in taken and one.casefold() not in given_ids)
        taken.add(id.casefold())
        if given and id != given:
            imported.notes.append(f"Line {line}: the id `{given:.80}` is taken or cannot name a file, so it is `{id}`.")
        if (present := in_suite.get(id.casefold())) is None:
            imported.files[id] = _brief_file(id, fields, record.get("archetype", ""))
            continue
        imported.kept += 1
        if changed := " and ".join(_changed_fields(present, fields)):
            imported.notes.append(
                f"Line {line}: the suite's `{present.id}` has another {changed}, and was kept as it is."
            )
    if not first_lines:
        raise UsageError(f"{path} holds no prompt. {table.description()} Name the prompts' column with --column.")
    return imported
