"""Blurred maps of where each kind of thing lies in the top of a page: text, controls, pictures, edges and so on.

Positions are shares of the viewport, and all sums are of whole numbers, so the maps are the same on any machine.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from pytest_dcb.similarity.marks import Kind, Node
from pytest_dcb.similarity.signature import Floats, Indices, product
from pytest_dcb.similarity.surfaces import Scene, distance, lightness

SCREENS = 4 / 3
"""How far down the maps reach, in viewport heights."""

CHANNELS = "text heading display content media icon control field bar card inner_card upright level tone".split()
FINER_CHANNELS = "bare_text headline paragraph solid_control".split()
"""Text that is in no card, the largest text, long lines, and buttons with a strong fill."""

_STEPS, _UNIT = 640, 256
_EDGE = 4
# Rows and columns of each view: a coarse grid, narrow columns, narrow rows, and the total.
_STORED_VIEWS = ((8, 12), (3, 24), (20, 1), (1, 1))
_VIEWS = (*_STORED_VIEWS, (12, 24))
# A map whose cells average about this little is nearly empty.
_FAINT_CELL = 5

BLOCK_SIZES = [rows * columns for rows, columns in _STORED_VIEWS for _ in CHANNELS]
"""The maps are stored view by view, and within a view channel by channel."""

Views = dict[tuple[int, int], NDArray[np.uint8]]
"""For each number of rows and columns, a map for each of `CHANNELS` and `FINER_CHANNELS`."""

_Patch = tuple[str, float, float, float, float, float]
"""A channel, the left, top, right and bottom, and a weight."""


def _running_cover(cells: int) -> Floats:
    """Row k: how much of each blurred cell lies before k / `_STEPS` of the way along."""
    points = (np.arange(_STEPS) + 0.5) / _STEPS
    bells = np.exp(-0.5 * ((points[:, None] * cells - np.arange(cells) - 0.5) / 0.6) ** 2)
    return np.asarray(np.rint(_UNIT * np.vstack([np.zeros(cells), (bells / bells.sum(axis=0)).cumsum(axis=0)])))


_COVERS = {(rows, columns): (_running_cover(rows), _running_cover(columns)) for rows, columns in _VIEWS}


def _ramp(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)


def _text_patches(text: Node, in_card: bool, largest: float) -> Iterator[_Patch]:
    # Marks are trimmed to their letters, and the lines of a paragraph should touch.
    leading, size = 0.35 * text.size, math.log2(max(text.size, 1))
    edges = text.left, text.top - leading, text.right, text.bottom + leading
    heading, display = _ramp(size, 4.1, 4.8), _ramp(size, 5, 5.8)
    for channel, weight in (
        ("text", 1 - heading),
        ("heading", heading - display),
        ("display", display),
        ("content", 1),
        ("bare_text", not in_card),
        ("headline", _ramp(text.size / largest, 0.75, 0.95)),
        ("paragraph", _ramp(text.width / max(text.size, 1), 18, 26)),
    ):
        if weight:
            yield channel, *edges, weight


def _mark_patches(
    node: Node, viewport: tuple[int, int], largest: float, depth: int = 0, boxed: bool = False
) -> Iterator[_Patch]:
    """`largest` is a font size. `depth` counts the cards and bands around the node; `boxed` leaves out the bands."""
    width, height = viewport
    for mark in node.children + node.loose:
        left, top, right, bottom = edges = mark.left, mark.top, mark.right, mark.bottom
        if top > SCREENS * height:
            continue
        spans_page, is_card = mark.width > 0.96 * width, False
        if mark.kind is Kind.TEXT:
            yield from _text_patches(mark, boxed, largest)
        elif mark.kind is Kind.RULE and mark.width > mark.height:
            yield "level", left, top - _EDGE, right, top + _EDGE, 1
        elif mark.kind is Kind.RULE:
            yield "upright", left - _EDGE, top, left + _EDGE, bottom, 1
        elif mark.kind is Kind.PANEL:
            if is_card := not spans_page or mark.height < 0.83 * height:
                yield "inner_card" if depth else "card", *edges, 1
                yield from (("level", left, y - _EDGE, right, y + _EDGE, 1) for y in (top, bottom))
            yield from (("upright", x - _EDGE, top, x + _EDGE, bottom, 1) for x in (left, right) if 2 < x < width - 2)
        else:
            yield mark.kind.name.lower(), *edges, 1
            if not spans_page:
                yield "content", *edges, 1
        yield from _mark_patches(mark, viewport, largest, depth + is_card, boxed or not spans_page)


def _surface_patches(scene: Scene, background: float) -> Iterator[_Patch]:
    for surface in scene.surfaces:
        # Only what it adds to the surface behind it, so that nested surfaces sum to what is seen.
        behind = abs(lightness(surface.under.colour) - background) if surface.under else 0
        if tone := abs(lightness(surface.colour) - background) - behind:
            yield "tone", *surface.edges, tone
        if surface.paint and surface.paint.kind == "field":
            yield "field", *surface.edges, 1
        left, top, right, bottom = surface.edges
        if surface.under and 24 < bottom - top <= 64 and 40 < right - left < 500:
            yield "solid_control", *surface.edges, _ramp(distance(surface.colour, surface.under.colour), 32, 96)


def density_maps(scene: Scene, page: Node, background: float) -> Views:
    """The square root of each cell's coverage. `page` is not yet grouped, and `background` is a lightness."""
    sizes = [line.text.size for line in scene.lines if line.edges[1] < scene.viewport[1] and not line.is_symbol]
    names, largest = CHANNELS + FINER_CHANNELS, max([1, *sizes])
    patches = [*_mark_patches(page, scene.viewport, largest), *_surface_patches(scene, background)]
    table = np.array([patch[1:] for patch in patches], np.float64).reshape(-1, 5)
    channel = np.array([names.index(patch[0]) for patch in patches], np.intp)
    extent = np.tile([scene.viewport[0], SCREENS * scene.viewport[1]], 2)
    left, top, right, bottom = np.rint((table[:, :4] / extent).clip(0, 1) * _STEPS).astype(np.intp).T
    weights, members = np.rint(table[:, 4:] * _UNIT), [channel == index for index in range(len(names))]
    views = {}
    for shape, (by_row, by_column) in _COVERS.items():
        down, along = (by_row[bottom] - by_row[top]) * weights, by_column[right] - by_column[left]
        cover = np.array([product(down[own].T, along[own]) for own in members]) / _UNIT**3
        views[shape] = np.asarray(np.rint(255 * np.sqrt(cover.clip(0, 1))), np.uint8)
    return views


