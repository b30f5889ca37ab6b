"""Reads what callers hand the API: a design as HTML, a path or a dict of files, and a brief as an id or a prompt."""

import difflib
import re
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from pytest_dcb.design import (
    INDEX_NAMES,
    Design,
    design_from_files,
    design_from_text,
    entry_point_among,
    read_design,
    read_design_folder,
)
from pytest_dcb.errors import IncompleteError, UsageError
from pytest_dcb.files import convert
from pytest_dcb.suite import Brief, Criterion, Suite

DesignInput = str | PathLike[str] | Mapping[str, str | bytes]
CriterionInput = str | Mapping[str, Any]

_FILE_NAME = re.compile(r"(?:[^\s<>]|(?<=[/\\])[^/\\\n<>]{1,80}(?=[/\\])){1,200}\.html?", re.IGNORECASE)


def design_from(given: DesignInput) -> Design:
    """Raises `BrokenDesignError` if it holds no page, and `IncompleteError` if its file cannot be read."""
    if isinstance(given, str):
        if len(given) < 300 and _FILE_NAME.fullmatch(given):
            # Scored as an answer with no HTML, it would be a silent 0.
            raise UsageError(f"a str is read as HTML. To name a file, pass Path({given!r}).")
        return design_from_text(given)
    if isinstance(given, PathLike):
        return _design_at(Path(given))
    if isinstance(given, Mapping) and all(isinstance(k, str) and isinstance(v, str | bytes) for k, v in given.items()):
        return design_from_files(given)
    raise UsageError(f"a design is HTML as a str, a Path, or a dict of file names to contents, not {given!r:.80}.")


def _design_at(path: Path) -> Design:
    if not path.is_dir():
        return read_design(path)
    pages = [inner.name for inner in path.iterdir() if inner.suffix.lower() in (".html", ".htm")]
    if not pages:
        raise IncompleteError(f"{path} has no {INDEX_NAMES[0]}")
    return read_design_folder(path / entry_point_among(pages))


def listed_designs(designs: Any, what: str) -> list[Any]:
    """A lone str or dict would otherwise be taken letter by letter, or name by name."""
    if isinstance(designs, str | bytes | PathLike | Mapping):
        raise UsageError(f"`{what}` is a list of designs. Put a single one in brackets.")
    return list(designs)


def _criterion(number: int, given: CriterionInput) -> Criterion:
    fields = dict(given) if isinstance(given, Mapping) else {"text": given}
    defaults = {"id": f"C{number:02}", "category": "content", "priority": "major"}
    return convert(defaults | fields, Criterion, f"criterion {number}")


def brief_from(suite: Suite, brief: str, criteria: Sequence[CriterionInput] | None) -> Brief:
    """With `criteria`, `brief` is a prompt. Without, it is the id of one of the suite's briefs."""
    if not isinstance(brief, str):
        raise UsageError(f"a brief is an id of the suite or a prompt, as a str, not {brief!r:.80}.")
    known = {one.id: one for one in suite.briefs}
    if criteria is None:
        if brief in known:
            return known[brief]
        close = difflib.get_close_matches(brief[:80], known, 1)
        hint = f"Did you mean `{close[0]}`?" if close else "To score against a prompt, pass `criteria=[...]` too."
        raise UsageError(f"the suite has no brief `{brief:.80}`. {hint}")
    if brief in known:
        raise UsageError(
            f"`{brief}` is a brief of the suite, and has its own criteria. Pass a prompt, or no `criteria`."
        )
    if isinstance(criteria, str | Mapping):
        raise UsageError("`criteria` is a list. Put a single criterion in brackets.")
    own = [_criterion(number, given) for number, given in enumerate(criteria, 1)]
    if len({criterion.id for criterion in own}) < len(own):
        raise UsageError("two criteria have one id. Give each its own.")
    return Brief("prompt", "prompt", "prompt", brief, own).with_shared(suite.shared_criteria, "`criteria`")
