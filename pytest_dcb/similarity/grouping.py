"""Groups a panel's marks into rows and columns, by the white space between them."""

from itertools import pairwise
from operator import attrgetter

from pytest_dcb.browser.capture import VIEWPORT_HEIGHT
from pytest_dcb.similarity.marks import READING_ORDER, Kind, Node

_OVERLAP = 2.5
"""Neighbours may overlap by this much, as collapsed borders do."""
_GUTTER = 10
_MAX_LOOSE = 4
_MAX_DEPTH = 24
_LEFT, _TOP = attrgetter("left"), attrgetter("top")


def group_page(page: Node) -> None:
    """Rearrange the children of the page, and of each panel in it, into a tree of groups."""
    flowing = [mark for mark in page.children if not mark.fixed]
    overlays = [mark for mark in page.children if mark.fixed and _floats(mark, flowing, page)]
    page.children = [mark for mark in page.children if mark not in overlays]
    _divide(page, 0)
    for overlay in overlays:
        overlay.overlay = True
        _divide(overlay, 1)
    page.loose += overlays


def _floats(mark: Node, flowing: list[Node], page: Node) -> bool:
    """Whether something fixed lies over the page. A fixed top bar or sidebar has room made for it, and does not."""
    if not flowing or (mark.top < 100 and mark.height < 140) or (mark.left < 40 and mark.height > 500 > mark.width):
        return False
    if mark.top > VIEWPORT_HEIGHT / 2 and page.bottom > VIEWPORT_HEIGHT:
        return True
    return any(
        min(mark.right, other.right) - max(mark.left, other.left) > _GUTTER
        and min(mark.bottom, other.bottom) - max(mark.top, other.top) > _GUTTER
        for other in flowing
    )


def _divide(node: Node, depth: int) -> None:
    marks = node.children
    if depth > _MAX_DEPTH:
        node.children = []
        return
    parts = [marks] if marks else []
    while len(marks) > 1:
        node.across = False
        if len(parts := _bands(marks)) > 1:
            break
        node.across = True
        if len(parts := _columns(marks)) > 1:
            break
        # No straight cut parts them, so the largest is taken to lie behind the others.
        marks.sort(key=lambda mark: (mark.width * mark.height, READING_ORDER(mark)))
        node.loose.append(marks.pop())
        if len(node.loose) >= _MAX_LOOSE:
            node.loose += marks[1:]
            del marks[1:]
        parts = [marks]
    node.children = [part[0] if len(part) == 1 else _around(part) for part in parts]
    for child in node.children + node.loose:
        if len(child.children) > 1 or (child.children and child.children[0].children):
            _divide(child, depth + 1)


def _around(marks: list[Node]) -> Node:
    lefts, tops, rights, bottoms = zip(*[(m.left, m.top, m.right, m.bottom) for m in marks], strict=True)
    return Node(min(lefts), min(tops), max(rights), max(bottoms), Kind.GROUP, children=marks)


def _rows(marks: list[Node]) -> list[list[Node]]:
    rows: list[list[Node]] = []
    reach = -1e9
    for mark in sorted(marks, key=_TOP):
        if mark.top >= reach - _OVERLAP:
            rows.append([mark])
        else:
            rows[-1].append(mark)
        if mark.bottom > reach:
            reach = mark.bottom
    return rows


def _columns(marks: list[Node], gap: float = -_OVERLAP) -> list[list[Node]]:
    columns: list[list[Node]] = []
    reach = -1e9
    for mark in sorted(marks, key=_LEFT):
        if mark.left >= reach + gap:
            columns.append([mark])
        else:
            columns[-1].append(mark)
        if mark.right > reach:
            reach = mark.right
    return columns


def _bands(marks: list[Node]) -> list[list[Node]]:
    """Rows, except that columns are not cut where gaps in them merely happen to line up."""
    rows = _rows(marks)
    if len(rows) == 1 or len(rows) == len(marks):
        return rows
    bands = [rows[0]]
    for row in rows[1:]:
        if _continues(bands[-1], row):
            bands[-1] = bands[-1] + row
        else:
            bands.append(row)
    return bands


def _continues(band: list[Node], row: list[Node]) -> bool:
    if len(band) == 1:
        return False
    above = _around(band)
    if above.height < 100 or len(columns := _columns(band, _GUTTER)) == 1:
        return False
    boxes = [_around(column) for column in columns]
    if all(len(column) == 1 for column in columns) and all(above.bottom - box.bottom < 4 for box in boxes):
        return False
    if min(mark.top for mark in row) - above.bottom > 56:
        return False
    gutters = [(a.right, b.left) for a, b in pairwise(boxes)]
    return any(all(mark.right < end - 4 or mark.left > end - 4 > start for mark in row) for start, end in gutters)
