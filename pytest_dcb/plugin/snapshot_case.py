"""The pytest item that `--dcb-snapshot` adds for each design."""

from collections.abc import Callable
from typing import Any

import pytest

from pytest_dcb.plugin.design import CheckedDesign
from pytest_dcb.plugin.items import Case
from pytest_dcb.plugin.snapshot import DesignSnapshot
from pytest_dcb.run import DesignKey


class SnapshotCase(Case):
    """Compares one design with its snapshot. It counts in no score, and a gate does not turn its failure to xfail."""

    def __init__(
        self,
        *,
        design_of: Callable[[DesignKey, pytest.Session], CheckedDesign],
        snapshot_for: Callable[[pytest.Item], DesignSnapshot],
        **case: Any,
    ) -> None:
        super().__init__(gated=False, **case)
        self._design_of, self._snapshot_for = design_of, snapshot_for

    def runtest(self) -> None:
        snapshot = self._snapshot_for(self)
        if snapshot != self._design_of(self.key, self.session):
            pytest.fail("\n".join(snapshot.explanation), pytrace=False)
