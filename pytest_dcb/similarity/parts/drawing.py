"""The `Drawing` type: a page's phrases, boxes and controls, in the form that the rules for parts read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeVar

from pytest_dcb.browser.capture import Capture, Control, Text
from pytest_dcb.similarity.marks import body_size
from pytest_dcb.similarity.surfaces import Scene, Surface

_MOST_READ = 600
"""Of a page with more lines or boxes, those nearest the top are read."""

_Item = TypeVar("_Item")


class Area:
    __slots__ = ("bottom", "centre", "height", "left", "middle", "right", "top", "width")

    def __init__(self, left: float, top: float, right: float, bottom: float) -> None:
        self.left, self.top, self.right, self.bottom = left, top, right, bottom
        self.width, self.height = right - left, bottom - top
        self.centre, self.middle = (left + right) / 2, (top + bottom) / 2

    def holds(self, other: "Area") -> bool:
        """Whether the other's midpoint lies in it."""
        return self.top <= other.middle <= self.bottom and self.left <= other.centre <= self.right


class Shape(Area):
    """A visible box."""

    __slots__ = ("is_panel", "is_picture", "sides", "surface")

    def __init__(self, surface: Surface) -> None:
        super().__init__(*surface.edges)
        paint = surface.paint
        assert paint
        self.surface, self.sides = surface, paint.sides if surface.border else 0
        self.is_picture = paint.kind == "media" or paint.picture
        glow = paint.gradient and paint.fill is not None and paint.fill[3] < 128
        self.is_panel = paint.kind == "plain" and ((surface.filled and not glow) or paint.shadow or self.sides == 15)


class Phrase(Area):
    """Words of one size that follow each other on a line."""

    __slots__ = ("first_run", "on", "size", "text")

    def __init__(self, area: Area, text: str, first_run: Text, on: Surface) -> None:
        super().__init__(area.left, area.top, area.right, area.bottom)
        self.text, self.size, self.first_run, self.on = text, first_run.size, first_run, on

    @property
    def is_figure(self) -> bool:
        return len(self.text) <= 16 and any(map(str.isdigit, self.text))


@dataclass(slots=True)
class Drawing:
    rows: list[list[Phrase]]
    """The phrases that stand level with each other, from the top down and from left to right."""
    phrases: list[Phrase]
    shapes: list[Shape]
    controls: list[tuple[Area, Control]]
    body_size: float
    screen_width: int
    screen_height: int

    def phrases_in(self, area: Area) -> list[Phrase]:
        return [p for p in self.phrases if area.top <= p.middle <= area.bottom and area.left <= p.centre <= area.right]


def around(areas: Iterable[Area]) -> Area:
    lefts, tops, rights, bottoms = zip(*((one.left, one.top, one.right, one.bottom) for one in areas), strict=True)
    return Area(min(lefts), min(tops), max(rights), max(bottoms))


def clusters(items: Iterable[_Item], value: Callable[[_Item], float], spread: float) -> list[list[_Item]]:
    """The items in order of value, in groups whose values lie within `spread` of each other."""
    groups: list[list[_Item]] = []
    limit = -float("inf")
    for item in sorted(items, key=value):
        if (own := value(item)) > limit:
            groups.append([])
            limit = own + spread
        groups[-1].append(item)
    return groups


def _joined(row: list[Phrase]) -> list[Phrase]:
    joined: list[Phrase] = []
    for phrase in sorted(row, key=attrgetter("left")):
        last = joined[-1] if joined else None
        if last and last.on is phrase.on and last.size == phrase.size and phrase.left - last.right < 0.7 * last.size:
            joined[-1] = Phrase(around((last, phrase)), last.text + phrase.text, last.first_run, last.on)
        else:
            joined.append(phrase)
    return joined


def drawing_of(capture: Capture, scene: Scene) -> Drawing:
    runs = [
        Phrase(Area(*line.edges), line.text.text, line.text, line.on)
        for line in scene.lines[:_MOST_READ]
        if not line.is_symbol
    ]
    rows = [_joined(row) for row in clusters(runs, attrgetter("middle"), 5)]
    surfaces = sorted(scene.surfaces[1:], key=lambda surface: surface.edges[1])[:_MOST_READ]
    rects = [(capture.boxes[control.box].rect, control) for control in capture.controls[:_MOST_READ]]
    controls = [(Area(x, y, x + width, y + height), control) for (x, y, width, height), control in rects]
    phrases = [phrase for row in rows for phrase in row]
    return Drawing(rows, phrases, list(map(Shape, surfaces)), controls, body_size(scene), *scene.viewport)
