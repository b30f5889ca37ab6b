"""Numbers that describe a page's style: its kinds of typeface, how colourful it is, and how strong its contrasts are.

None depends on hue, or on whether the page is light or dark. Those are the colour score's.
"""

import math

import numpy as np

from pytest_dcb.browser.capture import Capture
from pytest_dcb.similarity.density import SCREENS
from pytest_dcb.similarity.signature import Floats
from pytest_dcb.similarity.surfaces import Scene

_ROWS, _COLUMNS = 45, 80


def typeface_kind(font_family: str) -> str:
    """By the last name in a CSS `font-family`, which is what shows where the others are not installed.

    >>> [typeface_kind(names) for names in ("Lora, serif", "Inter, sans-serif", "ui-monospace", '"Times New Roman"')]
    ['serif', 'sans', 'mono', 'serif']
    """
    last = font_family.rpartition(",")[2].lower()
    if any(word in last for word in ("mono", "courier")):
        return "mono"
    return "serif" if "sans" not in last and any(word in last for word in ("serif", "georgia", "times")) else "sans"


def _type_traits(capture: Capture) -> list[float]:
    """The shares of serif and monospaced letters in the text and in the headlines, and the headlines' weight."""
    rows = [(1e-6, 14.0, 400.0, False, False)]
    for family, indexes in (capture.fonts or {}).items():
        kind = typeface_kind(family)
        for text in map(capture.texts.__getitem__, indexes):
            length = sum(width for _, top, width, _ in text.lines if top < SCREENS * capture.viewport[1])
            rows.append((length * text.size, text.size, text.weight, kind == "serif", kind == "mono"))
    ink, size, weight, serif, mono = np.array(rows, np.float64).T
    headline = ink * (np.maximum(size - 16, 0) ** 2 + 1e-3)
    shares = [np.average(kind, weights=weights) for weights in (ink, headline) for kind in (serif, mono)]
    return [*shares, np.average(weight, weights=headline) / 400]


def _fill_traits(scene: Scene) -> list[float]:
    """The first screen's mean chroma, and the spread of its lightness."""
    filled = [surface for surface in scene.surfaces if surface.filled and surface.edges[1] < scene.viewport[1]]
    cells = np.array([surface.edges for surface in filled]) * np.tile(np.divide((_COLUMNS, _ROWS), scene.viewport), 2)
    shown = np.zeros((_ROWS, _COLUMNS), np.intp)
    for index, (left, top, right, bottom) in enumerate(np.rint(cells).clip(0).astype(np.intp).tolist()):
        shown[top:bottom, left:right] = index
    colours = np.array([surface.colour for surface in filled]) / 255
    most, least = colours.max(axis=1)[shown], colours.min(axis=1)[shown]
    return [math.log((most - least).mean() + 0.01), math.log((most + least).std() / 2 + 0.02)]


def style_traits(capture: Capture, scene: Scene) -> Floats:
    return np.array([*_type_traits(capture), *_fill_traits(scene)])