def stored_maps(views: Views) -> NDArray[np.uint8]:
    return np.concatenate([views[shape][: len(CHANNELS)].ravel() for shape in _STORED_VIEWS])


class DensityMaps:
    """Many pages' maps as one array. `sizes` are those of the maps that each page's bytes hold."""

    def __init__(self, pages: Sequence[bytes], sizes: list[int]) -> None:
        self._maps = np.array([np.frombuffer(page, np.uint8) for page in pages])
        self._starts, self._faint = np.cumsum([0, *sizes[:-1]]), _FAINT_CELL * np.array(sizes)
        self._totals = np.add.reduceat(self._maps, self._starts, axis=1, dtype=np.int32)

    def distances(self, left: Indices, right: Indices, matched: Floats) -> Floats:
        """A row for each pair, with a Bray-Curtis distance for each map. `matched` is the segments' layout score."""
        a, b, faint = self._maps[left], self._maps[right], self._faint
        apart = np.add.reduceat(np.maximum(a, b) - np.minimum(a, b), self._starts, axis=1, dtype=np.int32)
        totals = self._totals[left] + self._totals[right]
        # That both pages lack something says little, so there they are as far apart as in what they have.
        overall = (apart.sum(axis=1) + faint.max() * (1 - matched)) / (totals.sum(axis=1) + faint.max())
        return np.asarray((apart + faint * overall[:, None]) / (totals + faint))
