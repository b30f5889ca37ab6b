"""Computes the similarity S of two designs, from their segments matched one to one and from the pages as wholes.

Pairs are processed in padded batches, so that only the assignment is solved a pair at a time.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pytest_dcb.errors import UsageError
from pytest_dcb.similarity.colour import colour_points, colour_similarity
from pytest_dcb.similarity.cosines import blend, by_encoder, cosines_by_encoder
from pytest_dcb.similarity.overview import Overviews
from pytest_dcb.similarity.signature import DIMENSIONS, Floats, Indices, Segment, Signature, balanced, raw_weights

LAYOUT_SHARE = 0.9
MATCH_THRESHOLD = 0.45
REPEAT_THRESHOLD = 0.90

# Among equally good assignments: the largest sum of min(w) s, then the closest weights.
_FIRST_TIE_BREAK, _SECOND_TIE_BREAK = 1e-8, 1e-12
_BATCH = 64


class PairScore(NamedTuple):
    """Each from 0 to 1. similarity = 0.9 layout + 0.1 colour."""

    similarity: float
    layout: float
    colour: float


class Match(NamedTuple):
    """A segment of one design and the segment of the other that it was matched with."""

    a: int
    b: int
    """Indices into the two signatures' segments."""
    cosine: float
    share: float
    """What it adds to S. What the shares leave of 0.9 times the layout score comes from the pages as wholes."""


class Explanation(NamedTuple):
    """A pair's score, with the segments that were matched and those that were not."""

    score: PairScore
    matches: list[Match]
    """The largest share first."""
    only_a: list[int]
    only_b: list[int]
    """Segments with no match, the heaviest first. Mere repeats of a matched segment are left out."""


def compare(a: Signature, b: Signature) -> PairScore:
    return PairScore(*compare_many([(a, b)])[0].tolist())


def compare_many(pairs: Sequence[tuple[Signature, Signature]]) -> Floats:
    """A row of similarity, layout and colour for each pair: to the last bit what `compare` gives."""
    scores = np.empty((len(pairs), 3))
    for batch, matching in _batches(pairs):
        scores[batch] = matching.scores
    return scores


def distances_of(pairs: Sequence[tuple[Signature, Signature]]) -> Floats:
    """For training: a row for each pair, of the distances that the learned layout score weighs."""
    batches, rows = zip(*((batch, matching.distances) for batch, matching in _batches(pairs)), strict=True)
    return np.vstack(rows)[np.argsort(np.concatenate(batches))]


