"""A syrupy extension that matches designs by similarity, and the assertion that uses it."""

import re
from pathlib import Path
from typing import Any

import pytest
from syrupy.assertion import SnapshotAssertion
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode
from syrupy.location import PyTestLocation
from syrupy.session import SnapshotSession
from syrupy.types import SnapshotIndex

from pytest_dcb.errors import BrokenDesignError, DcbError
from pytest_dcb.plugin.design import CheckedDesign
from pytest_dcb.plugin.snapshot_notes import add_note
from pytest_dcb.report.blocks import printable
from pytest_dcb.report.snapshot import Snapshot, snapshot_in, text_of
from pytest_dcb.report.snapshot_changes import DEFAULT_THRESHOLD, changes_between
from pytest_dcb.store import key_of

# Not `__snapshots__`, where syrupy deletes whatever the run at hand did not use.
FOLDER = "__dcb_snapshots__"

CASE_PATH = pytest.StashKey[Path]()
"""Where a snapshot case keeps its file, less the suffix."""

_LONGEST_NAME = 80


def file_name(name: str) -> str:
    """Safe on any file system, those that ignore case too, and never the same for two names."""
    safe = re.sub(r"[^a-z0-9_.-]+", "-", name.lower())[:_LONGEST_NAME].strip(".-")
    return name if safe == name else f"{safe}+{key_of(name)[:8]}"


class DesignExtension(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT

    def __init__(self) -> None:
        self.rewrite = False
        self.threshold: float | None = None
        """None reports differences, and fails only for a lost critical criterion."""
        self.critical: set[str] = set()
        self.differences: list[str] = []

    @classmethod
    def get_location(cls, *, test_location: PyTestLocation, index: SnapshotIndex) -> str:
        module = Path(test_location.filepath)
        name = file_name(f"{test_location.snapshot_name}[{index}]" if index else test_location.snapshot_name)
        path = test_location.item.stash.get(CASE_PATH, module.parent / FOLDER / module.stem / name)
        return f"{path}.{cls.file_extension}"

    @classmethod
    def get_snapshot_name(cls, *, test_location: PyTestLocation, index: SnapshotIndex = 0) -> str:
        return test_location.snapshot_name

    @classmethod
    def matches_test_location(cls, **_: Any) -> bool:
        return True

    def discover_snapshots(self, **_: Any) -> Any:
        """A file that this run does not use is another model's or another brief's."""
        return []

    def read_snapshot_data_from_location(self, *, snapshot_location: str, **_: Any) -> str | None:
        path = Path(snapshot_location)
        return path.read_text("utf-8-sig", "replace") if path.exists() else None

    def serialize(self, data: CheckedDesign, **_: Any) -> str:
        if data.broken:
            raise BrokenDesignError(f"The design is broken, so it has no snapshot: {data.result.reason}")
        met = {id: verdict.met for id, verdict in data.verdicts.items()}
        return text_of(Snapshot(data.signature, met), data.model, data.brief)

    def matches(self, *, serialized_data: str, snapshot_data: str) -> bool:
        # syrupy keeps the old file while this is true.
        if self.rewrite or serialized_data == snapshot_data:
            return not self.rewrite
        changes = changes_between(snapshot_in(snapshot_data), snapshot_in(serialized_data))
        if self.threshold is None:
            passes = self.critical.isdisjoint(changes.lost)
        else:
            passes = changes.similarity >= self.threshold and not changes.lost
        if changes.lines or not passes:
            limit = (
                "no threshold set: only a lost critical criterion fails"
                if self.threshold is None
                else f"threshold {self.threshold:g}"
            )
            self.differences = [f"Similarity to the snapshot {changes.similarity:.3f} ({limit})", *changes.lines]
        return passes


class DesignSnapshot(SnapshotAssertion):
    """What `dcb_snapshot` gives a test: `assert dcb_design == dcb_snapshot`."""

    def __init__(self, item: pytest.Item, hosted: list[str], threshold: float | None) -> None:
        option = item.config.option
        # A session of its own leaves syrupy's account of the user's other snapshots as it would be without us.
        super().__init__(SnapshotSession(item.session), DesignExtension, PyTestLocation(item), option.update_snapshots)
        self.update_new_snapshots_only = option.update_new_snapshots_only
        self._item, self._hosted, self._threshold = item, hosted, threshold
        self._explanation: list[str] = []

    def __eq__(self, design: object) -> bool:
        __tracebackhide__ = True
        if not isinstance(design, CheckedDesign):
            raise TypeError(f"dcb_snapshot compares with dcb_design, not with a {type(design).__name__}")
        self._extension = extension = DesignExtension()
        extension.rewrite, extension.threshold = self.update_snapshots, self._threshold
        extension.critical = {criterion.id for criterion in design.brief.criteria if criterion.priority == "critical"}
        if self._threshold is None and design.model not in self._hosted:
            extension.threshold = DEFAULT_THRESHOLD
        passes = super().__eq__(design)
        result = self.executions[self.num_executions - 1]
        if passes:
            add_note(self._item, "written" if result.created or result.updated else "matched", extension.differences)
            return True
        if error := result.exception:
            if not isinstance(error, DcbError | OSError):
                raise error
            lines = [str(error)]
        elif result.recalled_data is None:
            lines = ["There is no snapshot yet. Run with --snapshot-update to write it."]
        else:
            lines = [*extension.differences, "If the change is wanted, run with --snapshot-update."]
        add_note(self._item, "failed", [])
        lines += [f"Snapshot: {result.snapshot_location}", *[f"Page: {design.result.path}"] * bool(design.path)]
        self._explanation = [printable(line) for line in lines]
        return False

    def __repr__(self) -> str:
        return "<design snapshot>"

    def get_assert_diff(self, **_: Any) -> list[str]:
        return self._explanation
