"""Each model's measures over a sequence of saved runs, and which of those runs can be compared."""

from collections.abc import Iterable

from msgspec import Struct

from pytest_dcb.run import Run
from pytest_dcb.scores.intervals import Estimate
from pytest_dcb.scores.measures import MEASURES, ModelScores, score_run
from pytest_dcb.store import key_of

Conditions = dict[str, str]
"""All that a model's scores depend on besides its designs, by the words that name each in a message."""


class Point(Struct):
    """One model in one run."""

    run: str
    """The run's file."""
    created: str | None
    commit: str | None
    measures: dict[str, Estimate | None]
    complete: bool
    series: int = 0
    """Points can be compared only if they have the same. They count from 1 for each model."""
    not_comparable: list[str] = []
    """What differs from the model's last complete run before this one."""


class History(Struct):
    models: dict[str, list[Point]]
    """Oldest first. Runs without a date come first, in the order given."""


def _conditions(run: Run, model: str, own: ModelScores, overall_relative_to: list[str]) -> Conditions:
    cases = {(design.brief, *sorted([*design.verdicts, *design.skipped])) for design in run.designs_of[model]}
    # The other subjects are drawn anew in each run, but a panel that is rebuilt under the same names moves the scale.
    fixed = sorted(d.digest for rival in run.in_role("panel", "reference") for d in run.designs_of[rival.name])
    return {
        "suite": run.suite.hash,
        "scorer": run.scorer,
        "judge": run.judging,
        "version of pytest-dcb": run.rules,
        "selection of cases": key_of(sorted(cases)),
        "set of rivals": key_of(sorted(own.rivals), sorted(overall_relative_to), fixed),
    }


def _differences(before: Conditions, after: Conditions) -> list[str]:
    differing = [name for name in after if before[name] != after[name]]
    # Other briefs have other cases, and other designs of the rivals.
    for cause, effects in (
        ("suite", ("selection of cases", "set of rivals")),
        ("selection of cases", ("set of rivals",)),
    ):
        if cause in differing:
            differing = [name for name in differing if name not in effects]
    return differing


def _numbered(entries: list[tuple[Point, Conditions]]) -> list[Point]:
    """Sets each point's series. An incomplete run has one of its own."""
    series: list[Conditions | None] = []
    previous = None
    for point, conditions in sorted(entries, key=lambda entry: entry[0].created or ""):
        if point.complete and conditions in series:
            point.series = series.index(conditions) + 1
        else:
            series.append(conditions if point.complete else None)
            point.series = len(series)
        if point.complete:
            point.not_comparable = _differences(previous, conditions) if previous else []
            previous = conditions
    return sorted((point for point, _ in entries), key=lambda point: point.created or "")


def history_of(runs: Iterable[tuple[str, Run]]) -> History:
    """Holds one run at a time, so `runs` may load them as it goes."""
    entries: dict[str, list[tuple[Point, Conditions]]] = {}
    for name, run in runs:
        scores = score_run(run)
        for model, own in scores.in_role("subject").items():
            measures = {measure: own.estimate(measure) for measure in MEASURES}
            point = Point(name, run.created or None, run.commit or None, measures, run.complete)
            entries.setdefault(model, []).append((point, _conditions(run, model, own, scores.overall_relative_to)))
    return History({model: _numbered(own) for model, own in entries.items()})
