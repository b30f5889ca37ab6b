"""Classifies what is drawn as marks (text, media, icon, control, panel, line), and nests each in its panel."""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from pytest_dcb.similarity.surfaces import Rgb, Scene, Surface, TextLine, edge_rows, holds

_THIN = 3.5
_ICON_SIDE = 72
_CLEARANCE = np.array([-8, -4, 8, 4], np.float32)
_INWARD = np.array([0.2, 0.2, -0.2, -0.2], np.float32)
_WORD_GAP = 0.85
"""In font sizes: the space of a monospaced font, with some letter spacing."""


class Kind(IntEnum):
    TEXT = 0
    MEDIA = 1
    ICON = 2
    CONTROL = 3
    """A small box: a button, a field, a chip."""
    PANEL = 4
    RULE = 5
    BAR = 6
    """An empty strip, as in a chart or a progress bar."""
    GROUP = 7
    """Not drawn: marks that stand together."""


@dataclass(slots=True, eq=False)
class Node:
    """A mark, or a group of marks, in the page's tree. `grouping.py` and `folding.py` fill in the later fields."""

    left: float
    top: float
    right: float
    bottom: float
    kind: Kind
    size: float = 0
    """A text's font size, or a box's corner radius."""
    fixed: bool = False
    look: Rgb | None = None
    """A panel's colour, or that behind a text. Only marks of one look are joined."""
    children: list["Node"] = field(default_factory=list)
    across: bool = False
    """Its children stand side by side, not one above another."""
    loose: list["Node"] = field(default_factory=list)
    """What it holds that lies over or under its children."""
    overlay: bool = False
    alike: int = 1
    """How many of its siblings it resembles, itself included."""
    rank: int = 0
    """How many of those come before it."""
    offset: float = 0
    extent: float = 0
    """Its top within its parent, and its height, once the page is folded."""
    squeeze: float = 1
    """What it is scaled by, so that the list that it is in has a standard length."""

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


READING_ORDER = attrgetter("top", "left", "bottom", "right", "kind")


def body_size(scene: Scene) -> float:
    """The page's usual font size: a geometric mean by length of line, which no single line can make jump."""
    sizes = [(min(line.text.size, 22), (line.edges[2] - line.edges[0]) / line.text.size) for line in scene.lines]
    total = sum(length for _, length in sizes)
    return round(math.exp(sum(math.log(size) * length for size, length in sizes) / total), 1) if total else 14


def page_of(scene: Scene) -> Node:
    """The page as a panel, with every mark among the children of the smallest panel around it."""
    page = Node(0, 0, scene.viewport[0], scene.surfaces[0].edges[3], Kind.PANEL)
    boxes: list[Node] = []
    rules: list[Node] = []
    for surface in scene.surfaces[1:]:
        if not _is_backdrop(surface, page, scene.viewport[1]):
            for mark in _marks_of(surface):
                (rules if mark.kind is Kind.RULE else boxes).append(mark)
    texts = _joined_lines(scene.lines)
    boxes = _without_decoration(_joined(boxes), texts)
    _nest(page, boxes, sorted(texts + _joined(rules), key=READING_ORDER))
    for box in boxes:
        box.kind = _kind_of(box, page)
        if box.kind is Kind.MEDIA:
            box.loose = box.children
        if box.kind in (Kind.ICON, Kind.MEDIA):
            box.children = []
    return page


def _is_backdrop(surface: Surface, page: Node, screen_height: int) -> bool:
    """A layer behind or over the whole page, or a glow."""
    left, top, right, bottom = surface.edges
    paint = surface.paint
    assert paint
    if (
        right - left >= 0.97 * page.right
        and top <= 2
        and bottom >= 0.97 * (screen_height if paint.fixed else page.bottom)
    ):
        return paint.kind != "media" or paint.fixed
    faint = paint.fill is not None and paint.fill[3] < 128 and not surface.border and not paint.shadow
    return faint and min(right - left, bottom - top) > 150 and (paint.gradient or paint.radius > 70)


def _marks_of(surface: Surface) -> list[Node]:
    left, top, right, bottom = surface.edges
    paint = surface.paint
    assert paint
    if min(right - left, bottom - top) <= _THIN:
        return [Node(*surface.edges, Kind.RULE, fixed=paint.fixed)] if max(right - left, bottom - top) > 16 else []
    if paint.kind == "media" or paint.picture:
        return [Node(*surface.edges, Kind.MEDIA, paint.radius, paint.fixed)]
    if surface.filled or paint.shadow or not surface.border or paint.sides.bit_count() > 2:
        return [Node(*surface.edges, Kind.PANEL, paint.radius, paint.fixed, surface.colour)]
    sides = (left, top, right, top + 1), (right - 1, top, right, bottom), (left, bottom - 1, right, bottom)
    drawn = [edges for bit, edges in enumerate((*sides, (left, top, left + 1, bottom))) if paint.sides >> bit & 1]
    return [Node(*edges, Kind.RULE, fixed=paint.fixed) for edges in drawn]


