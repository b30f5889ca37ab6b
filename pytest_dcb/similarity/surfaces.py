"""The first step from capture to signature: blends each box with what is behind it, and drops the invisible."""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pytest_dcb.browser.capture import Capture, Colour, Paint, Text

MAX_PAINTS, MAX_LINES = 2500, 5000
"""Of a page with more, those nearest the top are read."""

_JUST_VISIBLE = 1.0
_NOTICEABLE, _SHADOW, _PALE = 2.5, 20, 48
_PANEL_PX, _MARGIN_PX, _LONG_BLANK_PX = 48, 32, 100
_SLACK = 2
_WORD = re.compile(r"\w")

Rgb = tuple[float, float, float]
Edges = tuple[float, float, float, float]
"""Left, top, right, bottom."""


@dataclass(slots=True, eq=False)
class Surface:
    """A visible box, in the colour that it has on the screen."""

    edges: Edges
    paint: Paint | None
    """None for the canvas."""
    colour: Rgb
    under: "Surface | None" = None
    filled: bool = True
    """Its colour differs from the one behind it."""
    border: Rgb | None = None


@dataclass(slots=True)
class TextLine:
    """One line of a run of text, and the surface that it lies on."""

    edges: Edges
    text: Text
    on: Surface

    @property
    def letters(self) -> float:
        """Its share of its run's. Unlike widths, these add up the same however the markup cuts a line into runs."""
        return sum(map(str.isalnum, self.text.text)) / len(self.text.lines)

    @property
    def is_symbol(self) -> bool:
        return len(self.text.text) <= 4 and not _WORD.search(self.text.text)


@dataclass(slots=True)
class Scene:
    """All that is visible on a page."""

    surfaces: list[Surface]
    """In the order of painting, the canvas first."""
    lines: list[TextLine]
    viewport: tuple[int, int]


def over(top: Colour, under: Rgb) -> Rgb:
    """The colour of `top` painted over `under`."""
    alpha = top[3] / 255
    red, green, blue = under
    return red + (top[0] - red) * alpha, green + (top[1] - green) * alpha, blue + (top[2] - blue) * alpha


def distance(a: Rgb, b: Rgb) -> float:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]), abs(a[2] - b[2]))


def lightness(colour: Rgb) -> float:
    """From 0 for black to 1 for white."""
    return (0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]) / 255


def holds(outer: NDArray[np.float32], inner: NDArray[np.float32]) -> NDArray[np.bool_]:
    """For rows of edges: `[i, j]` says whether inner i lies within outer j."""
    left, top, right, bottom = np.ascontiguousarray(outer.T)
    across = (inner[:, 0:1] >= left - _SLACK) & (inner[:, 2:3] <= right + _SLACK)
    return np.asarray(across & (inner[:, 1:2] >= top - _SLACK) & (inner[:, 3:4] <= bottom + _SLACK))


def _touches(outer: NDArray[np.float32], inner: NDArray[np.float32]) -> NDArray[np.bool_]:
    """As `holds`, for whether they overlap by more than the slack."""
    shared = np.minimum(inner[:, None, 2:], outer[:, 2:]) - np.maximum(inner[:, None, :2], outer[:, :2])
    return np.asarray((shared > 2 * _SLACK).all(axis=2))


def edge_rows(edges: list[Edges]) -> NDArray[np.float32]:
    return np.array(edges, np.float32).reshape(-1, 4)


