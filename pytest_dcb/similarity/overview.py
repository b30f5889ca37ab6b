"""The learned layout score's view of a page as a whole, and the distances between two pages that the score weighs."""

from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from pytest_dcb.similarity.density import BLOCK_SIZES, SCREENS, density_maps
from pytest_dcb.similarity.marks import Kind, Node
from pytest_dcb.similarity.signature import Floats, Indices, Overview, Palette, Segment
from pytest_dcb.similarity.surfaces import Scene, lightness
from pytest_dcb.similarity.traits import traits_of

SEGMENT_DISTANCES = 6

_STEPS_A_DEVIATION = 24
_BLOCK_STARTS = np.cumsum([0, *BLOCK_SIZES[:-1]])
# A map whose total is about this small is nearly empty.
_FAINT = 5 * np.array(BLOCK_SIZES)
# How far a segment's left, right, top and bottom may move, in viewports, before it is somewhere else.
_REACH = np.array([0.3, 0.3, 0.8, 1.1])
_PLACE_UNIT = 64


class WholePage(NamedTuple):
    """A page's maps and traits, before a model scales them."""

    maps: NDArray[np.uint8]
    traits: Floats
    viewport: tuple[int, int]


class LayoutModel(Struct, frozen=True):
    """What `pytest-dcb train --labels` learns. The weights are for the maps, the traits and the segment distances."""

    trait_means: list[float]
    trait_deviations: list[Annotated[float, Meta(gt=0)]]
    weights: bytes
    curve: list[tuple[float, float]]

    def overview_of(self, page: WholePage) -> Overview:
        scaled = 128 + _STEPS_A_DEVIATION * (page.traits - self.trait_means) / self.trait_deviations
        # A map with no weight is stored as zeros, which take no room.
        used = np.repeat(np.frombuffer(self.weights, np.uint8)[: len(BLOCK_SIZES)] > 0, BLOCK_SIZES)
        traits = np.rint(scaled).clip(0, 255).astype(np.uint8)
        return Overview((page.maps * used).tobytes(), traits.tobytes(), page.viewport, self.weights, self.curve)


def _lines_in(node: Node) -> Iterator[Node]:
    for mark in node.children + node.loose:
        if mark.kind is Kind.TEXT:
            yield mark
        yield from _lines_in(mark)


def whole_page(scene: Scene, page: Node, palette: Palette) -> WholePage:
    """`page` holds the marks before they are grouped."""
    red, green, blue = bytes.fromhex(palette["background"][1:])
    background, limit = lightness((red, green, blue)), SCREENS * scene.viewport[1]
    lines = sorted((line.left, line.top, line.right, line.bottom) for line in _lines_in(page) if line.top < limit)
    return WholePage(density_maps(scene, page, background), traits_of(scene, lines, background), scene.viewport)


class Overviews:
    """Many pages' overviews as arrays, with their segments padded to one length."""

    def __init__(self, overviews: Sequence[Overview], segments: Sequence[Sequence[Segment]]) -> None:
        self._maps = np.array([np.frombuffer(overview.maps, np.uint8) for overview in overviews])
        self._totals = np.add.reduceat(self._maps, _BLOCK_STARTS, axis=1, dtype=np.int32)
        self._traits = np.array([np.frombuffer(overview.traits, np.uint8) for overview in overviews], np.float64)
        self._weights = np.frombuffer(overviews[0].weights, np.uint8).astype(np.float64)
        self._curve = np.array(overviews[0].curve).T
        shape = len(overviews), max(*map(len, segments), 1)
        self._places, self._shares = np.zeros((*shape, 4), np.float32), np.zeros((*shape, 2))
        for page, (overview, own) in enumerate(zip(overviews, segments, strict=True)):
            x, y, width, height = np.array([segment.rect for segment in own], np.float64).reshape(-1, 4).T
            viewport = np.repeat(overview.viewport, 2)
            edges = np.column_stack([x, x + width, y, y + height]) / viewport
            edges[:, 3] = np.minimum(edges[:, 3], np.maximum(SCREENS, edges[:, 2]))
            # Small whole numbers, whose products are exact.
            self._places[page, : len(own)] = np.rint(edges / _REACH * _PLACE_UNIT).clip(-1000, 1000)
            weights = np.array([segment.weight for segment in own]) + 1e-4
            shares = np.column_stack([weights, np.sqrt(weights)])
            self._shares[page, : len(own)] = shares / np.maximum(shares.sum(axis=0), 1e-9)

    def distances(self, left: Indices, right: Indices, cosines: Floats, matched: Floats) -> Floats:
        """A row for each pair, of distances from 0 to 1. `matched` is the layout score of the one-to-one matching."""
        a, b = self._maps[left], self._maps[right]
        apart = np.add.reduceat(np.maximum(a, b) - np.minimum(a, b), _BLOCK_STARTS, axis=1, dtype=np.int32)
        totals = self._totals[left] + self._totals[right]
        # That both pages lack something says little, so there they are as far apart as in what they have.
        overall = (apart.sum(axis=1) + _FAINT.max() * (1 - matched)) / (totals.sum(axis=1) + _FAINT.max())
        maps = (apart + _FAINT * overall[:, None]) / (totals + _FAINT)
        steps = np.abs(self._traits[left] - self._traits[right])
        traits = steps / (steps + 2 * _STEPS_A_DEVIATION)
        segments = self._segment_distances(left, right, cosines)
        return np.column_stack([maps, traits, segments, 1 - matched])

    def _segment_distances(self, left: Indices, right: Indices, cosines: Floats) -> Floats:
        """Each segment against its most alike on the other page, with and without regard to place."""
        rows, columns = cosines.shape[1:]
        if not (rows and columns):
            return np.ones((len(left), SEGMENT_DISTANCES - 1))
        a, b = self._places[left, :rows], self._places[right, :columns]
        squared = (a * a).sum(axis=2)[:, :, None] + (b * b).sum(axis=2)[:, None] - 2 * a @ b.swapaxes(1, 2)
        first, second = self._shares[left, :rows], self._shares[right, :columns]
        real = (first[:, :, None, 0] > 0) & (second[:, None, :, 0] > 0)
        near = real * np.square(1 / (1 + squared / np.float32(2 * _PLACE_UNIT**2)))
        alike = cosines.astype(np.float32).clip(0)
        found = []
        for similarity in (alike, (alike + 1) / 2 * near, near):
            # Running sums are the same to the last bit however many zeros pad a page.
            forth = (similarity.max(axis=2)[..., None] * first).cumsum(axis=1)[:, -1]
            back = (similarity.max(axis=1)[..., None] * second).cumsum(axis=1)[:, -1]
            found.append(1 - (forth + back) / 2)
        return np.hstack(found)[:, : SEGMENT_DISTANCES - 1]

    def layout_scores(self, distances: Floats, matched: Floats) -> Floats:
        """The weighted mean distance on the calibrated scale, and never less than the matching's own score."""
        mean = (distances * self._weights).cumsum(axis=1)[:, -1] / self._weights.sum()
        return np.asarray(np.maximum(np.interp(mean, *self._curve), matched).round(12))
