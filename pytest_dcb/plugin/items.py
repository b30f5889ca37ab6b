"""A case: one design and one criterion, or whether the design renders at all."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from pytest_dcb.report.blocks import printable
from pytest_dcb.run import DesignKey, DesignResult
from pytest_dcb.suite import Criterion


def require_result(result: DesignResult, session: pytest.Session) -> DesignResult:
    """Called during set-up, where pytest reports a failure as an error."""
    if result.status == "stopped":
        session.shouldfail = "dcb stopped the run"
    if result.status in ("error", "stopped"):
        pytest.fail(printable(result.reason), pytrace=False)
    return result


class Case(pytest.Item):
    def __init__(
        self,
        *,
        key: DesignKey,
        result_of: Callable[[DesignKey], DesignResult],
        marks: tuple[pytest.MarkDecorator, ...],
        gated: bool,
        criterion: Criterion | None = None,
        decidable: bool = True,
        **node: Any,
    ) -> None:
        # Given as text, the id is split as pytest splits those in its cache, which --lf needs.
        super().__init__(nodeid=f"{node['parent'].nodeid}::{node['name']}", **node)
        self.key, self.criterion, self.decidable = key, criterion, decidable
        self._result_of, self._gated = result_of, gated
        self.answered = False
        """Whether its outcome is the design's, and not the doing of some other plugin or hook."""
        for mark in marks:
            self.add_marker(mark)
        if not decidable:
            self.add_marker(pytest.mark.skip(reason="needs a judge: set --dcb-judge"))

    def setup(self) -> None:
        result = self._result_of(self.key)
        unanswered = self.criterion is not None and self.criterion.id not in result.verdicts
        self.answered = unanswered or result.status in ("error", "stopped")
        require_result(result, self.session)
        if unanswered:
            pytest.fail(printable(result.reason), pytrace=False)

    def runtest(self) -> None:
        result = self._result_of(self.key)
        self.answered = True
        if self.criterion is None:
            lines = [f"The design is broken: {result.reason}"] * (result.status == "broken")
        elif (verdict := result.verdicts[self.criterion.id]).met:
            lines = []
        else:
            about = f"{self.criterion.id} ({self.criterion.priority}, {self.criterion.category})"
            lines = [f"{about}: {self.criterion.text}", f"Evidence ({verdict.by}): {verdict.evidence}"]
        if lines:
            message = printable("\n".join([*lines, f"Page: {result.path}"] if result.path else lines))
            if self._gated:
                pytest.xfail(message)
            pytest.fail(message, pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, pytest.fail.Exception):
            return excinfo.value.msg
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path / "dcb", 0, self.name
