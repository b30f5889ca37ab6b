"""Draws the HTML report's scatter charts as SVG, with leather. Their colours come from the page's CSS."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import leather  # type: ignore[import-untyped]
from markupsafe import Markup

from pytest_dcb.report.blocks import printable
from pytest_dcb.scores.intervals import Estimate

_WIDTH, _HEIGHT = 470, 340
_RADIUS, _LETTER = 9, 6.6
_LONGEST_LABEL = 22
# With more marks than this, intervals and names hide the dots. The leaderboard has both.
_CROWD = 8

Box = tuple[float, float, float, float]


class Mark(NamedTuple):
    """One model's point in a chart."""

    number: int
    """The model's row in the leaderboard."""
    name: str
    role: str
    x: Estimate
    y: Estimate


class Chart(NamedTuple):
    svg: Markup
    unlabelled: list[Mark]
    """Marks that had no room for their names."""


def add_element(parent: Element, tag: str, kind: str, text: str = "", **places: float) -> Element:
    element = SubElement(parent, tag, {"class": kind, **{name: f"{value:.1f}" for name, value in places.items()}})
    element.text = printable(text)
    return element


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


class _Marks(leather.Shape):  # type: ignore[misc]
    """Numbered dots with their intervals, and names wherever they fit."""

    def __init__(self, marks: Sequence[Mark], front: Sequence[Mark]) -> None:
        self._marks, self._front = marks, front
        self.unlabelled: list[Mark] = []

    def validate_series(self, series: Any) -> None:
        """The marks are this shape's own."""

    def to_svg(self, width: float, height: float, x_scale: Any, y_scale: Any, series: Any, palette: Any) -> Element:
        def at(x: float, y: float) -> tuple[float, float]:
            return float(x_scale.project(x, 0, width)), float(y_scale.project(y, height, 0))

        group = Element("g")

        def line(kind: str, start: tuple[float, float], end: tuple[float, float]) -> None:
            add_element(group, "line", kind, x1=start[0], y1=start[1], x2=end[0], y2=end[1])

        for a, b in pairwise(self._front):
            line("front", at(a.x.value, a.y.value), at(b.x.value, b.y.value))
        for _, _, role, across, up in self._marks:
            line(f"whisker {role}", at(across.low, up.value), at(across.high, up.value))
            line(f"whisker {role}", at(across.value, up.low), at(across.value, up.high))
        centres = [at(mark.x.value, mark.y.value) for mark in self._marks]
        taken = [(x - _RADIUS, y - _RADIUS, x + _RADIUS, y + _RADIUS) for x, y in centres]
        for mark, (x, y) in zip(self._marks, centres, strict=True):
            dot = add_element(group, "g", f"mark {mark.role}")
            add_element(dot, "title", "", f"{mark.name}: {mark.x.value:.3g}, {mark.y.value:.3g}")
            add_element(dot, "circle", "", cx=x, cy=y, r=_RADIUS)
            add_element(dot, "text", "", str(mark.number), x=x, y=y + 3.7)
            length = len(printable(mark.name)) * _LETTER
            corners = [(left, top) for top in (y - 21, y + 7) for left in (x + 10, x - 10 - length)]
            if len(mark.name) > _LONGEST_LABEL or len(centres) > _CROWD:
                self.unlabelled.append(mark)
                continue
            for left, top in corners:
                box = (left, top, left + length, top + 14)
                if left > 0 and box[2] < width + 16 and box[3] < height and not any(_overlap(box, b) for b in taken):
                    side, edge = ("start", left) if left > x else ("end", box[2])
                    add_element(group, "text", f"name {side}", mark.name, x=edge, y=top + 11)
                    taken.append(box)
                    break
            else:
                self.unlabelled.append(mark)
        return group


def domain_of(estimates: Sequence[Estimate]) -> tuple[Decimal, Decimal]:
    low, high = min(one.low for one in estimates), max(one.high for one in estimates)
    margin = (high - low) / 20 or abs(high) / 10 or 0.1
    # Padding never carries a fraction's axis past 0 or 1.
    low, high = (
        max(low - margin, 0) if low >= 0 else low - margin,
        min(high + margin, 1) if high <= 1 else high + margin,
    )
    return Decimal(f"{low:.6g}"), Decimal(f"{high:.6g}")


def exactly(value: float) -> Estimate:
    return Estimate(value, value, value, 1)


def svg_of(chart: leather.Chart, label: str, height: int = _HEIGHT) -> Markup:
    frame = {"viewBox": f"0 8 {_WIDTH} {height - 20}", "role": "img", "aria-label": label}
    root = Element("svg", {"class": "chart", **frame})
    root.append(chart.to_svg_group(_WIDTH, height))
    for element in root.iter():
        # leather leaves some of these empty, which a browser reports as an error.
        element.attrib = {name: value for name, value in element.attrib.items() if value}
    return Markup(tostring(root, "unicode"))


def scatter(marks: Sequence[Mark], across: str, up: str, front: Sequence[Mark] = ()) -> Chart | None:
    if not marks:
        return None
    if len(marks) > _CROWD:
        marks = [mark._replace(x=exactly(mark.x.value), y=exactly(mark.y.value)) for mark in marks]
    chart, shape = leather.Chart(), _Marks(marks, front)
    chart.add_series(leather.Series([(mark.x.value, mark.y.value) for mark in marks]), shape)
    chart.add_x_scale(*domain_of([mark.x for mark in marks]))
    chart.add_y_scale(*domain_of([mark.y for mark in marks]))
    chart.add_x_axis(name=across, tick_formatter=lambda value, *_: f"{float(value):g}")
    chart.add_y_axis(name=up, tick_formatter=lambda value, *_: f"{float(value):g}".rjust(4))
    return Chart(svg_of(chart, f"{up} against {across}"), shape.unlabelled)


def pareto_front(marks: Sequence[Mark]) -> list[Mark]:
    """The marks that no other beats on both a low x and a high y, from left to right."""
    front: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.x.value, -mark.y.value)):
        last = front[-1] if front else None
        if not last or mark.y.value > last.y.value or (mark.x.value, mark.y.value) == (last.x.value, last.y.value):
            front.append(mark)
    return front
