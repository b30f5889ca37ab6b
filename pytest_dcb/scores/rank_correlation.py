"""Spearman's correlation between two rankings of models, and overall scores from bare figures."""

from collections.abc import Sequence

import numpy as np

from pytest_dcb.run import Run
from pytest_dcb.scores.intervals import RESAMPLES, SEED, Estimate, Floats, percentiles
from pytest_dcb.scores.measures import Scores
from pytest_dcb.scores.overall import RANGE_WEIGHT, Scale, diversity

Numbers = Sequence[float] | Floats


def _centred_ranks(values: Floats) -> Floats:
    """Along the last axis; ties share their mean rank. scipy.stats would add a second to every run's start."""
    ranks: Floats = np.zeros(values.shape)
    for other in np.moveaxis(values, -1, 0):
        ranks += np.sign(values - other[..., None])
    return ranks


def _spearman(a: Floats, b: Floats) -> Floats:
    x, y = _centred_ranks(a), _centred_ranks(b)
    with np.errstate(invalid="ignore"):
        return np.asarray((x * y).sum(-1) / np.sqrt((x * x).sum(-1) * (y * y).sum(-1)))


def rank_correlation(a: Numbers, b: Numbers) -> Estimate | None:
    """Spearman's correlation over models, with a 95% interval from resampling the models 20,000 times.

    None with fewer than three models, or when one side has no spread.
    """
    x, y = np.asarray(a, float), np.asarray(b, float)
    if len(x) < 3 or np.isnan(value := float(_spearman(x, y))):
        return None
    draws = np.random.default_rng(SEED).integers(0, len(x), (RESAMPLES, len(x)))
    return Estimate(value, *percentiles(_spearman(x[draws], y[draws]), value), len(x))


def overall_scores(
    originality: Numbers, creative_range: Numbers, appropriateness: Numbers, range_weight: float = RANGE_WEIGHT
) -> Floats:
    """Each model's overall among these models. Their mean is 50."""
    diversities = diversity(np.asarray(originality, float), np.asarray(creative_range, float), range_weight)
    rates = np.asarray(appropriateness, float)
    return Scale.of(diversities, rates).place(diversities, rates, range_weight)


def rank_agreement(a: Numbers, b: Numbers) -> float:
    """Spearman's correlation alone."""
    return float(_spearman(np.asarray(a, float), np.asarray(b, float)))


def range_weight_from(usage: Numbers) -> float:
    """The chance that two designs in the wild come from one model: the sum of the squared usage shares.

    >>> range_weight_from([50, 25, 25])
    0.375
    """
    shares = np.asarray(usage, float)
    if not np.isfinite(shares).all() or (shares < 0).any() or not shares.sum():
        raise ValueError("usage shares are numbers of 0 or more, and not all 0")
    return float(np.square(shares / shares.sum()).sum())


def published_agreement(run: Run, scores: Scores) -> Estimate | None:
    """How our ranking of the authors' models by diversity agrees with theirs, when they are the panel."""
    both = [
        (ours.value, model.published_diversity)
        for model in run.in_role("panel")
        if model.published_diversity is not None and (ours := scores.models[model.name].diversity)
    ]
    return rank_correlation([ours for ours, _ in both], [theirs for _, theirs in both])
