"""Writes a run's output files: the saved run, the JSON, the Markdown summary and the report."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pytest_dcb.errors import DcbError, UsageError
from pytest_dcb.evaluation import Evaluator
from pytest_dcb.report.blocks import Heading, as_markdown
from pytest_dcb.report.insights import Insights
from pytest_dcb.report.json_output import as_json
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.report.summary import TITLE, summary_of
from pytest_dcb.run import save_run
from pytest_dcb.scores.firmness import parse_usage
from pytest_dcb.store import write_atomically


def _markdown(outcome: Outcome) -> bytes:
    verdict = "" if outcome.gate is None else ": gate passed" if outcome.gate.passed else ": gate FAILED"
    return as_markdown([Heading(TITLE + verdict), *summary_of(outcome)]).encode()


def _append(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(b"\n" + data)


def require_writable(outputs: Sequence[Path | None], inputs: Sequence[Path | None]) -> None:
    taken = [path.resolve() for path in inputs if path]
    for path in filter(None, outputs):
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        # Writing replaces what is there, and root could replace /dev/null or the link /dev/stdout.
        special = (path.exists() and not path.is_file()) or folder == Path("/dev")
        if special or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise UsageError(f"cannot write {path}. Name a regular file in a folder that can be written to.")
        if path.resolve() in taken:
            # A failed run saved over its baseline would pass the next time.
            raise UsageError(f"{path} is named twice, and would be overwritten. Write to another file.")
        taken.append(path.resolve())


@dataclass(frozen=True)
class Outputs:
    evaluator: Evaluator
    """For the report's pictures."""
    save: Path | None = None
    json: Path | None = None
    markdown: Path | None = None
    report: Path | None = None
    usage: list[str] = field(default_factory=list)
    """Each is NAME=SHARE."""

    def __post_init__(self) -> None:
        # A mistake is refused before the run, not after it.
        parse_usage(self.usage)

    def require_writable(self, *inputs: Path | None) -> None:
        """Better found before a run than after it. `inputs` are files that the run reads."""
        require_writable([self.save, self.json, self.markdown, self.report], inputs)

    def write(self, outcome: Outcome) -> tuple[list[Path], list[str]]:
        """The files written, and what went wrong with the others. One that fails does not stop the rest."""
        written: list[Path] = []
        insights = cache(lambda: Insights.of(outcome, parse_usage(self.usage)))

        def report(path: Path) -> None:
            from pytest_dcb.report.html import write_report  # Slow to import.

            if folder := write_report(outcome, insights(), path, self.evaluator):
                written.append(folder)

        step_summary = os.environ.get("GITHUB_STEP_SUMMARY")
        writers: list[tuple[Path | None, Callable[[Path], None]]] = [
            (self.save, lambda path: save_run(outcome.run, path)),
            (self.json, lambda path: write_atomically(path, as_json(outcome, insights()))),
            (self.markdown, lambda path: write_atomically(path, _markdown(outcome))),
            (Path(step_summary) if step_summary else None, lambda path: _append(path, _markdown(outcome))),
            (self.report, report),
        ]
        problems = []
        for path, write in writers:
            try:
                if path:
                    write(path)
                    written.append(path)
            except (OSError, DcbError) as error:
                problems.append(f"could not write {path}: {error}")
        return written, problems
