"""Groups the marks (texts, boxes, lines) of each panel into rows and columns, by the space between them."""

from collections import Counter
from operator import attrgetter

from pytest_dcb.similarity.marks import READING_ORDER, Kind, Node

_OVERLAP = 2.5
"""Neighbours may overlap by this much, as collapsed borders do."""
_GUTTER = 12
_LINE = 40
_SECTION_GAP = 64
_MAX_ROWS = 40
_MAX_LOOSE = 4
_MAX_DEPTH = 24
_LEFT, _TOP = attrgetter("left"), attrgetter("top")


def group_page(page: Node, screen_height: int) -> None:
    """Rearrange the children of the page, and of each panel in it, into a tree of groups."""
    flowing = [mark for mark in page.children if not mark.fixed]
    overlays = [mark for mark in page.children if mark.fixed and _floats(mark, flowing, page, screen_height)]
    page.children = [mark for mark in page.children if mark not in overlays]
    _divide(page, 0)
    for overlay in overlays:
        overlay.overlay = True
        _divide(overlay, 1)
    page.loose += overlays


def _floats(mark: Node, flowing: list[Node], page: Node, screen_height: int) -> bool:
    """Whether something fixed lies over the page. A fixed top bar or sidebar has room made for it, and does not."""
    if not flowing or (mark.top < 100 and mark.height < 140) or (mark.left < 40 and mark.height > 500 > mark.width):
        return False
    if mark.top > screen_height / 2 and page.bottom > screen_height:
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
            parts = _between_dividers(parts, node.height) if len(parts) > 2 and node.height > 5 * _LINE else parts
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


def _columns(marks: list[Node]) -> list[list[Node]]:
    columns: list[list[Node]] = []
    reach = -1e9
    for mark in sorted(marks, key=_LEFT):
        if mark.left >= reach - _OVERLAP:
            columns.append([mark])
        else:
            columns[-1].append(mark)
        if mark.right > reach:
            reach = mark.right
    return columns


def _between_dividers(columns: list[list[Node]], height: float) -> list[list[Node]]:
    """What stands beside a sidebar or an upright rule is one part, even if a gutter happens to run through it."""
    if not any(len(column) == 1 and column[0].height > 0.9 * height for column in columns):
        return columns
    parts = [columns[0]]
    for column in columns[1:]:
        if len(column) > 1 and len(parts[-1]) > 1:
            parts[-1] = parts[-1] + column
        else:
            parts.append(column)
    return parts


def _bands(marks: list[Node]) -> list[list[Node]]:
    """Rows, except that columns are not cut where gaps in them merely happen to line up."""
    rows = _rows(marks)
    if len(rows) in (1, len(marks)) or rows[-1][0].top - rows[0][0].top < _LINE:
        return rows
    boxes, bands, start = [_around(row) for row in rows], [], 0
    while start < len(rows):
        end = _end_of_columns(boxes, start)
        bands.append([mark for row in rows[start:end] for mark in row])
        start = end
    return bands


def _end_of_columns(rows: list[Node], start: int) -> int:
    """Where the columns that begin with this row end. If none do, that is at the next row."""
    gutters, found = [(rows[start].left, 1e9)], []
    for end, row in enumerate(rows[start : start + _MAX_ROWS], start + 1):
        if _is_flush(row) or (end > start + 1 and row.top - rows[end - 2].bottom > _SECTION_GAP):
            break
        before, gutters = gutters, _narrowed(gutters, row.children)
        found += [(end - 1, left, right) for left, right in before if not any(left <= g[0] < right for g in gutters)]
        if not gutters:
            break
    else:
        end += 1
    found += [(end - 1, left, right) for left, right in gutters]
    for end, left, right in sorted(found, key=lambda gutter: (-gutter[0], gutter[1] - gutter[2]))[:3]:
        if end > start + 1 and right < 1e9 and _are_columns(rows[start:end], (left + right) / 2):
            return end
    return start + 1


def _is_flush(row: Node) -> bool:
    """Whether it is a row of cards that start and end together."""
    return row.height > 1.5 * _LINE and len(row.children) > 1 and all(row.height - m.height < 4 for m in row.children)


def _narrowed(gutters: list[tuple[float, float]], marks: list[Node]) -> list[tuple[float, float]]:
    """What is left of these upright strips of white space once they pass the marks."""
    kept = []
    marks = sorted(marks, key=_LEFT)
    for left, right in gutters:
        for mark in marks:
            if mark.left >= right:
                break
            if mark.left - left >= _GUTTER:
                kept.append((left, mark.left))
            left = max(left, mark.right)
        if right - left >= _GUTTER:
            kept.append((left, right))
    return kept


def _are_columns(rows: list[Node], gutter: float) -> bool:
    """Whether the two sides of a gutter are independent columns. In a table or a grid their rows line up."""
    shared = []
    for row in rows:
        left = [mark for mark in row.children if mark.left < gutter]
        if 0 < len(left) < len(row.children):
            shared.append((row, _around(left), _around([mark for mark in row.children if mark.left >= gutter])))
    if not shared or sum(row.height for row, _, _ in shared) < 2 * _LINE:
        return False
    first, one, other = shared[0]
    if first is not rows[0] and (abs(one.top - other.top) < 16 or first.top - rows[0].top > first.height):
        # A heading above the columns belongs to neither.
        return False
    heights = Counter(row.height // 6 for row, _, _ in shared)

    def in_step(row: Node) -> bool:
        return row.height < 120 and sum(heights[row.height // 6 + near] for near in (-1, 0, 1)) > 1

    return _ruled_apart(rows, gutter) or sum(row.height * (1 if in_step(row) else -1) for row, _, _ in shared) < 0


def _ruled_apart(rows: list[Node], gutter: float) -> bool:
    """Whether long lines or panels on one side stop at the gutter, with none to carry them on beyond it."""
    long = [mark for row in rows for mark in row.children if mark.width > 240 and mark.kind in (Kind.RULE, Kind.PANEL)]
    left, right = ({round(mark.top) for mark in long if (mark.left < gutter) is side} for side in (True, False))
    return len(left ^ right) > max(len(left & right), 1)