def _batches(pairs: Sequence[tuple[Signature, Signature]]) -> Iterator[tuple[Indices, "_Matching"]]:
    if not len(pairs):
        return
    pages = _Pages([signature for pair in pairs for signature in pair])
    left, right = np.sort(pages.numbers.reshape(-1, 2), axis=1).T
    # Pairs of like sizes share a batch, so that little of it is padding.
    order = np.lexsort((pages.counts[right], pages.counts[left] // 6))
    for batch in np.array_split(order, -(-len(order) // _BATCH)):
        yield batch, _Matching(pages, left[batch], right[batch])


def explain(a: Signature, b: Signature) -> Explanation:
    """Score a pair as `compare` does, and say which segments matched."""
    pages = _Pages([a, b])
    left, right = np.sort(pages.numbers)
    found = _Matching(pages, np.array([left]), np.array([right]))
    side_a, side_b = (0, 1) if pages.numbers[0] == left else (1, 0)
    matched, alone = [], []
    for signature, side in ((a, side_a), (b, side_b)):
        order, weights = np.array(_canonical_order(signature), np.intp), found.weights[side][0]
        matched.append(order[found.ends[side]].tolist())
        unmatched = np.setdiff1d(np.flatnonzero(weights), found.ends[side])
        alone.append(order[unmatched[np.argsort(-weights[unmatched], kind="stable")]].tolist())
    shares = LAYOUT_SHARE * found.earned / found.total[0]
    matches = map(Match, matched[0], matched[1], found.cosines.tolist(), shares.tolist())
    score = PairScore(*found.scores[0].tolist())
    return Explanation(score, sorted(matches, key=lambda match: -match.share), alone[0], alone[1])


def _canonical_order(signature: Signature) -> list[int]:
    keys = [(s.area, s.place, row.tobytes()) for s, row in zip(signature.segments, signature.codes, strict=True)]
    return sorted(range(len(keys)), key=keys.__getitem__)


def _overview_key(signature: Signature, segments: list[Segment]) -> tuple[object, ...]:
    overview = signature.overview
    return (overview.maps, overview.traits, [segment.rect for segment in segments]) if overview else ()


class _Pages:
    """Each signature decoded once, in a canonical order of pages and segments, so that ties fall the same way."""

    def __init__(self, signatures: list[Signature]) -> None:
        distinct = list({id(signature): signature for signature in signatures}.values())
        if len(scorers := sorted({signature.scorer for signature in distinct})) > 1:
            raise UsageError(
                f"results of different scorers cannot be compared: {' and '.join(scorers)}. "
                "Score all the designs again with one encoder."
            )
        self.calibration = distinct[0].calibration
        decoded = []
        for signature in distinct:
            order = _canonical_order(signature)
            segments, codes = [signature.segments[index] for index in order], signature.codes[order]
            key = (len(order), codes.tobytes(), [(segment.area, segment.place) for segment in segments])
            decoded.append(((*key, _overview_key(signature, segments)), signature, segments, codes))
        decoded.sort(key=lambda entry: entry[0])
        number = {id(entry[1]): position for position, entry in enumerate(decoded)}
        self.numbers = np.array([number[id(signature)] for signature in signatures])
        self.counts = np.array([len(entry[2]) for entry in decoded])
        self.colours = np.array([colour_points(entry[1].palette) for entry in decoded])

        overviews = [overview for entry in decoded if (overview := entry[1].overview)]
        self.overviews = Overviews(overviews, [entry[2] for entry in decoded]) if overviews else None

        shape, encoders = (len(decoded), max(self.counts.max(), 1)), 2 if self.calibration else 1
        self._codes = np.zeros((encoders, *shape, DIMENSIONS), np.float32)
        self._areas, self.raw = np.zeros(shape), np.zeros((shape[0], 2, shape[1]))
        for page, (_, _, segments, codes) in enumerate(decoded):
            count = len(segments)
            self._codes[:, page, :count] = by_encoder(codes)
            self._areas[page, :count] = [segment.area for segment in segments]
            self.raw[page, :, :count] = raw_weights(segments)
        self.weights = balanced(self.raw)
        self.repeats = np.zeros((*shape, shape[1]), np.float32)
        for page, count in enumerate(self.counts):
            own = np.array([page])
            self.repeats[page, :count, :count] = self.cosines(own, own, count, count)[0] >= REPEAT_THRESHOLD

    def cosines(self, left: Indices, right: Indices, rows: int, columns: int) -> Floats:
        each = cosines_by_encoder(self._codes[:, left, :rows], self._codes[:, right, :columns])
        if not self.calibration:
            return np.asarray(each[0])
        return blend(each, self._areas[left, :rows], self._areas[right, :columns], self.calibration)


class _Matching:
    """A batch of pairs' matches in flat arrays: match k joins `ends[0][k]` and `ends[1][k]` of pair `pair[k]`."""

    def __init__(self, pages: _Pages, left: Indices, right: Indices) -> None:
        self._pages = pages
        cosines = pages.cosines(left, right, pages.counts[left].max(), pages.counts[right].max())
        self.pair, self.ends, self.cosines = self._assign(left, right, cosines)
        self.weights = [self._without_repeats(side, ends) for side, ends in zip((left, right), self.ends, strict=True)]
        lighter = np.minimum(self.weights[0][self.pair, self.ends[0]], self.weights[1][self.pair, self.ends[1]])
        self.earned = lighter * self.cosines
        self.total = np.maximum(*(weights.cumsum(axis=1)[:, -1] for weights in self.weights))
        earned = np.bincount(self.pair, self.earned, len(left))
        # Two pages with no segments have the same layout. Rounding removes errors from the order of summing.
        layout = np.divide(earned, self.total, out=np.ones(len(left)), where=self.total > 0).round(12)
        if pages.overviews:
            self.distances = pages.overviews.distances(left, right, cosines, layout)
            trust = pages.overviews.trust(np.maximum(pages.counts[left], pages.counts[right]))
            self.earned *= trust[self.pair]
            layout = pages.overviews.layout_scores(self.distances, trust * layout)
        colour = colour_similarity(pages.colours[left], pages.colours[right])
        self.scores = np.column_stack([LAYOUT_SHARE * layout + (1 - LAYOUT_SHARE) * colour, layout, colour])

    def _assign(
        self, left: Indices, right: Indices, cosines: Floats
    ) -> tuple[Indices, tuple[Indices, Indices], Floats]:
        from scipy.optimize import linear_sum_assignment  # Slow to import.

        pages = self._pages
        rows, columns = pages.counts[left], pages.counts[right]
        near = np.flatnonzero(cosines > MATCH_THRESHOLD)
        pair, row, column = np.unravel_index(near, cosines.shape)
        first, second, cosine = pages.weights[left[pair], row], pages.weights[right[pair], column], cosines.flat[near]
        ties = _FIRST_TIE_BREAK * np.minimum(first, second) * cosine - _SECOND_TIE_BREAK * np.abs(first - second)
        costs = np.zeros(cosines.shape)
        costs.flat[near] = MATCH_THRESHOLD - cosine - ties
        sizes = zip(costs, rows.tolist(), columns.tolist(), strict=True)
        solved = [linear_sum_assignment(cost[:height, :width]) for cost, height, width in sizes]
        pair = np.repeat(np.arange(len(left)), np.minimum(rows, columns))
        row, column = (np.concatenate(ends) for ends in zip(*solved, strict=True))
        real = costs[pair, row, column] < 0
        pair, row, column = pair[real], row[real], column[real]
        return pair, (row, column), cosines[pair, row, column]

    def _without_repeats(self, side: Indices, ends: Indices) -> Floats:
        width = max(self._pages.counts[side].max(), 1)
        matched = np.zeros((len(side), 1, width), np.float32)
        matched[self.pair, 0, ends] = 1
        repeats_of_matched = matched @ self._pages.repeats[side, :width, :width]
        return balanced(self._pages.raw[side, :, :width] * ((matched > 0) | (repeats_of_matched == 0)))
