"""Turns one model's designs into the observations that each measure averages: pass rates and distances."""

from collections.abc import Iterable, Mapping, Sequence

from pytest_dcb.run import DesignResult, Run
from pytest_dcb.scores.intervals import Observation, TaskSums
from pytest_dcb.scores.pairs import Distances, rival_pairs, task_pairs
from pytest_dcb.suite import Brief
from pytest_dcb.verdicts.verdict import Verdict

PASS_RATES = ("appropriateness", "critical")
BASE_MEASURES = (*PASS_RATES, "originality", "creative_range")
TESTED_MEASURES = (*BASE_MEASURES, "variety")
"""Those that are compared with a baseline."""


def criteria_met(brief: Brief, verdicts: Mapping[str, Verdict]) -> tuple[list[bool], list[bool]]:
    """Whether each scored criterion that has a verdict is met, and the same for the critical ones alone."""
    decided = [criterion for criterion in brief.criteria if criterion.id in verdicts and criterion.scored]
    critical = [criterion for criterion in decided if criterion.priority == "critical"]
    return [verdicts[c.id].met for c in decided], [verdicts[c.id].met for c in critical]


def _pass_rates(run: Run, designs: Iterable[DesignResult]) -> dict[str, list[Observation]]:
    """Appropriateness weighs designs alike. Critical met pools criteria, so a design weighs as many as it has."""
    shares, critical = [], []
    for design in designs:
        # It has only the criteria that rules passed, so its rate is too high.
        if design.status == "unjudged":
            continue
        brief = run.brief[design.brief]
        met, critical_met = criteria_met(brief, design.verdicts)
        if met:
            shares.append(Observation(brief.task, brief.id, sum(met) / len(met)))
        if count := len(critical_met):
            critical.append(Observation(brief.task, brief.id, sum(critical_met) / count, count))
    return {"appropriateness": shares, "critical": critical}


def observations_of(
    run: Run, own: Sequence[DesignResult], rivals: Sequence[DesignResult], distances: Distances
) -> dict[str, list[Observation]]:
    return {
        **_pass_rates(run, own),
        "originality": distances.observed(rival_pairs(run, own, rivals)),
        "creative_range": distances.observed(task_pairs(run, own)),
    }


def task_sums_of(run: Run, observations: dict[str, list[Observation]]) -> dict[str, TaskSums]:
    return {measure: TaskSums.of(observed, run.tasks) for measure, observed in observations.items()}
