"""Fits each encoder's map in closed form: the directions in which segments differ most and nuisance edits least."""

import numpy as np

from pytest_dcb.errors import UsageError
from pytest_dcb.similarity.encoders import Encoder
from pytest_dcb.similarity.projection import Projection, TrainedMap
from pytest_dcb.similarity.scorer import Scorer
from pytest_dcb.similarity.signature import DIMENSIONS, Floats
from pytest_dcb.similarity.training.checks import cosines_of
from pytest_dcb.similarity.training.dataset import TrainingPage
from pytest_dcb.similarity.training.pairs import SegmentPair, seed_of

MIN_PAGES = 10

_HELD_OUT = 5
"""One page in this many is kept for calibration and for the report."""
_RIDGE = 0.2
_STRUCTURAL_SHARE = 0.1
_WHITENING = 0.8
"""At 1 every direction would have the same spread; at 0 the first few would decide every cosine."""
_EMPHASIS = 0.4
"""A segment counts by its weight to this power."""


def train(pages: list[TrainingPage], encoders: list[Encoder], seed: int) -> tuple[TrainedMap, list[TrainingPage]]:
    """The map, and the pages that it was not fitted on."""
    # Two copies of a page must not fall on both sides of the split.
    distinct = {page.digest: page for page in pages if page.readings[0][1]}
    if len(distinct) < MIN_PAGES:
        raise UsageError(f"training needs at least {MIN_PAGES} different pages that load, and found {len(distinct)}")
    pages = [distinct[digest] for digest in sorted(distinct, key=lambda digest: seed_of(digest, seed))]
    held, fitted = pages[: len(pages) // _HELD_OUT], pages[len(pages) // _HELD_OUT :]
    projections = [
        Projection.of(encoder.spec, encoder.version, *_discriminant(fitted, index))
        for index, encoder in enumerate(encoders)
    ]
    calibration = _calibration(held, encoders, projections) if len(encoders) == 2 else None
    return TrainedMap("pytest-dcb map 1", projections, calibration), held


def _discriminant(pages: list[TrainingPage], encoder: int) -> tuple[Floats, Floats]:
    from scipy.linalg import eigh  # Slow to import.

    originals = np.vstack([page.readings[0][2][encoder] for page in pages]).astype(np.float64)
    if len(originals) <= DIMENSIONS:
        raise UsageError(f"these pages have {len(originals)} segments in all, too few to train on. Add fuller pages.")
    emphasis = np.concatenate([_emphasis(page) for page in pages])
    mean = np.average(originals, axis=0, weights=emphasis)
    between = _scatter(originals - mean, emphasis)
    between += _STRUCTURAL_SHARE * _moves([(page, page.pairs.structural) for page in pages], encoder)
    within = _moves([(page, page.pairs.nuisance) for page in pages], encoder)
    # The fewer the segments, the less the nuisance seen in them is trusted.
    ridge = (_RIDGE + len(mean) / len(originals) / 2) * np.trace(within) / len(mean)
    spread, directions = eigh(between, within + (ridge + 1e-9) * np.eye(len(mean)))
    spread, directions = spread[: -DIMENSIONS - 1 : -1], directions[:, : -DIMENSIONS - 1 : -1]
    directions *= np.sign(directions[np.abs(directions).argmax(axis=0), np.arange(DIMENSIONS)])
    return mean, directions * np.maximum(spread, spread[0] / 1e4) ** (-_WHITENING / 2)


def _emphasis(page: TrainingPage) -> Floats:
    return np.asarray(np.maximum([segment.weight for segment in page.readings[0][1]], 0.01) ** _EMPHASIS)


def _scatter(rows: Floats, weights: Floats) -> Floats:
    scaled = rows * np.sqrt(weights / max(weights.sum(), 1e-9))[:, None]
    return np.asarray(scaled.T @ scaled)


def _moves(edited: list[tuple[TrainingPage, list[SegmentPair]]], encoder: int) -> Floats:
    """The scatter of what these edits did to the features."""
    rows, weights = [], []
    for page, pairs in edited:
        before, emphasis = page.readings[0][2][encoder], _emphasis(page)
        rows += [page.readings[p.variant][2][encoder][p.segment] - before[p.anchor] for p in pairs]
        weights += [emphasis[pair.anchor] for pair in pairs]
    return _scatter(np.array(rows).reshape(-1, before.shape[1]), np.array(weights))


def _calibration(
    pages: list[TrainingPage], encoders: list[Encoder], projections: list[Projection]
) -> tuple[float, float]:
    """The line that takes the second encoder's unrelated and nuisance medians to the first's."""
    both = Scorer(encoders, TrainedMap("pytest-dcb map 1", projections, (1, 0)))
    medians = []
    for index in (0, 1):
        cosines = cosines_of(pages, both, index)
        medians.append((float(np.median(cosines.unrelated)), float(np.median(cosines.nuisance))))
    (low, high), (own_low, own_high) = medians
    if not own_high - own_low > 0.01:
        raise UsageError(f"{encoders[1].spec} does not tell these pages' segments apart, so it cannot be blended")
    slope = (high - low) / (own_high - own_low)
    return round(slope, 6), round(low - slope * own_low, 6)
