"""Numbers that describe a page's composition as a whole, such as how centred it is and whether it has a sidebar.

None depends on wording or on the colours themselves. Positions are shares of the viewport.
"""

import math
from collections import Counter
from statistics import fmean

import numpy as np

from pytest_dcb.similarity.density import SCREENS
from pytest_dcb.similarity.signature import Floats
from pytest_dcb.similarity.surfaces import Scene, Surface, distance, lightness

LAYOUT_TRAITS = 33


def _text_traits(scene: Scene) -> list[float]:
    width, height = scene.viewport
    lines = [line for line in scene.lines if line.edges[1] < SCREENS * height]
    table = np.array([(*line.edges, line.text.size, line.text.weight) for line in lines] or [(0, 0, 1, 1, 14, 400)])
    left, top, right, bottom, size, weight = table.T.astype(np.float64)
    x, y = (left + right) / 2 / width, (top + bottom) / 2 / height
    # By length, so that it does not matter how the markup cuts a line into runs.
    length = np.maximum(right - left, 1) / np.maximum(size, 1)
    ink, headline = length * size**2, length * size**2 * (np.maximum(size - 16, 0) ** 2 + 1e-3)
    middle, headline_x = np.average(x, weights=ink), np.average(x, weights=headline)
    return [
        math.log(length.sum() + 20),
        math.log(ink.sum() / width / height + 0.002),
        float(np.average(np.log(np.maximum(size, 1)), weights=ink)),
        math.log(max(size.max(), 12)),
        float(np.average(weight > 550, weights=ink)),
        float(middle),
        float(np.average(y, weights=ink)),
        float(headline_x),
        float(abs(headline_x - 0.5)),
        float(np.average(y, weights=headline)),
        math.log1p(length[top < height / 8].sum() / 4),
    ]


def _line_traits(scene: Scene, lines: list[tuple[float, float, float, float]]) -> list[float]:
    """Of whole lines of text, as left, top, right and bottom."""
    width = scene.viewport[0]
    left, top, right, bottom = np.array(lines or [(0, 0, 1, 1)], np.float64).T
    x = (left + right) / 2 / width
    per_row = np.bincount(((top + bottom) / 28).astype(np.intp).clip(0))
    return [
        math.log(len(lines) + 3),
        float(np.mean(np.clip(1.5 - np.abs(x - 0.5) / 0.024, 0, 1))),
        float(np.sqrt(np.cov(x, aweights=np.maximum(right - left, 1), ddof=0))),
        float(np.percentile(left, 5) / width),
        float(min(np.percentile(right, 95) / width, 1)),
        math.log1p((per_row >= 4).sum()),
    ]


def _box_traits(scene: Scene, background: float) -> list[float]:
    width, height = scene.viewport
    boxes = [(box, box.paint) for box in scene.surfaces if box.paint and box.edges[1] < SCREENS * height]

    def across(box: Surface) -> float:
        return (box.edges[2] - box.edges[0]) / width

    def down(box: Surface) -> float:
        return (min(box.edges[3], SCREENS * height) - box.edges[1]) / height

    wide = [paint for box, paint in boxes if across(box) > 0.06]
    cards = [
        b for b, p in boxes if 0.11 < across(b) < 0.97 and down(b) > 0.08 and (b.filled or p.sides == 15 or p.shadow)
    ]
    top_bars = [b for b, _ in boxes if b.edges[1] < 12 and 30 < b.edges[3] < 130 and across(b) > 0.86]
    left_bars = [b for b, _ in boxes if b.edges[0] < 30 and 0.04 < b.edges[2] / width < 0.28]
    right_bars = [
        b for b in cards if b.edges[0] > 0.55 * width and b.edges[2] > 0.82 * width and b.edges[1] < 0.7 * height
    ]
    in_a_row = Counter((round(card.edges[1] / 6), round(across(card) * 64)) for card in cards)
    alike = Counter((round(down(card) * 24), round(across(card) * 64)) for card in cards)
    return [
        math.log(len(wide) + 2),
        math.log1p(fmean([min(paint.radius, 24) for paint in wide] or [0])),
        fmean([paint.shadow for paint in wide] or [0]),
        fmean([paint.gradient for paint in wide] or [0]),
        fmean([distance(card.border, card.colour) / 255 if card.border else 0 for card in cards] or [0]),
        math.log1p(len(cards)),
        math.sqrt(min(sum(across(card) * down(card) for card in cards), 1)),
        math.log(max(in_a_row.values(), default=1)),
        math.log(max(alike.values(), default=1)),
        float(bool(top_bars)),
        max((abs(lightness(bar.colour) - background) for bar in top_bars), default=0),
        max((min(down(bar) / 0.83, 1) for bar in left_bars), default=0),
        max((min(down(bar) / 0.7, 1) for bar in right_bars), default=0),
        math.log1p(sum(paint.kind == "field" for _, paint in boxes)),
        math.sqrt(min(sum(across(b) * down(b) for b, p in boxes if p.kind == "media" or p.picture), 1)),
    ]


def traits_of(scene: Scene, lines: list[tuple[float, float, float, float]], background: float) -> Floats:
    """`lines` are the whole lines of text in the top of the page, and `background` is a lightness."""
    screens = scene.surfaces[0].edges[3] / scene.viewport[1]
    length = math.log(min(max(screens, 1), 5.5))
    return np.array([*_text_traits(scene), *_line_traits(scene, lines), *_box_traits(scene, background), length])