def _joined(marks: list[Node]) -> list[Node]:
    """Cells that touch in a row are one strip, and a line drawn cell by cell, or twice, is one line."""
    joined: list[Node] = []
    last: dict[tuple[object, ...], Node] = {}
    for mark in sorted(marks, key=attrgetter("left", "top", "right", "bottom")):
        upright = mark.kind is Kind.RULE and mark.height > mark.width
        key = (round(mark.left),) if upright else (round(mark.top), round(mark.bottom), mark.kind, mark.look)
        before = last.get(key)
        if before and upright and before.top <= mark.top <= before.bottom + 1.5:
            before.bottom = max(before.bottom, mark.bottom)
        elif before and not upright and mark.left <= before.right + 0.6 and mark.height < 120 and not mark.size:
            before.right = max(before.right, mark.right)
        else:
            joined.append(mark)
            last[key] = mark
    return joined


def _joined_lines(lines: list[TextLine]) -> list[Node]:
    """Whole lines of text, however the markup cut them up, trimmed to the height of their letters."""
    marks: list[Node] = []
    rows: dict[int, Node] = {}
    for line in sorted(lines, key=lambda line: line.edges):
        left, top, right, bottom = line.edges
        size, middle = line.text.size, (top + bottom) / 2
        row = int(middle // 4)
        for before in (rows.get(row), rows.get(row - 1), rows.get(row + 1)):
            if before and left - before.right < _WORD_GAP * min(size, before.size) and before.look == line.on.colour:
                before.right = max(before.right, right)
                before.kind = before.kind if line.is_symbol else Kind.TEXT
                break
        else:
            half, kind = min(0.4 * size, (bottom - top) / 2), Kind.ICON if line.is_symbol else Kind.TEXT
            rows[row] = Node(left, middle - half, right, middle + half, kind, size, line.text.fixed, line.on.colour)
            marks.append(rows[row])
    return marks


def _without_decoration(boxes: list[Node], texts: list[Node]) -> list[Node]:
    """The boxes, largest first, less shapes that lie behind the text with no regard for it."""
    large = [box for box in boxes if min(box.width, box.height) > 100 and not box.fixed]
    outer, inner = _edges(large), _edges([text for text in texts if not text.fixed])
    touched = holds(outer, inner[:, [2, 3, 0, 1]] + _CLEARANCE).sum(axis=0)
    held = holds(outer, inner).sum(axis=0)
    stray = {box for box, crosses in zip(large, touched - held > held / 2, strict=True) if crosses}
    return sorted((box for box in boxes if box not in stray), key=lambda b: (-b.width * b.height, READING_ORDER(b)))


def _edges(nodes: list[Node]) -> NDArray[np.float32]:
    return edge_rows([(node.left, node.top, node.right, node.bottom) for node in nodes])


def _nest(page: Node, boxes: list[Node], others: list[Node]) -> None:
    marks = boxes + others
    edges, fixed = _edges(marks), np.array([mark.fixed for mark in marks], bool)
    # A mark may stick out of its panel a little.
    cores = edges + np.minimum(edges[:, [2, 3, 2, 3]] - edges[:, [0, 1, 0, 1]], 80) * _INWARD
    numbers = np.arange(1, len(boxes) + 1, dtype=np.int16)
    inside = holds(edges[: len(boxes)], cores) & (numbers <= np.arange(len(marks))[:, None])
    if fixed.any():
        inside &= fixed[:, None] == fixed[: len(boxes)]
    holders = [page, *boxes]
    for index, (mark, number) in enumerate(zip(marks, (inside * numbers).max(axis=1, initial=0).tolist(), strict=True)):
        holder = holders[number]
        apart = (mark.left - holder.left, mark.top - holder.top, holder.right - mark.right, holder.bottom - mark.bottom)
        if mark.kind is Kind.PANEL and number and max(apart) <= _THIN:
            holders[index + 1] = holder
        elif mark.kind is not Kind.RULE or min(apart[1::2] if mark.width > mark.height else apart[::2]) > 1.5:
            holder.children.append(mark)


def _kind_of(box: Node, page: Node) -> Kind:
    short, long = sorted((box.width, box.height))
    if long <= _ICON_SIDE and long < 1.4 * short:
        return Kind.ICON
    if box.kind is Kind.MEDIA and box.width < 0.97 * page.width and not any(child.children for child in box.children):
        # Words on a chart or a map do not make it a panel.
        return Kind.MEDIA
    if not any(child.kind is Kind.TEXT for child in box.children):
        if box.height < 24 or (box.width < _ICON_SIDE and not box.children):
            return Kind.BAR
        if not box.children and box.height > _ICON_SIDE:
            return Kind.MEDIA
    return Kind.CONTROL if box.height <= 60 and len(box.children) <= 3 and box.width < 800 else Kind.PANEL
