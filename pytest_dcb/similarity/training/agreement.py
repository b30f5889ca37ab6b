"""Measures a scorer against labels, and against the benchmark authors' scores for their ladders."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from pytest_dcb.similarity.bands import BANDS, band_of
from pytest_dcb.similarity.matching import compare_many
from pytest_dcb.similarity.signature import Floats, Signature
from pytest_dcb.similarity.training.checks import Metric, summary
from pytest_dcb.similarity.training.labels import GradedPair, LabelledComparison, PublishedPair


def _similarities(pairs: Sequence[tuple[str, str]], signatures: Mapping[str, Signature]) -> Floats:
    return compare_many([(signatures[a], signatures[b]) for a, b in pairs])[:, 0]


def _spearman(a: Sequence[float] | Floats, b: Sequence[float] | Floats) -> float | None:
    from scipy.stats import spearmanr  # Slow to import.

    return float(spearmanr(a, b).statistic) if len(set(a)) > 1 and len(set(b)) > 1 else None


def agreements(comparisons: Sequence[LabelledComparison], signatures: Mapping[str, Signature]) -> Floats:
    """For each comparison, 1 if the scorer makes the label's choice, 0 if it makes the other, and 0.5 for a tie."""
    closer = _similarities([(one.reference, one.closer) for one in comparisons], signatures)
    farther = _similarities([(one.reference, one.farther) for one in comparisons], signatures)
    return np.asarray((np.sign(closer - farther) + 1) / 2)


def comparison_checks(
    comparisons: Sequence[LabelledComparison], signatures: Mapping[str, Signature]
) -> Iterator[Metric]:
    agreed, confidence = agreements(comparisons, signatures), np.array([one.confidence for one in comparisons])
    yield summary("Agreement with the comparisons", agreed, np.mean, 0.85)
    yield summary("Agreement at confidence 2 or 3", agreed[confidence >= 2], np.mean)
    yield summary("Agreement at confidence 3", agreed[confidence == 3], np.mean)


def grade_checks(grades: Sequence[GradedPair], signatures: Mapping[str, Signature]) -> Iterator[Metric]:
    scores, names = _similarities([(pair.a, pair.b) for pair in grades], signatures), list(BANDS)
    given = np.array([names.index(pair.grade) for pair in grades])
    off_by = np.abs(given - [names.index(band_of(score)) for score in scores])
    yield summary("Graded pairs in their grade's band", off_by == 0, np.mean)
    yield summary("Graded pairs within one band", off_by <= 1, np.mean)
    yield Metric("S against the grades, Spearman", _spearman(scores, -given), len(grades))
    yield from (summary(f"Median S, {name}", scores[given == rank], np.median) for rank, name in enumerate(names))


def published_check(published: Sequence[PublishedPair], signatures: Mapping[str, Signature]) -> Metric:
    ours, theirs = (
        _similarities([(pair.a, pair.b) for pair in published], signatures),
        [pair.similarity for pair in published],
    )
    return Metric("S against the authors' S on their ladders, Spearman", _spearman(ours, theirs), len(ours))
