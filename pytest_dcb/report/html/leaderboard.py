"""Prepares the rows, charts and similarity table of the HTML report's Scores view."""

from itertools import combinations
from typing import Any, NamedTuple

from pytest_dcb.report.html.charts import Mark, exactly, pareto_front, scatter
from pytest_dcb.report.html.definitions import DISTANCES, band_at, definitions_of, has_bands
from pytest_dcb.report.html.labels import Label, labels_of
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.report.summary import ranked, unchecked_critical
from pytest_dcb.run import Run
from pytest_dcb.scores.intervals import TaskSums
from pytest_dcb.scores.measures import ModelScores
from pytest_dcb.scores.pairs import observations, rival_pairs
from pytest_dcb.scores.ranks import MIN_TASKS
from pytest_dcb.similarity.bands import BANDS

CONDITIONS = {
    "repeat_distinctiveness": ("Repeats", "Its own, of the same brief"),
    "creative_range": ("Creative range", "Its own, of two similar briefs"),
    "originality": ("Originality", "Its own and a rival’s, of the same brief"),
    "unrelated_distinctiveness": ("Unrelated tasks", "Its own, of two unrelated briefs"),
}
_BAND_REMARKS = {"same design": "the same design", "variation": "only variations", "related": "related designs"}


class Row(NamedTuple):
    label: Label
    scores: ModelScores
    remarks: dict[str, str]
    """By measure, what a reader must know beside its value."""
    dollars: float | None
    seconds: float | None
    """`dollars` and `seconds` are means for one design."""


def _remarks(run: Run, name: str, own: ModelScores) -> dict[str, str]:
    remarks = {}
    unchecked, total = unchecked_critical(run, run.designs_of[name])
    if unchecked:
        remarks["critical"] = f"{unchecked} of {total} unchecked"
    for measure in DISTANCES:
        if not (estimate := own.estimate(measure)):
            continue
        if own.damaged:
            remarks[measure] = "damaged designs count as 0"
        elif has_bands(run) and (band := band_at(estimate)) != "different":
            remarks[measure] = _BAND_REMARKS[band]
    return remarks


def _row(run: Run, label: Label, own: ModelScores) -> Row:
    remarks = _remarks(run, label.name, own)
    if own.cost is None:
        return Row(label, own, remarks, None, None)
    count, dollars = max(own.designs - own.errors, 1), own.cost.dollars
    return Row(label, own, remarks, None if dollars is None else dollars / count, own.cost.seconds / count)


def _similarities(outcome: Outcome, names: list[str]) -> dict[tuple[str, str], float]:
    """Mean S on the same brief for every two models, those of one lab too."""
    run, found = outcome.run, {}
    for a, b in combinations(names, 2):
        if pairs := rival_pairs(run, run.designs_of[a], run.designs_of[b]):
            apart = observations(pairs, outcome.distances.of(pairs))
            found[a, b] = found[b, a] = 1 - TaskSums.of(apart, run.tasks).mean
    return found


def _span(rows: list[Row], measure: str) -> tuple[float, float]:
    """The ends of a column's bars. A fraction's are 0 and 1, so that a small gap looks small."""
    known = [estimate for row in rows if (estimate := row.scores.estimate(measure))]
    if measure != "overall" or not known:
        return 0, 1
    return min(0, *(one.low for one in known)), max(100, *(one.high for one in known))


def leaderboard_of(outcome: Outcome) -> dict[str, Any]:
    run, models = outcome.run, dict(ranked(outcome.scores))
    roles = {name: own.role for name, own in models.items()} | {m.name: m.role for m in run.in_role("reference")}
    labels = labels_of(roles)
    rows = [_row(run, labels[name], own) for name, own in models.items()]
    spread = [
        Mark(label, own.creative_range, own.originality)
        for label, own, *_ in rows
        if own.originality and own.creative_range
    ]
    priced = [
        Mark(row.label, exactly(row.dollars), row.scores.overall)
        for row in rows
        if row.scores.overall and row.dollars is not None
    ]
    front, definitions = pareto_front(priced), definitions_of(outcome)
    return {
        "rows": rows,
        "labels": labels,
        "lead": outcome.scores.lead,
        "ranked_by": outcome.scores.ranked_by,
        "fewest_tasks": MIN_TASKS,
        "definitions": definitions,
        "bands": BANDS if has_bands(run) else {},
        "spans": {measure: _span(rows, measure) for measure in definitions},
        "conditions": {
            measure: words
            for measure, words in CONDITIONS.items()
            if any(own.estimate(measure) for own in models.values())
        },
        "spread": scatter(spread, "Creative range", "Originality"),
        "value": scatter(priced, "Cost of one design", "Overall", front, x_unit="$"),
        "front": [mark.label.name for mark in front],
        "unpriced": [row.label.name for row in rows if row.scores.overall and row.dollars is None],
        "similarities": _similarities(outcome, list(labels)),
        "archetypes": sorted({name for row in rows for name in row.scores.range_by_archetype}),
    }
