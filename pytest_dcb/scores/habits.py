"""Finds a model's habits: the parts and colours that it repeats from brief to brief."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pytest_dcb.run import DesignResult
from pytest_dcb.scores.intervals import SEED
from pytest_dcb.similarity import Signature, compare_many
from pytest_dcb.similarity.colour import colour_points, colour_similarity
from pytest_dcb.similarity.colour_names import colour_names
from pytest_dcb.similarity.parts import parts_among
from pytest_dcb.similarity.signature import Palette

_PAIRS = 640


class Sighting(Struct):
    """One design that shows a habit, and where on the page."""

    brief: str
    sample: int
    rect: tuple[int, int, int, int] | None = None


class Composition(Struct):
    """A part, such as a top bar or a table, that recurs in the designs of several briefs."""

    label: str
    count: int
    """The briefs in whose design it stands."""
    sightings: list[Sighting]
    """One for each of those briefs, the most typical first."""


class PaletteHabit(Struct):
    """A kind of background or accent that recurs in the designs of several briefs."""

    palette: Palette
    """That of the most typical design."""
    count: int
    sightings: list[Sighting]
    label: str
    """Such as "dark theme" or "blue accent"."""


class Habits(Struct):
    briefs: int
    """Those with a working design. Each counts once, by its first working sample."""
    effective_layouts: float | None
    compositions: list[Composition]
    palettes: list[PaletteHabit]


def _shared(names: Sequence[Iterable[str]]) -> list[tuple[list[str], list[int]]]:
    """From each design's names: those that several designs have, and which designs, the commonest first.

    All that only one pair of designs has in common is one habit, since it shows no more than that the two are alike.
    """
    owners: dict[str, list[int]] = defaultdict(list)
    for index, own in enumerate(names):
        for name in own:
            owners[name].append(index)
    habits: dict[str | tuple[int, ...], tuple[list[str], list[int]]] = {}
    for name, group in owners.items():
        if len(group) >= 2:
            habits.setdefault(tuple(group) if len(group) == 2 else name, ([], group))[0].append(name)
    return sorted(habits.values(), key=lambda habit: -len(habit[1]))


def _label(names: list[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def _compositions(designs: list[DesignResult], signatures: list[Signature]) -> list[Composition]:
    parts = [parts_among(own.segments) if own.parts is None else own.parts for own in signatures]
    found = []
    for names, group in _shared(parts):
        rects = np.array([[parts[index][name] for name in names] for index in group])
        corners = rects[..., :2].min(axis=1)
        rects = np.hstack([corners, (rects[..., :2] + rects[..., 2:]).max(axis=1) - corners])
        order = np.argsort(np.abs(rects - np.median(rects, axis=0)).sum(axis=1), kind="stable")
        seen = [Sighting(designs[group[i]].brief, designs[group[i]].sample, tuple(rects[i].tolist())) for i in order]
        found.append(Composition(_label(names), len(group), seen))
    return found


def _palettes(designs: list[DesignResult], signatures: list[Signature]) -> list[PaletteHabit]:
    points = np.array([colour_points(own.palette) for own in signatures])
    found = []
    for names, group in _shared([colour_names(own.palette) for own in signatures]):
        typical = colour_similarity(points[group], np.median(points[group], axis=0))
        order = [group[i] for i in np.argsort(-typical, kind="stable")]
        seen = [Sighting(designs[index].brief, designs[index].sample) for index in order]
        found.append(PaletteHabit(signatures[order[0]].palette, len(group), seen, _label(names)))
    return found


def effective_layouts(signatures: Sequence[Signature]) -> float:
    """n² / Σ S_layout(i, j)² over two or more designs: 1 if all have one layout, n if no two have anything in common.

    Past 640 pairs the sum is estimated from a seeded sample in which every design stands equally often.
    """
    # Only matched segments count: as wholes, even unrelated pages score about 0.4, which would cap the result near 6.
    signatures = [replace(signature, overview=None) for signature in signatures]
    n = len(signatures)
    if n * (n - 1) // 2 <= _PAIRS:
        pairs = list(combinations(signatures, 2))
    else:
        ring = [signatures[index] for index in np.random.default_rng(SEED).permutation(n)]
        pairs = [(ring[i], ring[(i + step) % n]) for step in range(1, -(-_PAIRS // n) + 1) for i in range(n)]
    return float(n / (1 + (n - 1) * np.square(compare_many(pairs)[:, 1]).mean()))


def first_working(own: Sequence[DesignResult]) -> list[DesignResult]:
    """The first sample of each brief that is neither broken nor damaged."""
    first: dict[str, DesignResult] = {}
    for design in own:
        if design.signature and not design.damaged:
            first.setdefault(design.brief, design)
    return list(first.values())


def habits_of(own: Sequence[DesignResult]) -> Habits:
    """The habits in one model's designs."""
    designs = first_working(own)
    signatures = [design.signature for design in designs if design.signature]
    if len(designs) < 2:
        return Habits(len(designs), None, [], [])
    # A phone's layout always differs from a desktop's, which is no credit to the model.
    layouts = effective_layouts(signatures) if len({signature.viewport for signature in signatures}) == 1 else None
    return Habits(len(designs), layouts, _compositions(designs, signatures), _palettes(designs, signatures))
