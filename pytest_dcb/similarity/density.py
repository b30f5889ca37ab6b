"""Blurred maps of where each kind of thing lies in the top of a page: text, controls, pictures, edges and so on.

Positions are shares of the viewport, and all sums are of whole numbers, so the maps are the same on any machine.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pytest_dcb.similarity.marks import Kind, Node
from pytest_dcb.similarity.signature import Floats, product
from pytest_dcb.similarity.surfaces import Scene, lightness

SCREENS = 4 / 3
"""How far down the maps reach, in viewport heights."""

CHANNELS = "text heading display content media icon control field bar card inner_card upright level tone".split()

_STEPS, _UNIT = 640, 256
_EDGE = 4
# Rows and columns of each view: a coarse grid, narrow columns, narrow rows, and the total.
_VIEWS = ((8, 12), (3, 24), (20, 1), (1, 1))

BLOCK_SIZES = [rows * columns for rows, columns in _VIEWS for _ in CHANNELS]
"""The maps are stored view by view, and within a view channel by channel."""

_Patch = tuple[str, float, float, float, float, float]
"""A channel, the left, top, right and bottom, and a weight."""


def _running_cover(cells: int) -> Floats:
    """Row k: how much of each blurred cell lies before k / `_STEPS` of the way along."""
    points = (np.arange(_STEPS) + 0.5) / _STEPS
    bells = np.exp(-0.5 * ((points[:, None] * cells - np.arange(cells) - 0.5) / 0.6) ** 2)
    return np.asarray(np.rint(_UNIT * np.vstack([np.zeros(cells), (bells / bells.sum(axis=0)).cumsum(axis=0)])))


_COVERS = [(_running_cover(rows), _running_cover(columns)) for rows, columns in _VIEWS]


def _ramp(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)


def _text_patches(text: Node) -> Iterator[_Patch]:
    # Marks are trimmed to their letters, and the lines of a paragraph should touch.
    leading, size = 0.35 * text.size, math.log2(max(text.size, 1))
    edges = text.left, text.top - leading, text.right, text.bottom + leading
    heading, display = _ramp(size, 4.1, 4.8), _ramp(size, 5, 5.8)
    for channel, weight in (
        ("text", 1 - heading),
        ("heading", heading - display),
        ("display", display),
        ("content", 1),
    ):
        if weight:
            yield channel, *edges, weight


def _mark_patches(node: Node, viewport: tuple[int, int], depth: int = 0) -> Iterator[_Patch]:
    width, height = viewport
    for mark in node.children + node.loose:
        left, top, right, bottom = edges = mark.left, mark.top, mark.right, mark.bottom
        if top > SCREENS * height:
            continue
        spans_page, is_card = mark.width > 0.96 * width, False
        if mark.kind is Kind.TEXT:
            yield from _text_patches(mark)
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
        yield from _mark_patches(mark, viewport, depth + is_card)


def _surface_patches(scene: Scene, background: float) -> Iterator[_Patch]:
    for surface in scene.surfaces:
        # Only what it adds to the surface behind it, so that nested surfaces sum to what is seen.
        behind = abs(lightness(surface.under.colour) - background) if surface.under else 0
        if tone := abs(lightness(surface.colour) - background) - behind:
            yield "tone", *surface.edges, tone
        if surface.paint and surface.paint.kind == "field":
            yield "field", *surface.edges, 1


def density_maps(scene: Scene, page: Node, background: float) -> NDArray[np.uint8]:
    """The square root of each cell's coverage. `page` is not yet grouped, and `background` is a lightness."""
    patches = [*_mark_patches(page, scene.viewport), *_surface_patches(scene, background)]
    table = np.array([patch[1:] for patch in patches], np.float64).reshape(-1, 5)
    channel = np.array([CHANNELS.index(patch[0]) for patch in patches], np.intp)
    extent = np.tile([scene.viewport[0], SCREENS * scene.viewport[1]], 2)
    left, top, right, bottom = np.rint((table[:, :4] / extent).clip(0, 1) * _STEPS).astype(np.intp).T
    weights, members = np.rint(table[:, 4:] * _UNIT), [channel == index for index in range(len(CHANNELS))]
    maps = []
    for by_row, by_column in _COVERS:
        down, along = (by_row[bottom] - by_row[top]) * weights, by_column[right] - by_column[left]
        maps += [product(down[own].T, along[own]).ravel() for own in members]
    return np.asarray(np.rint(255 * np.sqrt((np.concatenate(maps) / _UNIT**3).clip(0, 1))), np.uint8)
