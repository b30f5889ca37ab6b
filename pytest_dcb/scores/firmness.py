"""Ranks the models again at other weights of creative range, to show how much the ranking depends on it."""

from collections.abc import Mapping
from math import isfinite
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pytest_dcb.errors import UsageError
from pytest_dcb.run import Run
from pytest_dcb.scores.intervals import Estimate
from pytest_dcb.scores.measures import Scores, score_run
from pytest_dcb.scores.overall import RANGE_WEIGHT, Scale, diversity
from pytest_dcb.scores.pairs import Distances, rival_designs, rival_pairs
from pytest_dcb.scores.rank_correlation import range_weight_from, rank_agreement, rank_correlation

RANGE_WEIGHTS = (0.0, RANGE_WEIGHT, 0.15, 0.25, 0.5)


class Reweighted(Struct):
    """The ranking at one weight of creative range."""

    range_weight: float
    from_usage: bool
    scores: dict[str, float]
    """The best first."""
    ranks: dict[str, int]
    """Equal scores share a rank."""
    agreement: float | None
    """Spearman's correlation with the ranking at the benchmark's weight."""


class Firmness(Struct):
    """The rankings at all the weights that were tried, and how originality and range correlate."""

    originality_and_range: Estimate | None
    ranked_by: Literal["overall", "diversity"]
    weights: list[Reweighted]
    usage: dict[str, float]
    usage_weight: float | None


def parse_usage(arguments: list[str]) -> dict[str, float]:
    """Parse the values of `--dcb-usage=NAME=SHARE`."""
    usage: dict[str, float] = {}
    for argument in arguments:
        name, _, text = (part.strip() for part in argument.rpartition("="))
        try:
            share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        except ValueError:
            share = -1
        if not name or not 0 <= share < 1e18:
            raise UsageError(f"usage: `{argument}` needs a name and a number of 0 or more. Write NAME=SHARE: ours=60.")
        if name in usage:
            raise UsageError(f"usage: `{name}` is given twice. Give each model one share.")
        usage[name] = share
    if len({argument.strip().endswith("%") for argument in arguments}) > 1:
        raise UsageError("usage: only some shares are percentages. Write all with % or none.")
    if usage and not any(usage.values()):
        raise UsageError("usage: every share is 0. Give at least one model a share above 0.")
    return usage


def _on_the_scales_tasks(run: Run, scores: Scores, distances: Distances) -> Scores:
    """Overall counts only the tasks on which the models that set its scale have rivals."""
    covered: set[str] = set()
    for model in (model for model in run.models if model.name in scores.overall_relative_to):
        covered.update(pair.task for pair in rival_pairs(run, run.designs_of[model.name], rival_designs(run, model)))
        if len(covered) == len(run.tasks):
            return scores
    briefs = [brief for brief in run.briefs if brief.task in covered]
    designs = [design for design in run.designs if run.brief[design.brief].task in covered]
    return score_run(replace(run, briefs=briefs, designs=designs), distances)


def _values(scores: Scores, measure: str, names: list[str]) -> list[float]:
    return [estimate.value for name in names if (estimate := scores.models[name].estimate(measure))]


def _scores_at(weight: float, scores: Scores, names: list[str]) -> dict[str, float]:
    originality, creative_range = (np.array(_values(scores, part, names)) for part in ("originality", "creative_range"))
    values = diversity(originality, creative_range, weight)
    if scale_models := [names.index(name) for name in scores.overall_relative_to]:
        rates = np.array(_values(scores, "appropriateness", names))
        values = Scale.of(values[scale_models], rates[scale_models]).place(values, rates, weight)
    found = zip(names, values.round(12).tolist(), strict=True)
    return dict(sorted(found, key=lambda entry: -entry[1]))


def firmness_of(run: Run, scores: Scores, distances: Distances, usage: Mapping[str, float] | None = None) -> Firmness:
    """Models are ranked by overall where the run has it, else by diversity. The human reference is no model."""
    names = [name for name, own in scores.models.items() if own.diversity and own.role != "human"]
    names = [name for name in names if not scores.models[name].missing_designs]
    correlation = rank_correlation(_values(scores, "originality", names), _values(scores, "creative_range", names))
    if scores.overall_relative_to:
        names = [name for name in names if scores.models[name].overall]
        scores = _on_the_scales_tasks(run, scores, distances)
    usage_weight = range_weight_from(list(usage.values())) if usage else None
    weights = [(weight, False) for weight in RANGE_WEIGHTS]
    if usage_weight:
        weights.append((usage_weight, True))
    usual, rows = _scores_at(RANGE_WEIGHT, scores, names), []
    if len(names) < 2:
        weights = []
    for weight, from_usage in sorted(weights):
        found = _scores_at(weight, scores, names)
        ranks = {name: 1 + sum(other > value for other in found.values()) for name, value in found.items()}
        agreement = rank_agreement([usual[name] for name in found], list(found.values()))
        rows.append(Reweighted(weight, from_usage, found, ranks, agreement if isfinite(agreement) else None))
    shares = {name: share / sum(usage.values()) for name, share in usage.items()} if usage else {}
    return Firmness(correlation, "overall" if scores.overall_relative_to else "diversity", rows, shares, usage_weight)
