"""Loads briefs, models and scores from a clone of the paper's repository, kombai-io/design-creativity-bench."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from pytest_dcb.errors import UsageError
from pytest_dcb.files import convert, read_csv, read_text
from pytest_dcb.suite.model import Brief, Criterion, Id, Suite
from pytest_dcb.suite.prompting import BRIEF, DEFAULT_PROMPTING, Prompting

T = TypeVar("T", bound=Struct)

_RESTORE = "Restore the file from the repository."
_THEIR_PLACEHOLDER, _THEIR_TOOL = "{task}", "submit_html"


class _TaskRow(Struct):
    prompt_id: Id
    task: Id
    archetype: str


class _CriteriaLine(Struct):
    prompt_id: str
    criteria: list[dict[str, Any]]
    vertical: str = ""


class PublishedModel(Struct):
    model: Id
    label: str
    lab: str


class _ScoreRow(Struct):
    model: str
    diversity: str


def is_published_subset(folder: Path) -> bool:
    return (folder / "data" / "tasks.csv").is_file()


def _rows(path: Path, shape: type[T]) -> list[T]:
    return read_csv(path, shape, _RESTORE)


def _criteria_lines(path: Path) -> dict[str, _CriteriaLine]:
    lines = {}
    for number, text in enumerate(read_text(path).split("\n"), 1):
        if text.strip():
            try:
                line = convert(msgspec.json.decode(text), _CriteriaLine, f"{path}, line {number}")
            except msgspec.DecodeError as error:
                raise UsageError(f"{path}, line {number}: {error}. {_RESTORE}") from None
            lines[line.prompt_id] = line
    return lines


def _criterion(entry: dict[str, Any], where: str) -> Criterion:
    fields: dict[str, Any] = {
        name: entry[name] for name in ("category", "source", "priority", "applies_if") if name in entry
    }
    return convert({"id": str(entry.get("id", "")), "text": entry.get("criterion"), **fields}, Criterion, where)


def _prompting(folder: Path) -> Prompting:
    """The prompt that the authors gave their panel, or ours for a copy that has only their data."""
    if not folder.is_dir():
        return DEFAULT_PROMPTING
    path = folder / "user_prompt_template.txt"
    if _THEIR_PLACEHOLDER not in (template := read_text(path).strip()):
        raise UsageError(f"{path} has no {_THEIR_PLACEHOLDER}, where the brief goes. {_RESTORE}")
    system = read_text(folder / "system_prompt.txt").strip()
    return Prompting(template.replace(_THEIR_PLACEHOLDER, BRIEF), system, _THEIR_TOOL, published=True)


def load_published_subset(folder: Path) -> Suite:
    data = folder / "data"
    criteria_path = data / "criteria.jsonl"
    lines = _criteria_lines(criteria_path)
    briefs = []
    for row in _rows(data / "tasks.csv", _TaskRow):
        if (line := lines.get(row.prompt_id)) is None:
            raise UsageError(f"{criteria_path} has no line for the brief {row.prompt_id}. {_RESTORE}")
        criteria = [_criterion(entry, f"{criteria_path}, brief {row.prompt_id}") for entry in line.criteria]
        prompt = read_text(data / "prompts" / f"{row.prompt_id}.md").strip()
        briefs.append(Brief(row.prompt_id, row.task, row.archetype, prompt, criteria, line.vertical))
    return Suite("the authors' public subset", "", briefs, folder, prompting=_prompting(folder / "generation"))


def published_models(folder: Path) -> list[tuple[PublishedModel, Path]]:
    """Each model with the folder of its designs."""
    return [(row, folder / "data" / "samples" / row.model) for row in _rows(folder / "data/models.csv", PublishedModel)]


def published_diversity(folder: Path) -> dict[str, float]:
    """The authors' own figure for each model on this subset."""
    path = folder / "data" / "reference" / "subset_scores.csv"
    try:
        return {row.model: float(row.diversity) for row in _rows(path, _ScoreRow)} if path.is_file() else {}
    except ValueError as error:
        raise UsageError(f"{path}, field `diversity`: {error}. {_RESTORE}") from None
