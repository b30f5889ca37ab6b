"""Finds a model's most alike designs across all its briefs, for the report. No score or gate uses it."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pytest_dcb.run import DesignResult
from pytest_dcb.scores.damage import SAME_LOOK
from pytest_dcb.scores.habits import first_working
from pytest_dcb.similarity import Signature, compare_many
from pytest_dcb.similarity.bands import BANDS
from pytest_dcb.similarity.signature import Floats

SHORTLIST = 630
"""All the pairs of 36 designs. With more, S is computed for this many, and for each design's likeliest partner."""


class AlikePair(NamedTuple):
    similarity: float
    a: DesignResult
    b: DesignResult


class Alike(NamedTuple):
    pairs: list[AlikePair]
    """Those that were scored, the most alike first."""
    possible: int
    """How many pairs the designs make."""
    groups: list[list[DesignResult]]
    """Designs that repeat each other, the largest group first."""
    threshold: float
    """Each design of a group has at least this S with another."""


def _rough_distances(signatures: list[Signature]) -> Floats:
    """For every pair, in the order of `combinations`: a quick figure that tends to rise as S falls."""
    from scipy.spatial.distance import pdist  # Slow to import.

    if overviews := [own.overview for own in signatures if own.overview]:
        return np.asarray(pdist([np.frombuffer(overview.maps, np.uint8) for overview in overviews], "braycurtis"))
    return np.asarray(pdist([np.array([s.weight for s in own.segments]) @ own.unit_vectors for own in signatures]))


def _shortlist(signatures: list[Signature]) -> list[tuple[int, int]]:
    count = len(signatures)
    if count * (count - 1) // 2 <= SHORTLIST:
        return list(combinations(range(count), 2))
    rough, (rows, columns) = np.nan_to_num(_rough_distances(signatures)), np.triu_indices(count, 1)
    closest = np.argsort(rough, kind="stable")[:SHORTLIST]
    square = np.full((count, count), np.inf)
    square[rows, columns] = square[columns, rows] = rough
    # Without these, one large group would fill the list and hide the others.
    partners = {(min(pair), max(pair)) for pair in enumerate(square.argmin(axis=1).tolist())}
    return sorted(partners.union(zip(rows[closest].tolist(), columns[closest].tolist(), strict=True)))


def _scored(designs: list[DesignResult]) -> Iterator[AlikePair]:
    signatures = [design.signature for design in designs if design.signature]
    chosen = _shortlist(signatures)
    scores = compare_many([(signatures[i], signatures[j]) for i, j in chosen])[:, 0].tolist()
    return (AlikePair(score, designs[i], designs[j]) for score, (i, j) in zip(scores, chosen, strict=True))


def _groups(designs: list[DesignResult], pairs: list[AlikePair]) -> list[list[DesignResult]]:
    from scipy.cluster.hierarchy import DisjointSet  # Slow to import.

    joined = DisjointSet(design.brief for design in designs)
    for pair in pairs:
        joined.merge(pair.a.brief, pair.b.brief)
    groups = [[d for d in designs if d.brief in briefs] for briefs in joined.subsets() if len(briefs) > 1]
    return sorted(groups, key=len, reverse=True)


def most_alike(own: Sequence[DesignResult]) -> Alike:
    """Each brief counts once, by its first working sample. Designs of different viewports make no pair."""
    designs, by_viewport = first_working(own), dict[tuple[int, int], list[DesignResult]]()
    threshold = BANDS["same design"]
    for design in designs:
        if signature := design.signature:
            by_viewport.setdefault(signature.viewport, []).append(design)
            if not signature.overview:
                # The bands hold only for a calibrated scorer.
                threshold = SAME_LOOK
    pairs = [pair for some in by_viewport.values() for pair in _scored(some)]
    pairs.sort(key=lambda pair: -pair.similarity)
    possible = sum(len(some) * (len(some) - 1) // 2 for some in by_viewport.values())
    return Alike(pairs, possible, _groups(designs, [p for p in pairs if p.similarity >= threshold]), threshold)
