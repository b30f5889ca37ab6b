"""The API's functions on saved runs: load and gate one, find its habits, and write its report."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from pytest_dcb.engine.saved_runs import gated_alike
from pytest_dcb.engine.settings import Settings
from pytest_dcb.errors import UsageError
from pytest_dcb.evaluation import Evaluator
from pytest_dcb.report.insights import Insights
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.run import load_run
from pytest_dcb.scores.firmness import Firmness, firmness_of
from pytest_dcb.scores.gate import Gate
from pytest_dcb.scores.habits import Habits, habits_of
from pytest_dcb.store import DEFAULT_STORE, Store

AnyPath = str | PathLike[str]


def load(run: AnyPath, baseline: AnyPath | None = None, *, store: AnyPath = DEFAULT_STORE) -> Outcome:
    """Score a file written by `--dcb-save`, and gate it against a baseline, which is evaluated again if need be."""
    saved, gate = load_run(Path(run)), Gate(baseline=None if baseline is None else load_run(Path(baseline)))
    gate.require_whole_baseline()
    return Outcome.of_saved(*gated_alike(saved, gate, Settings(Path.cwd(), Path(store))))


def firmness(outcome: Outcome, usage: Mapping[str, float] | None = None) -> Firmness:
    """The correlation of originality and range, and the ranking at other range weights and at that of `usage`."""
    return firmness_of(outcome.run, outcome.scores, outcome.distances, usage)


def habits(outcome: Outcome, model: str) -> Habits:
    """The compositions and palettes that a model repeats, and its effective number of layouts."""
    if model not in outcome.run.designs_of:
        raise UsageError(f"the run has no model `{model}`. Name one of: {', '.join(outcome.run.designs_of)}.")
    return habits_of(outcome.run.designs_of[model])


def write_report(
    outcome: Outcome, path: AnyPath, *, store: AnyPath = DEFAULT_STORE, usage: Mapping[str, float] | None = None
) -> Path | None:
    """Write the HTML report. Returns the folder of its pictures, if they do not fit in the file."""
    from pytest_dcb.report import html  # Slow to import.

    return html.write_report(outcome, Insights.of(outcome, usage), Path(path), Evaluator(Store(Path(store))))
