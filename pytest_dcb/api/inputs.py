"""Reads what callers hand the API: a design as HTML, a path, files or a URL, and a brief as an id or a prompt."""

import difflib
import re
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from pytest_dcb.design import Design, design_from_text
from pytest_dcb.errors import BrokenDesignError, IncompleteError, UsageError
from pytest_dcb.files import convert
from pytest_dcb.projects import design_from_files, file_names, is_files, is_page
from pytest_dcb.sources.folder import read_file_or_folder
from pytest_dcb.sources.outputs import DesignInput
from pytest_dcb.sources.running import Url, is_url, open_app
from pytest_dcb.suite import Brief, Criterion, Suite

CriterionInput = str | Mapping[str, Any]

_FILE_NAME = re.compile(r"(?:[^\s<>]|(?<=[/\\])[^/\\\n<>]{1,80}(?=[/\\])){1,200}\.(?:html?|[jt]sx)", re.IGNORECASE)


async def design_from(given: DesignInput, route: str | None = None) -> Design:
    """Raises `BrokenDesignError` if it holds no page, and `IncompleteError` if its file or app cannot be read."""
    if isinstance(given, Url):
        return await open_app(given.address, route)
    return _design_at_hand(given, route).opened_at(route)


def _design_at_hand(given: object, route: str | None) -> Design:
    if isinstance(given, str):
        # Scored as an answer with no HTML, either would be a silent 0. A model's answer must never name what is read.
        if is_url(given):
            raise UsageError("a str is read as HTML. To name a running app, pass api.Url(...).")
        if len(given) < 300 and _FILE_NAME.fullmatch(given):
            raise UsageError(f"a str is read as HTML. To name a file, pass Path({given!r}).")
        return design_from_text(given)
    if isinstance(given, PathLike):
        path = Path(given)
        try:
            return read_file_or_folder(path, route)
        except BrokenDesignError:
            if path.is_dir() and not any(map(is_page, file_names(path))):
                raise IncompleteError(f"{path} has no index.html") from None
            raise
    if isinstance(given, Mapping) and is_files(given):
        return design_from_files(given, route)
    raise UsageError(
        f"a design is HTML as a str, a Path, a dict of file names to contents, or an api.Url, not {given!r:.80}."
    )


def listed_designs(designs: Any, what: str) -> list[Any]:
    """A lone str or dict would otherwise be taken letter by letter, or name by name."""
    if isinstance(designs, str | bytes | PathLike | Mapping | Url):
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
