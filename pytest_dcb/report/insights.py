"""Gathers the analyses that only the JSON and HTML reports show: habits, and the ranking at other weights."""

from collections.abc import Mapping
from dataclasses import dataclass

from pytest_dcb.report.outcome import Outcome
from pytest_dcb.scores.firmness import Firmness, firmness_of
from pytest_dcb.scores.habits import Habits, habits_of


@dataclass(frozen=True)
class Insights:
    ranking: Firmness
    habits: dict[str, Habits]

    @classmethod
    def of(cls, outcome: Outcome, usage: Mapping[str, float] | None = None) -> "Insights":
        run = outcome.run
        habits = {model.name: habits_of(run.designs_of[model.name]) for model in run.in_role("subject")}
        return cls(firmness_of(run, outcome.scores, outcome.distances, usage), habits)
