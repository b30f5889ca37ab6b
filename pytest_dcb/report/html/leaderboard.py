"""Prepares the rows, charts and similarity table of the HTML report's Scores view."""

from itertools import combinations
from typing import Any, NamedTuple

from pytest_dcb.report.html.charts import Mark, exactly, pareto_front, scatter
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.report.summary import ranked
from pytest_dcb.scores.intervals import Estimate, TaskSums
from pytest_dcb.scores.measures import ModelScores, shown_measures
from pytest_dcb.scores.pairs import rival_pairs

CONDITIONS = {
    "repeat_distinctiveness": "Repeats of one brief",
    "creative_range": "Paired briefs",
    "originality": "Rival models",
    "unrelated_distinctiveness": "Unrelated tasks",
}


class Row(NamedTuple):
    number: int
    name: str
    scores: ModelScores
    dollars: float | None
    seconds: float | None
    """`dollars` and `seconds` are means for one design."""


def _row(number: int, name: str, own: ModelScores) -> Row:
    if own.cost is None:
        return Row(number, name, own, None, None)
    count, dollars = max(own.designs - own.errors, 1), own.cost.dollars
    return Row(number, name, own, None if dollars is None else dollars / count, own.cost.seconds / count)


def _similarities(outcome: Outcome, names: list[str]) -> dict[tuple[str, str], float]:
    """Mean S on the same brief for every two models, those of one lab too."""
    run, found = outcome.run, {}
    for a, b in combinations(names, 2):
        if pairs := rival_pairs(run, run.designs_of[a], run.designs_of[b]):
            found[a, b] = found[b, a] = 1 - TaskSums.of(outcome.distances.observed(pairs), run.tasks).mean
    return found


def _span(estimates: list[Estimate | None]) -> tuple[float, float]:
    known = [estimate for estimate in estimates if estimate] or [Estimate(0, 0, 1, 0)]
    return min(one.low for one in known), max(one.high for one in known)


def leaderboard_of(outcome: Outcome) -> dict[str, Any]:
    rows = [_row(number, *entry) for number, entry in enumerate(ranked(outcome.scores), 1)]
    spread = [
        Mark(number, name, own.role, own.creative_range, own.originality)
        for number, name, own, _, _ in rows
        if own.originality and own.creative_range
    ]
    priced = [
        Mark(number, name, own.role, exactly(dollars), own.overall)
        for number, name, own, dollars, _ in rows
        if own.overall and dollars is not None
    ]
    front = pareto_front(priced)
    names = [row.name for row in rows] + [model.name for model in outcome.run.in_role("reference")]
    return {
        "rows": rows,
        "lead": outcome.scores.lead,
        "spans": {
            measure: _span([row.scores.estimate(measure) for row in rows]) for measure in shown_measures(outcome.run)
        },
        "conditions": CONDITIONS,
        "spread": scatter(spread, "Creative range", "Originality"),
        "value": scatter(priced, "Dollars a design", "Overall", front),
        "front": [mark.name for mark in front],
        "unpriced": [row.name for row in rows if row.scores.overall and row.dollars is None],
        "names": names,
        "similarities": _similarities(outcome, names),
        "archetypes": sorted({name for row in rows for name in row.scores.range_by_archetype}),
    }
