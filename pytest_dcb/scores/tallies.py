"""From one model's designs to the observations behind each measure."""

from collections.abc import Iterable, Sequence

from pytest_dcb.run import DesignResult, Run
from pytest_dcb.scores.intervals import Observation, TaskSums
from pytest_dcb.scores.pairs import Distances, rival_pairs, task_pairs

PASS_RATES = ("appropriateness", "critical")
BASE_MEASURES = (*PASS_RATES, "originality", "creative_range")


def _pass_rates(run: Run, designs: Iterable[DesignResult]) -> dict[str, list[Observation]]:
    """Appropriateness weighs designs alike. Critical met pools criteria, so a design weighs as many as it has."""
    shares, critical = [], []
    for design in designs:
        brief, verdicts = run.brief[design.brief], design.verdicts
        decided = [criterion for criterion in brief.criteria if criterion.id in verdicts and criterion.scored]
        # A design that the judge failed on has only its rules' yeses, which would flatter it.
        if design.status == "ok" and design.reason:
            continue
        if met := [verdicts[criterion.id].met for criterion in decided]:
            shares.append(Observation(brief.task, brief.id, sum(met) / len(met)))
        if met := [verdicts[criterion.id].met for criterion in decided if criterion.priority == "critical"]:
            critical.append(Observation(brief.task, brief.id, sum(met) / len(met), len(met)))
    return {"appropriateness": shares, "critical": critical}


def observations_of(
    run: Run, own: Sequence[DesignResult], rivals: Sequence[DesignResult], distances: Distances
) -> dict[str, list[Observation]]:
    return {
        **_pass_rates(run, own),
        "originality": distances.observed(rival_pairs(run, own, rivals)),
        "creative_range": distances.observed(task_pairs(run, own)),
    }


def tallies_of(run: Run, observations: dict[str, list[Observation]]) -> dict[str, TaskSums]:
    return {measure: TaskSums.of(observed, run.tasks) for measure, observed in observations.items()}
