"""Finds a model's habits: the compositions and palettes that it repeats from brief to brief."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from pytest_dcb.run import DesignResult
from pytest_dcb.scores.intervals import SEED
from pytest_dcb.similarity import Segment, Signature, compare_many
from pytest_dcb.similarity.colour import colour_points, colour_similarity
from pytest_dcb.similarity.signature import Floats, Indices, Palette

SAME_COMPOSITION = 0.8
SAME_PALETTE = 0.9

_COMPOSITIONS, _PALETTES = 8, 4
_SEGMENTS_A_DESIGN = 16
# Every page has lines of text and pairs of buttons, and nobody would call those a habit.
_LEAST_HEIGHT, _LEAST_AREA = 48, 40_000
# Candidate habits are taken from at most this many designs, and then counted in all of them.
_PROPOSERS = 160
_PAIRS = 640


class Sighting(Struct):
    """One design that shows a habit, and where on the page."""

    brief: str
    sample: int
    rect: tuple[int, int, int, int] | None = None


class Composition(Struct):
    """An arrangement, such as a row of cards, that recurs in the designs of several briefs."""

    label: str
    count: int
    """The briefs in whose design it stands."""
    sightings: list[Sighting]
    """One for each of those briefs, the most typical first."""


class PaletteHabit(Struct):
    palette: Palette
    count: int
    sightings: list[Sighting]


class Habits(Struct):
    briefs: int
    """Those with a working design. Each counts once, by its first working sample."""
    effective_layouts: float | None
    compositions: list[Composition]
    palettes: list[PaletteHabit]


def _most_shared(counts: Indices, alike: Floats, owners: Indices, same: float, most: int) -> Iterator[Indices]:
    """Groups of items, one an owner, closest first. `alike` has a row for each proposal and a column for each item.

    A proposal that shares a quarter of its items with earlier groups is the same habit again, and is passed over.
    """
    taken = np.zeros(alike.shape[1], bool)
    for proposal in np.argsort(-counts, kind="stable"):
        if counts[proposal] < 2 or not most:
            return
        members = np.flatnonzero(alike[proposal] >= same)
        if taken[members].mean() < 0.25:
            taken[members], most = True, most - 1
            members = members[np.argsort(-alike[proposal, members], kind="stable")]
            yield members[np.sort(np.unique(owners[members], return_index=True)[1])]


def _proposing(designs: int) -> NDArray[np.bool_]:
    """At random, since every nth brief may be of one kind."""
    return np.random.default_rng(SEED).permutation(designs) < _PROPOSERS


def _heaviest(segments: list[Segment]) -> list[int]:
    large = [i for i, one in enumerate(segments) if one.rect[3] >= _LEAST_HEIGHT and one.area >= _LEAST_AREA]
    return sorted(large, key=lambda index: -segments[index].weight)[:_SEGMENTS_A_DESIGN]


def _compositions(designs: list[DesignResult], signatures: list[Signature]) -> list[Composition]:
    heaviest = [_heaviest(own.segments) for own in signatures]
    segments = [own.segments[index] for own, kept in zip(signatures, heaviest, strict=True) for index in kept]
    if not segments:
        return []
    owners = np.repeat(np.arange(len(designs)), [len(kept) for kept in heaviest])
    vectors = np.concatenate([own.unit_vectors[kept] for own, kept in zip(signatures, heaviest, strict=True)])
    vectors = vectors.astype(np.float32)
    alike = vectors[_proposing(len(designs))[owners]] @ vectors.T
    proposals, items = np.divmod(np.flatnonzero(alike >= SAME_COMPOSITION), len(segments))
    seen = np.zeros((len(alike), len(designs)), bool)
    seen[proposals, owners[items]] = True
    return [
        Composition(
            Counter(segments[item].label for item in group).most_common(1)[0][0],
            len(group),
            [Sighting(designs[owners[i]].brief, designs[owners[i]].sample, segments[i].rect) for i in group],
        )
        for group in _most_shared(seen.sum(axis=1), alike, owners, SAME_COMPOSITION, _COMPOSITIONS)
    ]


def _palettes(designs: list[DesignResult], signatures: list[Signature]) -> list[PaletteHabit]:
    points = np.array([colour_points(own.palette) for own in signatures])
    alike = colour_similarity(points[_proposing(len(designs)), None], points[None])
    groups = _most_shared((alike >= SAME_PALETTE).sum(axis=1), alike, np.arange(len(designs)), SAME_PALETTE, _PALETTES)
    return [
        PaletteHabit(
            signatures[group[0]].palette, len(group), [Sighting(designs[i].brief, designs[i].sample) for i in group]
        )
        for group in groups
    ]


def effective_layouts(signatures: Sequence[Signature]) -> float:
    """n² / Σ S_layout(i, j)² over two or more designs: 1 if all have one layout, n if no two have anything in common.

    Past 640 pairs the sum is estimated from a seeded sample in which every design stands equally often.
    """
    n = len(signatures)
    if n * (n - 1) // 2 <= _PAIRS:
        pairs = list(combinations(signatures, 2))
    else:
        ring = [signatures[index] for index in np.random.default_rng(SEED).permutation(n)]
        pairs = [(ring[i], ring[(i + step) % n]) for step in range(1, -(-_PAIRS // n) + 1) for i in range(n)]
    return float(n / (1 + (n - 1) * np.square(compare_many(pairs)[:, 1]).mean()))


def habits_of(own: Sequence[DesignResult]) -> Habits:
    """The habits in one model's designs."""
    first: dict[str, DesignResult] = {}
    for design in own:
        if design.signature:
            first.setdefault(design.brief, design)
    designs = list(first.values())
    signatures = [design.signature for design in designs if design.signature]
    if len(designs) < 2:
        return Habits(len(designs), None, [], [])
    return Habits(
        len(designs), effective_layouts(signatures), _compositions(designs, signatures), _palettes(designs, signatures)
    )
