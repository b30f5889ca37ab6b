"""Loads and validates a suite from a folder of TOML files, with `briefs/` and `criteria/`."""

import re
import unicodedata
from pathlib import Path
from typing import Any

from msgspec import Struct

from pytest_dcb.errors import UsageError
from pytest_dcb.files import convert, read_toml
from pytest_dcb.suite.locale_tag import locale_tag
from pytest_dcb.suite.model import ID_PATTERN, Brief, Criterion, Suite, Words, viewport_of
from pytest_dcb.suite.prompting import DEFAULT_PROMPTING, declared_prompting
from pytest_dcb.suite.published import is_published_subset, load_published_subset


class Display(Struct, forbid_unknown_fields=True):
    """How a brief's designs are opened. A brief's own fields outrank those of `suite.toml`."""

    viewport: str | None = None
    locale: str | None = None
    route: str | None = None

    def __post_init__(self) -> None:
        if self.viewport is not None:
            viewport_of(self.viewport)
        if self.locale is not None:
            self.locale = locale_tag(self.locale)
        if self.route is not None and not re.match(r"/(?!/)[^\s\\]*\Z", self.route):
            raise ValueError('`route` is a path with no spaces, such as "/budget"')


class _BriefTable(Display):
    vertical: str = ""
    domain: Words | None = None
    brand: Words | None = None
    content: Words | None = None
    prompt: Words | None = None


class _TaskFile(Struct, forbid_unknown_fields=True):
    briefs: dict[str, Any]
    archetype: Words = "screen"
    goal: Words | None = None


class _CriteriaFile(Struct, forbid_unknown_fields=True):
    criteria: list[dict[str, Any]]


class _SuiteFile(Display):
    name: str = ""
    version: str = ""
    wrapper: str | None = None
    wrapper_file: str | None = None
    criteria: list[dict[str, Any]] = []


def builtin_folder() -> Path:
    """Inside the package in a wheel, and at the top of the repository in a checkout."""
    packaged = Path(__file__).with_name("builtin")
    return packaged if packaged.is_dir() else Path(__file__).parents[2]


def load_suite(folder: Path | None = None) -> Suite:
    """The suite in a folder, or the built-in one. Raises `UsageError` for any mistake in it."""
    if folder and is_published_subset(folder):
        return load_published_subset(folder)
    builtin, folder = folder is None, folder or builtin_folder()
    about = folder / "suite.toml"
    declared = convert(read_toml(about), _SuiteFile, str(about)) if builtin or about.is_file() else _SuiteFile()
    shared = _criteria_of(declared.criteria, about)
    briefs = [
        brief.with_shared(shared, str(folder / "criteria" / f"{brief.id}.toml"))
        for brief in _read_briefs(folder, declared)
    ]
    prompting = declared_prompting(declared.wrapper, declared.wrapper_file, folder, str(about)) or DEFAULT_PROMPTING
    return Suite(declared.name or folder.resolve().name, declared.version, briefs, folder, builtin, shared, prompting)


def _toml_files(folder: Path) -> dict[str, Path]:
    paths = (path for path in sorted(folder.glob("*")) if path.suffix.lower() == ".toml" and path.name[0] != ".")
    return {unicodedata.normalize("NFC", path.stem): path for path in paths}


def _read_briefs(folder: Path, defaults: Display) -> list[Brief]:
    task_files, criteria_files = _toml_files(folder / "briefs"), _toml_files(folder / "criteria")
    if not task_files:
        raise UsageError(
            f"{folder / 'briefs'} holds no .toml file. A suite is a folder with briefs/ and criteria/: "
            "correct the path, or start one with `pytest-dcb init`."
        )
    briefs: dict[str, Brief] = {}
    for task, path in task_files.items():
        for brief in _read_task(task, path, defaults):
            # Ids name files, and some file systems ignore case.
            if (first := briefs.setdefault(brief.id.casefold(), brief)) is not brief:
                raise UsageError(f"{path}, [briefs.{brief.id}]: {task_files[first.task]} has that id too. Rename one.")
            if criteria_file := criteria_files.pop(brief.id, None):
                brief.criteria = _read_criteria(criteria_file)
    if criteria_files:
        name, path = next(iter(criteria_files.items()))
        raise UsageError(
            f"{path}: no brief has the id `{name}`. Name the file after a [briefs.ID] table, or remove it."
        )
    return list(briefs.values())


def _read_task(task: str, path: Path, defaults: Display) -> list[Brief]:
    declared = convert(read_toml(path), _TaskFile, str(path))
    if not 1 <= len(declared.briefs) <= 2:
        raise UsageError(
            f"{path}, field `briefs`: a task has one or two briefs, not {len(declared.briefs)}. "
            "Give each task a file of its own."
        )
    briefs = []
    for name, table in declared.briefs.items():
        brief_id, where = unicodedata.normalize("NFC", name), f"{path}, [briefs.{name}]"
        if not re.match(ID_PATTERN, brief_id):
            raise UsageError(f"{where}: an id holds only letters, digits, `_`, `.` and `-`. Rename the brief.")
        parts = convert(table, _BriefTable, where)
        prompt = _prompt_of(declared.goal, parts, where)
        brief = Brief(brief_id, task, declared.archetype.strip(), prompt, vertical=parts.vertical)
        if viewport := parts.viewport or defaults.viewport:
            brief.viewport = viewport_of(viewport)
        brief.locale, brief.route = parts.locale or defaults.locale, parts.route or defaults.route
        briefs.append(brief)
    return briefs


def _prompt_of(goal: str | None, brief: _BriefTable, where: str) -> str:
    parts = {"domain": brief.domain, "brand": brief.brand, "content": brief.content}
    if brief.prompt:
        if given := [name for name, value in parts.items() if value]:
            raise UsageError(f"{where}: `{given[0]}` cannot stand beside `prompt`. Move it into the prompt.")
        return brief.prompt.strip()
    lines = {"goal": goal, **parts}
    if missing := [name for name, value in lines.items() if not value]:
        raise UsageError(
            f"{where}: field `{missing[0]}` is missing. Give the task a goal and the brief a domain, a brand "
            "and content, or give the brief one free-form `prompt`."
        )
    return "\n".join(f"{name.capitalize()}: {value.strip()}" for name, value in lines.items() if value)


def _read_criteria(path: Path) -> list[Criterion]:
    if not (declared := read_toml(path)):
        raise UsageError(
            f"{path} is empty, or holds only comments. Add a [[criteria]] table; "
            "for a brief with no criteria, write `criteria = []` or delete the file."
        )
    return _criteria_of(convert(declared, _CriteriaFile, str(path)).criteria, path)


def _criteria_of(tables: list[dict[str, Any]], path: Path) -> list[Criterion]:
    criteria: dict[str, Criterion] = {}
    for number, table in enumerate(tables, 1):
        criterion = convert(table, Criterion, f"{path}, criterion {table.get('id', number)}")
        if criteria.setdefault(criterion.id, criterion) is not criterion:
            raise UsageError(f"{path}, field `id`: two criteria are `{criterion.id}`. Give each its own id.")
    return list(criteria.values())