def scene_of(capture: Capture) -> Scene:
    paints = sorted((box.paint for box in capture.boxes if box.paint), key=lambda paint: paint.rect[1])
    paints = sorted(paints[:MAX_PAINTS], key=lambda paint: paint.order)
    canvas = Surface((0, 0, capture.width, capture.height), None, capture.canvas[:3])
    surfaces, edges = [canvas], [canvas.edges] + [(x, y, x + w, y + h) for x, y, w, h in (p.rect for p in paints)]
    rows = edge_rows(edges)
    fills = np.array([0] + [index for index, paint in enumerate(paints, 1) if paint.fill])
    behind = holds(rows[fills], rows) & (fills < np.arange(len(rows))[:, None])
    backdrop = [canvas]
    for paint, own, index in zip(paints, edges[1:], (behind * fills).max(axis=1)[1:].tolist(), strict=True):
        under = backdrop[index]
        colour = over(paint.fill, under.colour) if paint.fill else under.colour
        filled = distance(colour, under.colour) >= _JUST_VISIBLE
        border = over(paint.border, colour) if paint.border and paint.sides else None
        if border and min(distance(border, colour), distance(border, under.colour)) < _JUST_VISIBLE:
            border = None
        surface = Surface(own, paint, colour, under, filled, border)
        # A field with no paint of its own shows only its text, unless the browser draws it: a tick box, a slider.
        drawn = paint.kind == "media" or (paint.kind == "field" and max(paint.rect[2:]) <= 32)
        if seen := filled or border or paint.shadow or paint.picture or drawn:
            surfaces.append(surface)
        backdrop.append(surface if seen else under)

    found = [((x, y, x + w, y + h), text) for text in capture.texts if text.text for x, y, w, h in text.lines]
    found = sorted(found, key=lambda line: (line[0][1], line[0][0]))[:MAX_LINES]
    boxes = edge_rows([line[0] for line in found])
    centres = np.tile((boxes[:, :2] + boxes[:, 2:]) / 2, 2)
    on = (holds(rows[fills], centres) * fills).max(axis=1).tolist()
    lines = [TextLine(*line, backdrop[index]) for line, index in zip(found, on, strict=True)]
    return Scene(surfaces, lines, capture.viewport)


def _strength(surface: Surface) -> float:
    """How far its fill or its border is from the colour behind it, from 0 to 255."""
    assert surface.paint
    assert surface.under
    if surface.paint.has_content:
        return 255
    colours = (surface.colour, surface.border or surface.colour)
    return max(_SHADOW if surface.paint.shadow else 0, *(distance(colour, surface.under.colour) for colour in colours))


def without_filler(scene: Scene) -> Scene:
    """The scene less invisible boxes, the pale panels that hold nothing, and a long blank at the end."""
    canvas, *boxes = scene.surfaces
    strength, edges = np.array(list(map(_strength, boxes))), edge_rows([box.edges for box in boxes])
    pale = (strength < _PALE) & ((edges[:, 2:] - edges[:, :2]).min(axis=1) >= _PANEL_PX)
    dropped, panels = strength < _NOTICEABLE, np.flatnonzero(pale)
    order = np.array([box.paint.order for box in boxes if box.paint])
    solid = ~pale & ~dropped
    has_box = (holds(edges[panels], edges[solid]) & (order[solid, None] > order[panels])).any(axis=0)
    lines = edge_rows([line.edges for line in scene.lines])
    held = holds(edges[panels], lines).sum(axis=0)
    # Lines run across the edge of a stray panel, which only happens to lie over the page's text.
    crossing = _touches(edges[panels], lines).sum(axis=0) - held
    dropped[panels[(~has_box & (held == 0)) | (3 * crossing > held)]] = True
    bottom = max(edges[~dropped, 3].max(initial=0), lines[:, 3].max(initial=0))
    page = canvas
    if canvas.edges[3] - bottom > _LONG_BLANK_PX:
        page = replace(canvas, edges=(*canvas.edges[:3], max(float(bottom) + _MARGIN_PX, scene.viewport[1])))
    # Each surface's copy, or for one that is dropped, the copy of what shows in its place.
    shown, surfaces = {canvas: page}, [page]
    for box, is_dropped in zip(boxes, dropped.tolist(), strict=True):
        shown[box] = shown[box.under or canvas]
        if not is_dropped:
            shown[box] = replace(box, under=shown[box])
            surfaces.append(shown[box])
    return Scene(surfaces, [TextLine(line.edges, line.text, shown[line.on]) for line in scene.lines], scene.viewport)
