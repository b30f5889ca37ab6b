"""The `dcb_snapshot` assertion: where a snapshot's file is, when it is written, and when a design matches it.

syrupy supplies only the options `--snapshot-update` and `--snapshot-update-new-only`. The file's format is in
`report/snapshot.py`.
"""

import re
from pathlib import Path
from typing import Self

import pytest

from pytest_dcb.errors import BrokenDesignError, DcbError, UsageError
from pytest_dcb.plugin.design import CheckedDesign
from pytest_dcb.plugin.snapshot_notes import add_note
from pytest_dcb.report.blocks import printable
from pytest_dcb.report.snapshot import Snapshot, snapshot_in, text_of
from pytest_dcb.report.snapshot_changes import changes_between, default_threshold
from pytest_dcb.run import DesignKey
from pytest_dcb.similarity.bands import band_for, with_band
from pytest_dcb.store import key_of, write_atomically

# Not `__snapshots__`, where syrupy deletes every file that the current run did not use.
FOLDER = "__dcb_snapshots__"

_LONGEST_NAME = 80


def require_syrupy(config: pytest.Config) -> None:
    if config.getoption("--snapshot-update", None) is None:
        raise UsageError("snapshots need syrupy's plugin, which is switched off. Load it with `-p syrupy`.")


def file_name(name: str) -> str:
    """A name that is safe on any file system, even one that ignores case. Different names never give the same."""
    safe = re.sub(r"[^a-z0-9_.-]+", "-", name.lower())[:_LONGEST_NAME].strip(".-")
    return name if safe == name else f"{safe}+{key_of(name)[:8]}"


def path_for_case(project: Path, key: DesignKey) -> Path:
    """The file of a `--dcb-snapshot` case: `MODEL/BRIEF.txt`, or `MODEL/BRIEF@2.txt` for a second sample."""
    sample = f"@{key.sample}" if key.sample > 1 else ""
    return project / FOLDER / file_name(key.model) / f"{file_name(key.brief)}{sample}.txt"


def _path_for_test(item: pytest.Item, index: int | str) -> Path:
    """The file of a user's test. `index` is the assertion's name, or the number of assertions before it."""
    name = ".".join([*item.nodeid.split("::")[1:-1], item.name])
    if index:
        name += f"[{index}]"
    return item.path.parent / FOLDER / item.path.stem / f"{file_name(name)}.txt"


def _snapshot_text(design: CheckedDesign) -> str:
    if design.broken:
        raise BrokenDesignError(f"The design is broken, so it has no snapshot: {design.result.reason}")
    met = {id: verdict.met for id, verdict in design.verdicts.items()}
    return text_of(Snapshot(design.signature, met), design.model, design.brief)


class DesignSnapshot:
    """What `dcb_snapshot` gives a test: `assert dcb_design == dcb_snapshot`.

    Each comparison in a test has a file of its own, unless `path` names the file.
    """

    def __init__(self, item: pytest.Item, hosted: list[str], threshold: float | None, path: Path | None = None) -> None:
        self._item, self._hosted, self._threshold, self._path = item, hosted, threshold, path
        self._comparisons = 0
        self._next_name = ""
        self.explanation: list[str] = []
        """Why the last comparison failed."""

    def __call__(self, *, name: str) -> Self:
        """Name the next comparison's file, as in syrupy: `assert dcb_design == dcb_snapshot(name="home")`."""
        self._next_name = name
        return self

    def __eq__(self, design: object) -> bool:
        __tracebackhide__ = True
        if not isinstance(design, CheckedDesign):
            raise TypeError(f"dcb_snapshot compares with dcb_design, not with a {type(design).__name__}")
        path = self._path or _path_for_test(self._item, self._next_name or self._comparisons)
        self._comparisons += 1
        self._next_name = ""
        try:
            outcome, lines = self._write_or_compare(design, path)
        except (DcbError, OSError) as error:
            outcome, lines = "failed", [str(error)]
        if outcome != "failed":
            add_note(self._item, outcome, lines)
            return True
        add_note(self._item, outcome, [])
        lines.append(f"Snapshot: {path}")
        if design.path:
            lines.append(f"Page: {design.result.path}")
        self.explanation = [printable(line) for line in lines]
        return False

    def __repr__(self) -> str:
        return "<design snapshot>"

    def _write_or_compare(self, design: CheckedDesign, path: Path) -> tuple[str, list[str]]:
        """The outcome (`written`, `matched` or `failed`), and the lines to show with it."""
        option = self._item.config.getoption
        text, exists = _snapshot_text(design), path.exists()
        if option("--snapshot-update") or (option("--snapshot-update-new-only") and not exists):
            write_atomically(path, text.encode())
            return "written", []
        if not exists:
            return "failed", ["There is no snapshot yet. Run with --snapshot-update to write it."]
        stored = path.read_text("utf-8-sig", "replace")
        if stored == text:
            return "matched", []
        matches, differences = self._compare(design, snapshot_in(stored), snapshot_in(text))
        if matches:
            return "matched", differences
        return "failed", [*differences, "If the change is wanted, run with --snapshot-update."]

    def _compare(self, design: CheckedDesign, old: Snapshot, new: Snapshot) -> tuple[bool, list[str]]:
        """Whether the design still matches, and how it differs."""
        changes = changes_between(old, new)
        if self._threshold is None and design.model in self._hosted:
            # A hosted model gives another layout every time, so the default threshold would always fail.
            critical = {criterion.id for criterion in design.brief.criteria if criterion.priority == "critical"}
            matches = critical.isdisjoint(changes.lost)
            limit = "no threshold set: only a lost critical criterion fails"
        else:
            threshold = default_threshold(new.signature) if self._threshold is None else self._threshold
            matches = changes.similarity >= threshold and not changes.lost
            limit = f"threshold {threshold:g}"
        if matches and not changes.lines:
            return True, []
        figure = with_band(f"{changes.similarity:.3f}", band_for(changes.similarity, new.signature))
        return matches, [f"Similarity to the snapshot {figure}, {limit}", *changes.lines]


def explain_comparison(op: str, left: object, right: object) -> list[str] | None:
    """What pytest shows for a failed `assert` on a snapshot, headed as syrupy's are. None for any other `assert`."""
    if isinstance(left, DesignSnapshot):
        return [f"[- snapshot] {op} [+ received]", *left.explanation]
    if isinstance(right, DesignSnapshot):
        return [f"[+ received] {op} [- snapshot]", *right.explanation]
    return None
