"""The result of scoring one design through the API, with the formulas for its reward and its feedback."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from pytest_dcb.evaluation import Evaluation, Status
from pytest_dcb.report.snapshot import described
from pytest_dcb.scores.observations import criteria_met
from pytest_dcb.similarity import Signature, compare_many, explain
from pytest_dcb.similarity.bands import BANDS, band_for, with_band
from pytest_dcb.suite import Brief
from pytest_dcb.verdicts.verdict import Verdict

ORIGINALITY_WEIGHT = 0.9
"""In criteria: under 1, so that no novelty makes up for an unmet one."""

_UNMET_LISTED = 6
_SHARED_LISTED = 3
_UNCALIBRATED_LIKENESS = 0.3
"""The least S that feedback calls alike, for a scorer with no bands."""


@dataclass(frozen=True)
class Result:
    """A measure that cannot be computed is None, never 0."""

    status: Status
    reason: str
    """Why it is not ok."""
    damaged: str
    """The defects that change how the whole page looks. With any, its originality is 0."""
    appropriateness: float | None
    critical: float | None
    originality: float | None
    reward: float | None
    feedback: str = field(repr=False)
    verdicts: dict[str, Verdict] = field(repr=False)
    skipped: list[str] = field(repr=False)
    """The ids of the criteria that need a judge, when none is set."""
    signature: Signature | None = field(repr=False)
    design: Any = field(repr=False, compare=False)
    """The design as it was given."""


def reward_of(met: Sequence[bool], critical_met: Sequence[bool], originality: float | None) -> float:
    """Under 0.5 with a critical criterion unmet, whatever its originality, and 0.5 or more otherwise.

    >>> reward_of([True, False], [True], None), reward_of([True, False], [False], 1.0)
    (0.75, 0.125)
    """
    if not all(critical_met):
        return (fmean(met) + fmean(critical_met)) / 4
    if originality is None:
        return 0.5 + 0.5 * fmean(met) if met else 1.0
    return 0.5 + 0.5 * (sum(met) + ORIGINALITY_WEIGHT * originality) / (len(met) + ORIGINALITY_WEIGHT)


def rewarded_originality(originality: float | None, brief: Brief, verdicts: Mapping[str, Verdict]) -> float | None:
    """0 for a page that fails a craft criterion, since damage makes a page unlike its rivals too."""
    crafts = [c.id for c in brief.criteria if c.scored and c.check and c.check.craft and c.id in verdicts]
    return originality if originality is None or all(verdicts[name] for name in crafts) else 0.0


def _unmet_lines(evaluation: Evaluation, brief: Brief) -> Iterator[str]:
    verdicts = evaluation.verdicts
    unmet = sorted((c for c in brief.criteria if c.id in verdicts and not verdicts[c.id]), key=lambda c: c.priority)
    for criterion in unmet[:_UNMET_LISTED]:
        evidence = " ".join(verdicts[criterion.id].evidence.split())[:200]
        yield f"Unmet ({criterion.priority}): {criterion.text} Found: {evidence}"
    if len(unmet) > _UNMET_LISTED:
        yield f"{len(unmet) - _UNMET_LISTED} more criteria are unmet."
    if verdicts and not unmet:
        yield "It meets every criterion that was checked."


def _likeness_line(own: Signature, nearest: Signature) -> str:
    found = explain(own, nearest)
    similarity = found.score.similarity
    band = band_for(similarity, own)
    # Most pages made for one prompt are related, so that is not worth a remark.
    if similarity < (BANDS["variation"] if band else _UNCALIBRATED_LIKENESS):
        return "It looks unlike its rivals."
    shared = [described(own.segments[match.a]) for match in found.matches[:_SHARED_LISTED]] or ["the overall layout"]
    if found.score.colour >= 0.9:
        shared.append("the palette")
    return f"It is {with_band(f'{similarity:.0%}', band)} like its nearest rival. They share: {'; '.join(shared)}."


def result_of(given: Any, evaluation: Evaluation, brief: Brief, rivals: Sequence[Signature]) -> Result:
    met, critical_met = criteria_met(brief, evaluation.verdicts) if evaluation.status != "unjudged" else ([], [])
    originality, likeness = None, []
    if evaluation.damaged:
        originality, likeness = 0.0 if rivals else None, [f"Its layout is damaged: {evaluation.damaged}"]
    elif evaluation.signature and rivals:
        similarities = compare_many([(evaluation.signature, rival) for rival in rivals])[:, 0]
        originality = fmean(1 - similarities)
        likeness = [_likeness_line(evaluation.signature, rivals[int(similarities.argmax())])]
    reward: float | None
    if evaluation.status == "ok":
        reward = reward_of(met, critical_met, rewarded_originality(originality, brief, evaluation.verdicts))
        lines = [*_unmet_lines(evaluation, brief), *likeness]
    elif evaluation.status == "broken":
        reward, lines = 0.0, [f"The design is broken: {evaluation.reason}"]
    else:
        reward, lines = None, [f"The design could not be scored: {evaluation.reason}"]
    return Result(
        status=evaluation.status,
        reason=evaluation.reason,
        damaged=evaluation.damaged,
        appropriateness=fmean(met) if met else None,
        critical=fmean(critical_met) if critical_met else None,
        originality=originality,
        reward=reward,
        feedback="\n".join(lines),
        verdicts=evaluation.verdicts,
        skipped=evaluation.skipped,
        signature=evaluation.signature,
        design=given,
    )
