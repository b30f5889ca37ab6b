"""The case that `--dcb-snapshot` adds for each design."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pytest_dcb.plugin.items import Case
from pytest_dcb.plugin.snapshot import CASE_PATH, FOLDER, file_name

if TYPE_CHECKING:
    from pytest_dcb.plugin.cases import Cases


class SnapshotCase(Case):
    """It is in no score, and no gate xfails it."""

    def __init__(self, *, cases: "Cases", **case: Any) -> None:
        super().__init__(result_of=cases.result, gated=False, **case)
        self._cases = cases
        model, brief, sample = self.key
        name = file_name(brief) + f"@{sample}" * (sample > 1)
        self.stash[CASE_PATH] = Path(cases.sheet.project, FOLDER, file_name(model), name)
        # syrupy names a test after its function.
        self.obj = self.runtest

    def runtest(self) -> None:
        snapshot = self._cases.snapshot_for(self)
        if not snapshot == self._cases.design_of(self.key, self.session):  # noqa: SIM201
            pytest.fail("\n".join(snapshot.get_assert_diff()), pytrace=False)
