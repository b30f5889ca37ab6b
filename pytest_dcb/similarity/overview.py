"""The learned layout score's view of a page as a whole, and the distances between two pages that the score weighs."""

from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from pytest_dcb.browser.capture import Capture
from pytest_dcb.similarity.composition import MAP_SIZES, Compositions, composition_maps, largest_regions, part_places
from pytest_dcb.similarity.density import BLOCK_SIZES, SCREENS, DensityMaps, density_maps, stored_maps
from pytest_dcb.similarity.marks import Kind, Node
from pytest_dcb.similarity.signature import Composition, Floats, Indices, Overview, Palette, Parts, Segment
from pytest_dcb.similarity.style import style_traits
from pytest_dcb.similarity.surfaces import Scene, lightness
from pytest_dcb.similarity.traits import LAYOUT_TRAITS, traits_of

SEGMENT_DISTANCES = 6

_STEPS_A_DEVIATION = 24
# How far a segment's left, right, top and bottom may move, in viewports, before it is somewhere else.
_REACH = np.array([0.3, 0.3, 0.8, 1.1])
_PLACE_UNIT = 64
_ENOUGH_SEGMENTS = 3
# In deviations, as a mean over the traits. The labels have few pages past this.
_MOST_UNUSUAL = 1


class WholePage(NamedTuple):
    """A page's maps and traits, before a model scales them."""

    maps: NDArray[np.uint8]
    composition_maps: NDArray[np.uint8]
    traits: Floats
    viewport: tuple[int, int]


def _weighted_only(maps: NDArray[np.uint8], sizes: list[int], weights: bytes) -> bytes:
    """A map with no weight is stored as zeros, which take no room."""
    return (maps * np.repeat(np.frombuffer(weights, np.uint8)[: len(sizes)] > 0, sizes)).tobytes()


class LayoutModel(Struct, frozen=True):
    """What `pytest-dcb train --labels` learns. The weights are for the maps, traits, segments and composition."""

    trait_means: list[float]
    trait_deviations: list[Annotated[float, Meta(gt=0)]]
    weights: bytes
    curve: list[tuple[float, float]]

    def overview_of(self, page: WholePage, segments: list[Segment], parts: Parts) -> Overview:
        # `layout-1` has fewer traits, and no weights for the composition.
        count = len(self.trait_means)
        scaled = 128 + _STEPS_A_DEVIATION * (page.traits[:count] - self.trait_means) / self.trait_deviations
        maps, traits = _weighted_only(page.maps, BLOCK_SIZES, self.weights), np.rint(scaled).clip(0, 255)
        composition = None
        if weights := self.weights[len(BLOCK_SIZES) + count + SEGMENT_DISTANCES :]:
            composition = Composition(
                _weighted_only(page.composition_maps, MAP_SIZES, weights),
                part_places(parts, page.viewport),
                largest_regions(segments, page.viewport),
            )
        return Overview(maps, traits.astype(np.uint8).tobytes(), page.viewport, self.weights, self.curve, composition)


def _lines_in(node: Node) -> Iterator[Node]:
    for mark in node.children + node.loose:
        if mark.kind is Kind.TEXT:
            yield mark
        yield from _lines_in(mark)


def whole_page(capture: Capture, scene: Scene, page: Node, palette: Palette) -> WholePage:
    """`page` holds the marks before they are grouped."""
    red, green, blue = bytes.fromhex(palette["background"][1:])
    background, limit = lightness((red, green, blue)), SCREENS * scene.viewport[1]
    lines = sorted((line.left, line.top, line.right, line.bottom) for line in _lines_in(page) if line.top < limit)
    views = density_maps(scene, page, background)
    traits = np.concatenate([traits_of(scene, lines, background), style_traits(capture, scene)])
    return WholePage(stored_maps(views), composition_maps(views), traits, scene.viewport)


def _larger_with_support(a: Floats, b: Floats) -> Floats:
    """The larger of two scores, raised a little as the smaller passes 0.5, so that a change to either counts."""
    doubt = np.sqrt(np.sqrt(np.minimum(2 * (1 - np.minimum(a, b)), 1)))
    return np.asarray(1 - (1 - np.maximum(a, b)) * doubt)


class Overviews:
    """Many pages' overviews as arrays, with their segments padded to one length."""

    def __init__(self, overviews: Sequence[Overview], segments: Sequence[Sequence[Segment]]) -> None:
        self._maps = DensityMaps([overview.maps for overview in overviews], BLOCK_SIZES)
        self._traits = np.array([np.frombuffer(overview.traits, np.uint8) for overview in overviews], np.float64)
        self._unusualness = np.minimum(np.abs(self._traits - 128).mean(axis=1) / _STEPS_A_DEVIATION, _MOST_UNUSUAL)
        self._weights = np.frombuffer(overviews[0].weights, np.uint8).astype(np.float64)
        self._curve = np.array(overviews[0].curve).T
        compositions = [overview.composition for overview in overviews if overview.composition]
        self._compositions = Compositions(compositions) if compositions else None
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
        """A row for each pair, of distances from 0 to about 1. `matched` is the one-to-one matching's score."""
        steps = np.abs(self._traits[left] - self._traits[right])
        traits = steps / (steps + 2 * _STEPS_A_DEVIATION)
        # Style breaks ties between different layouts. Where the segments match, it is only another skin.
        traits[:, LAYOUT_TRAITS:] *= 1 - matched[:, None]
        segments = self._segment_distances(left, right, cosines)
        columns = [self._maps.distances(left, right, matched), traits, segments, 1 - matched]
        if not self._compositions:
            return np.column_stack(columns)
        # An unusual page is far from all others by every distance, and the labels count that for less.
        discount = np.sqrt(np.sqrt(0.25 + (self._unusualness[left] + self._unusualness[right]) / 2))
        columns.append(self._compositions.distances(left, right, matched))
        return np.asarray(np.column_stack(columns) / discount[:, None])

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

    def trust(self, segments: Indices) -> Floats:
        """What the matching's score counts for, by the larger number of segments in each pair.

        A lone segment is described with no regard to where it lies, so any two nearly empty pages match.
        """
        return np.where(bool(self._compositions) & (segments > 0), np.minimum(segments / _ENOUGH_SEGMENTS, 1), 1)

    def layout_scores(self, distances: Floats, matched: Floats) -> Floats:
        """The weighted mean distance on the calibrated scale, and never less than the matching's own score."""
        mean = (distances * self._weights).cumsum(axis=1)[:, -1] / self._weights.sum()
        larger = _larger_with_support if self._compositions else np.maximum
        return np.asarray(larger(np.interp(mean, *self._curve), matched).round(12))
