"""What the API's `score`, `compare` and `pick` do. The sync and async evaluators both run these on their own loop."""

import asyncio
from collections.abc import Sequence

from pytest_dcb.api.inputs import design_from
from pytest_dcb.api.pairs import PairScore, compare
from pytest_dcb.api.result import Result, result_of, reward_of, rewarded_originality
from pytest_dcb.concurrency import map_ordered
from pytest_dcb.display import Display
from pytest_dcb.errors import BrokenDesignError, IncompleteError
from pytest_dcb.evaluation import Evaluation, Evaluator
from pytest_dcb.scores.observations import criteria_met
from pytest_dcb.similarity import Signature
from pytest_dcb.similarity.bands import BANDS
from pytest_dcb.sources.outputs import DesignInput
from pytest_dcb.suite import Brief


async def _evaluate(
    evaluator: Evaluator, given: DesignInput, brief: Brief | None, display: Display | None = None
) -> Evaluation:
    criteria = brief.criteria if brief else []
    try:
        design = await design_from(given, brief.route if brief else None)
    except (BrokenDesignError, IncompleteError) as fault:
        return evaluator.failure(fault, criteria)
    return await evaluator.evaluate(design, brief, criteria, display=display)


async def _rival_signatures(evaluator: Evaluator, rivals: Sequence[DesignInput], brief: Brief) -> list[Signature]:
    """A broken or damaged rival is left out, as in a run. One in error would change the score unseen, so it raises."""

    async def signature(numbered: tuple[int, DesignInput]) -> Signature | None:
        try:
            evaluation = await evaluator.evaluate(await design_from(numbered[1], brief.route), brief)
        except BrokenDesignError:
            return None
        if evaluation.status == "error":
            raise IncompleteError(f"rivals[{numbered[0]}] cannot be scored: {evaluation.reason}")
        return None if evaluation.damaged else evaluation.signature

    return [found for found in await map_ordered(signature, list(enumerate(rivals))) if found]


async def score(evaluator: Evaluator, design: DesignInput, brief: Brief, rivals: Sequence[DesignInput]) -> Result:
    evaluation, signatures = await asyncio.gather(
        _evaluate(evaluator, design, brief), _rival_signatures(evaluator, rivals, brief)
    )
    return result_of(design, evaluation, brief, signatures)


async def compare_designs(evaluator: Evaluator, a: DesignInput, b: DesignInput, display: Display) -> PairScore:
    evaluations = await map_ordered(lambda given: _evaluate(evaluator, given, None, display), [a, b])
    signatures = []
    for place, evaluation in zip(("first", "second"), evaluations, strict=True):
        if evaluation.signature is None:
            fault = BrokenDesignError if evaluation.status == "broken" else IncompleteError
            raise fault(f"the {place} design cannot be compared: {evaluation.reason}")
        signatures.append(evaluation.signature)
    return compare(*signatures)


async def pick(
    evaluator: Evaluator, candidates: Sequence[DesignInput], brief: Brief, k: int, rivals: Sequence[DesignInput]
) -> list[Result]:
    """Takes the best, then the best of those unlike it, and so on. Ties go to the earlier candidate."""
    signatures = await _rival_signatures(evaluator, rivals, brief)
    evaluations = await map_ordered(lambda given: _evaluate(evaluator, given, brief), candidates)
    results = [result_of(given, one, brief, signatures) for given, one in zip(candidates, evaluations, strict=True)]
    left = {
        index: result.signature for index, result in enumerate(results) if result.status == "ok" and result.signature
    }
    if not left and (failed := [result for result in results if result.reward is None]):
        raise IncompleteError(f"no candidate could be scored: {failed[0].reason}")
    # Each candidate's similarity to the nearest of those picked so far.
    nearest: dict[int, float] = {}

    def merit(index: int) -> tuple[bool, bool, bool, float]:
        met, critical_met = criteria_met(brief, results[index].verdicts)
        novelty = results[index].originality
        if index in nearest:
            novelty = min(1 - nearest[index], 1.0 if novelty is None else novelty)
        novelty = rewarded_originality(novelty, brief, results[index].verdicts)
        is_new = nearest.get(index, 0) < BANDS["same design"]
        return all(critical_met), not results[index].damaged, is_new, reward_of(met, critical_met, novelty)

    picked: list[Result] = []
    while left and len(picked) < k:
        chosen = left.pop(best := max(left, key=merit))
        picked.append(results[best])
        for index, signature in left.items():
            nearest[index] = max(nearest.get(index, 0), compare(chosen, signature).similarity)
    return picked
