"""Chooses the edits for each training page, and pairs each segment with what it became after an edit."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pytest_dcb.design import Design
from pytest_dcb.similarity.signature import Floats, Segment
from pytest_dcb.similarity.training.edits import NUISANCES, Edit, EditedPage
from pytest_dcb.store import key_of

_STRUCTURAL_ROUNDS = 4
_SAME_CONTENT = 0.8
"""Two segments are one and the same if they share this much of their landmarks."""

Members = NDArray[np.bool_]


class SegmentPair(NamedTuple):
    """A segment of the original page, and what it became in one of the variants."""

    anchor: int
    variant: int
    segment: int
    family: str


@dataclass
class Pairs:
    nuisance: list[SegmentPair] = field(default_factory=list)
    structural: list[SegmentPair] = field(default_factory=list)


def seed_of(*parts: object) -> int:
    return int(key_of(*parts)[:8], 16)


def edits_for(page: Design, seed: int) -> list[Edit]:
    """The page as it is, each nuisance family, edits that change no pixel, and rounds of structural edits."""
    names = [*NUISANCES, "markup", *["structure"] * _STRUCTURAL_ROUNDS]
    return [Edit(), *(Edit((name,), seed_of(page.digest, seed, number)) for number, name in enumerate(names))]


def pairs_in(variants: list[EditedPage], segments: list[list[Segment]]) -> Pairs:
    """Follow the first variant's segments into the others by the elements in them, never by how they look."""
    pairs = Pairs()
    count = 1 + max((mark[0] for variant in variants for mark in variant.landmarks), default=0)
    before, known = _members(variants[0], segments[0], count)
    for number, (variant, found) in enumerate(zip(variants, segments, strict=True)):
        if not (variant.changed and found and segments[0]):
            continue
        after, surviving = _members(variant, found, count)
        both = known & surviving
        if (family := variant.edit.steps[0]) in NUISANCES:
            overlap = _overlap(before & both, after & both)
            for anchor, best in enumerate(overlap.argmax(axis=1).tolist()):
                if overlap[anchor, best] >= _SAME_CONTENT and overlap[:, best].argmax() == anchor:
                    pairs.nuisance.append(SegmentPair(anchor, number, best, family))
        for target in variant.targets:
            inside = np.isin(np.arange(count), target.members)[None]
            was, became = _overlap(inside & known, before)[0], _overlap(inside & both, after & both)[0]
            if min(was.max(), became.max()) >= _SAME_CONTENT:
                pairs.structural.append(SegmentPair(int(was.argmax()), number, int(became.argmax()), target.family))
    return pairs


def _members(variant: EditedPage, segments: list[Segment], count: int) -> tuple[Members, Members]:
    """Which landmarks lie in each segment, and which are on the page at all."""
    points = np.full((count, 2), np.nan)
    for number, x, y in variant.landmarks:
        points[number] = x, y
    rects = np.array([segment.rect for segment in segments]).reshape(-1, 1, 4)
    inside = ((points >= rects[..., :2] - 2) & (points <= rects[..., :2] + rects[..., 2:] + 2)).all(axis=-1)
    return inside, ~np.isnan(points[:, 0])


def _overlap(a: Members, b: Members) -> Floats:
    """Jaccard's index of each row of one with each row of the other."""
    shared = a.astype(np.float64) @ b.T
    return np.asarray(shared / np.maximum(a.sum(axis=1)[:, None] + b.sum(axis=1) - shared, 1))
