"""The terminal summary of a run's snapshots: counts, and the differences of those that still matched."""

from collections import Counter
from collections.abc import Generator

import pytest

from pytest_dcb.report.blocks import printable

_NOTES = pytest.StashKey[list[tuple[str, list[str]]]]()


def add_note(item: pytest.Item, outcome: str, differences: list[str]) -> None:
    """Record the outcome of one snapshot comparison in this test, for the summary."""
    item.stash.setdefault(_NOTES, []).append((outcome, differences))


class SnapshotNotes:
    """The plugin that carries the notes on test reports to the controlling process, and prints them there."""

    def __init__(self) -> None:
        self._notes: dict[str, list[tuple[str, list[str]]]] = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.when == "call" and _NOTES in item.stash:
            # Plain values, which xdist can send.
            report.dcb_snapshots = item.stash[_NOTES]  # type: ignore[attr-defined]
            del item.stash[_NOTES]
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # Of a test that is run again, the last try counts.
        if notes := getattr(report, "dcb_snapshots", None):
            self._notes[report.nodeid] = notes

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self._notes:
            return
        terminalreporter.section("design snapshots", "-")
        notes = sorted((test, outcome, lines) for test, own in self._notes.items() for outcome, lines in own)
        for test, _, differences in notes:
            if differences:
                terminalreporter.line(printable("\n  ".join([test, *differences])))
        counts = Counter(f"{outcome} with differences" if lines else outcome for _, outcome, lines in notes)
        terminalreporter.line(f"Snapshots: {', '.join(f'{n} {outcome}' for outcome, n in sorted(counts.items()))}.")
