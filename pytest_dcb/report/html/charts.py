"""Lays out the HTML report's scatter charts. `scatter` in templates/charts.html draws them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from math import cos, dist, pi, sin
from typing import NamedTuple

from pytest_dcb.report.blocks import printable
from pytest_dcb.report.html.axes import LEFT, RIGHT, TOP, WIDTH, Axis, axis_for
from pytest_dcb.report.html.labels import SEPARATOR, Label
from pytest_dcb.scores.intervals import Estimate

_BOTTOM = 280
_RADIUS, _LETTER_WIDTH, _LINE_HEIGHT = 9, 7.6, 14
_NAME_START, _NAME_END = 6, 16
# With more marks than this, intervals and names hide the dots. The leaderboard has both.
_CROWD = 8

Point = tuple[float, float]
Box = tuple[float, float, float, float]


class Mark(NamedTuple):
    """One model's values."""

    label: Label
    x: Estimate
    y: Estimate


class Name(NamedTuple):
    text: str
    x: float
    y: float
    anchor: str


class Dot(NamedTuple):
    mark: Mark
    point: Point
    centre: Point
    """Where it is drawn, which is beside `point` if another dot is there."""
    name: Name | None


class Chart(NamedTuple):
    x: Axis
    y: Axis
    dots: list[Dot]
    front: list[Point]
    intervals: bool

    @property
    def set_aside(self) -> bool:
        return any(dot.centre != dot.point for dot in self.dots)

    @property
    def key(self) -> list[Label]:
        """The models whose whole names are not in the picture."""
        return [dot.mark.label for dot in self.dots if not dot.name or dot.name.text != printable(dot.mark.label.name)]


def exactly(value: float) -> Estimate:
    return Estimate(value, value, value, 1)


def _shortened(name: str) -> str:
    """Cut in the middle, since a model's variants differ at the end."""
    if len(name) <= _NAME_START + 1 + _NAME_END:
        return name
    end = name[-_NAME_END:]
    whole_words = SEPARATOR.split(end, maxsplit=1)[-1]
    return f"{name[:_NAME_START]}…{whole_words if 2 * len(whole_words) >= _NAME_END else end}"


def _around(point: Point) -> Iterator[Point]:
    """The point, and then places ever further from it."""
    yield point
    for ring in count(1):
        for step in range(6 * ring):
            reach, angle = ring * (2 * _RADIUS + 3), 2 * pi * step / (6 * ring)
            x, y = round(point[0] + reach * cos(angle), 1), round(point[1] - reach * sin(angle), 1)
            # In a chart that is full, dots go outside it.
            if (LEFT <= x <= RIGHT and TOP <= y <= _BOTTOM) or reach > WIDTH:
                yield x, y


def _centres(points: list[Point]) -> list[Point]:
    centres: list[Point] = []
    for point in points:
        centres.append(next(at for at in _around(point) if all(dist(at, c) >= 1.7 * _RADIUS for c in centres)))
    return centres


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _place_name(text: str, centre: Point, centres: list[Point], taken: list[Box]) -> Name | None:
    """At the first free corner of the dot. Adds the room that it takes to `taken`."""
    (x, y), length = centre, len(text) * _LETTER_WIDTH
    # A name as near to another dot as to its own would be read as that one's.
    clear = 2 * _RADIUS
    dots = [(cx - clear, cy - clear, cx + clear, cy + clear) for cx, cy in centres if (cx, cy) != centre]
    for top in (y - 7 - _LINE_HEIGHT, y + 7):
        for left, edge, anchor in ((x + 10, x + 10, "start"), (x - 10 - length, x - 10, "end")):
            box = (left, top, left + length, top + _LINE_HEIGHT)
            inside = left > LEFT and top > 0 and box[2] < WIDTH and box[3] < _BOTTOM
            if inside and not any(_overlap(box, other) for other in dots + taken):
                taken.append(box)
                return Name(text, round(edge, 1), round(top + 11, 1), anchor)
    return None


def scatter(marks: Sequence[Mark], across: str, up: str, front: Sequence[Mark] = (), x_unit: str = "") -> Chart | None:
    if not marks:
        return None
    crowded = len(marks) > _CROWD
    if crowded:
        marks = [mark._replace(x=exactly(mark.x.value), y=exactly(mark.y.value)) for mark in marks]
    x = axis_for([mark.x for mark in marks], LEFT, RIGHT, across, x_unit)
    y = axis_for([mark.y for mark in marks], _BOTTOM, TOP, up)
    points = [(x.at(mark.x.value), y.at(mark.y.value)) for mark in marks]
    centres = _centres(points)
    taken: list[Box] = []
    texts = [_shortened(printable(mark.label.name)) for mark in marks]
    uses, dots = Counter(texts), []
    for mark, point, centre, text in zip(marks, points, centres, texts, strict=True):
        name = _place_name(text, centre, centres, taken) if uses[text] == 1 and not crowded else None
        dots.append(Dot(mark, point, centre, name))
    return Chart(x, y, dots, [(x.at(mark.x.value), y.at(mark.y.value)) for mark in front], not crowded)


def pareto_front(marks: Sequence[Mark]) -> list[Mark]:
    """The marks that no other beats on both a low x and a high y, from left to right."""
    front: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.x.value, -mark.y.value)):
        last = front[-1] if front else None
        if not last or mark.y.value > last.y.value or (mark.x.value, mark.y.value) == (last.x.value, last.y.value):
            front.append(mark)
    return front
