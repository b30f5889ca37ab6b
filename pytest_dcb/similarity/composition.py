"""A page's composition, for the learned layout score: its balance, its columns, its regions and its named parts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pytest_dcb.similarity.density import CHANNELS, FINER_CHANNELS, SCREENS, DensityMaps, Views
from pytest_dcb.similarity.parts import PART_NAMES
from pytest_dcb.similarity.signature import Composition, Floats, Indices, Parts, Segment

MAP_SIZES = [
    *(size for size in (8 * 12, 20) for _ in FINER_CHANNELS),
    *(size for size in (8 * 6, 24) for _ in CHANNELS + FINER_CHANNELS),
]
COMPOSITION_DISTANCES = len(MAP_SIZES) + 4

_STEPS_A_VIEWPORT = 128
_REGIONS = 24
# A part whose four edges move this many steps in all is half as alike.
_HALF_ALIKE = 64
# Likeness is counted in whole parts of this, so that sums are exact in a batch of any size.
_UNIT = 1024


def composition_maps(views: Views) -> NDArray[np.uint8]:
    """The finer channels' maps. Then for every channel, how its left differs from its right, and its columns."""
    grid, finer = views[8, 12].astype(np.int16), slice(len(CHANNELS), None)
    lopsided = np.abs(grid - grid[..., ::-1])[..., :6]
    # What runs down the first screen from under the top bar, with at most one gap.
    columns = np.sort(views[12, 24][:, 1:9], axis=1)[:, 1]
    return np.concatenate([grid[finer], views[20, 1][finer], lopsided, columns], axis=None).astype(np.uint8)


def _edges(rects: list[tuple[int, int, int, int]], viewport: tuple[int, int]) -> NDArray[np.int32]:
    """Left, top, right and bottom within the top of the page, in steps. All are 0 for a rectangle below it."""
    x, y, width, height = np.array(rects).reshape(-1, 4).T
    edges = np.column_stack([x, y, x + width, y + height]) / np.tile(viewport, 2)
    steps = np.rint(_STEPS_A_VIEWPORT * edges.clip(0, (1, SCREENS, 1, SCREENS)))
    return np.asarray(steps * (edges[:, 1:2] < SCREENS), np.int32)


def _areas(edges: NDArray[np.int32]) -> NDArray[np.int32]:
    return np.asarray((edges[..., 2] - edges[..., 0]) * (edges[..., 3] - edges[..., 1]))


def part_places(parts: Parts, viewport: tuple[int, int]) -> bytes:
    """The edges of each of `PART_NAMES`, which are 0 if the page lacks it."""
    return _edges([parts.get(name, (0, 0, 0, 0)) for name in PART_NAMES], viewport).astype(np.uint8).tobytes()


def largest_regions(segments: list[Segment], viewport: tuple[int, int]) -> bytes:
    """The edges of the largest segments in the top of the page, padded with zeros."""
    edges = _edges([segment.rect for segment in segments] + [(0, 0, 0, 0)] * _REGIONS, viewport)
    return edges[np.argsort(-_areas(edges), kind="stable")[:_REGIONS]].astype(np.uint8).tobytes()


def _stacked(pages: list[bytes]) -> NDArray[np.int32]:
    return np.array([np.frombuffer(page, np.uint8).reshape(-1, 4) for page in pages], np.int32)


class Compositions:
    """Many pages' compositions as arrays."""

    def __init__(self, pages: Sequence[Composition]) -> None:
        self._maps = DensityMaps([page.maps for page in pages], MAP_SIZES)
        self._parts, self._regions = _stacked([page.parts for page in pages]), _stacked([p.regions for p in pages])
        self._areas = _areas(self._regions)
        self._weights = np.stack([self._areas, np.rint(np.sqrt(self._areas))], axis=2)

    def distances(self, left: Indices, right: Indices, matched: Floats) -> Floats:
        """A row for each pair. `matched` is the layout score of the one-to-one matching."""
        maps = self._maps.distances(left, right, matched)
        return np.hstack([maps, self._part_distances(left, right, matched), self._region_distances(left, right)])

    def _part_distances(self, left: Indices, right: Indices, matched: Floats) -> Floats:
        """For which named parts the pages have, and for where those lie."""
        a, b = self._parts[left], self._parts[right]
        both, either = a.any(axis=2) & b.any(axis=2), (a | b).any(axis=2).sum(axis=1)
        in_place = both * (_UNIT * _HALF_ALIKE // (np.abs(a - b).sum(axis=2) + _HALF_ALIKE))
        shared = np.column_stack([both.sum(axis=1), in_place.sum(axis=1) / _UNIT])
        # The matched segments count as one more part, and so decide where few parts are recognised.
        return np.asarray(1 - (shared + matched[:, None]) / (either[:, None] + 1))

    def _region_distances(self, left: Indices, right: Indices) -> Floats:
        """Each region's best intersection over union on the other page, weighted by area and by its square root."""
        a, b = self._regions[left][:, :, None], self._regions[right][:, None]
        width, height = (np.minimum(a[..., n + 2], b[..., n + 2]) - np.maximum(a[..., n], b[..., n]) for n in (0, 1))
        shared = width.clip(0) * height.clip(0)
        overlap = _UNIT * shared // (self._areas[left][:, :, None] + self._areas[right][:, None] - shared).clip(1)
        means = [
            ((_UNIT - best)[..., None] * weights).sum(axis=1) / weights.sum(axis=1).clip(1)
            for best, weights in (
                (overlap.max(axis=2), self._weights[left]),
                (overlap.max(axis=1), self._weights[right]),
            )
        ]
        return np.asarray((means[0] + means[1]) / (2 * _UNIT))
