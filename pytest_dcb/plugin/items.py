"""The pytest item for one design and one criterion, and the message that it fails with."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from pytest_dcb.report.blocks import printable
from pytest_dcb.run import DesignKey, DesignResult
from pytest_dcb.suite import Criterion


def require_result(result: DesignResult, session: pytest.Session) -> DesignResult:
    """Fail if the design could not be evaluated. Called during set-up, so pytest reports that as an error."""
    if result.status == "unneeded":
        pytest.skip(result.reason)
    if result.status == "stopped":
        session.shouldfail = "dcb stopped the run"
    if result.status in ("error", "stopped"):
        pytest.fail(printable(result.reason), pytrace=False)
    return result


class Case(pytest.Item):
    """Reports one criterion's verdict on one design or, with no criterion, whether the design renders.

    Under a gate an unmet criterion is an xfail, because the gate alone decides the exit code.
    """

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
        # Pass the id as a string, so that it equals the one in pytest's cache and --lf finds the case.
        super().__init__(nodeid=f"{node['parent'].nodeid}::{node['name']}", **node)
        self.key, self.criterion, self.decidable = key, criterion, decidable
        self._result_of, self._gated = result_of, gated
        self.answered = False
        """True if the design decided the outcome, and False if another plugin skipped or failed the case."""
        for mark in marks:
            self.add_marker(mark)
        if not decidable:
            self.add_marker(pytest.mark.skip(reason="needs a judge: set --dcb-judge"))

    def setup(self) -> None:
        result = self._result_of(self.key)
        unanswered = self.criterion is not None and self.criterion.id not in result.verdicts
        self.answered = unanswered or result.status in ("error", "stopped", "unneeded")
        require_result(result, self.session)
        if unanswered:
            pytest.fail(printable(result.reason), pytrace=False)

    def runtest(self) -> None:
        result = self._result_of(self.key)
        self.answered = True
        if self.criterion is None:
            lines = [f"The design is broken: {result.reason}"] if result.status == "broken" else []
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
