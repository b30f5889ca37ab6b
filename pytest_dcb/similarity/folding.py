"""Normalises the heights in a page's tree ("folding"), so that list length and spacing barely change a layout."""

import math

from pytest_dcb.similarity.marks import Kind, Node

_LIST_ROWS, _LIST_HEIGHT = 4, 420
"""A list counts as this many rows, or as this many pixels if that is less."""
_TALLEST_ROW = 560
_NEIGHBOURS = 40
_GAP = 24


def fold_page(page: Node, screen_height: int) -> None:
    """Set `offset`, `extent`, `squeeze`, `alike` and `rank` on every node."""
    _fold(page)
    spare = screen_height - page.extent
    if spare > 0 and page.children:
        # A short page still fills the screen, and what was centred in it stays so.
        above = min(child.top for child in page.children)
        below = page.bottom - max(child.bottom for child in page.children)
        for child in page.children:
            child.offset += spare * above / (above + below) * min(above / 120, 1) if above > 0 and below > 0 else 0
        _stretch(page, screen_height)


def _stretch(node: Node, extent: float) -> None:
    """Lengthen a node, and with it the panels and rules that run to its foot."""
    node.extent = max(node.extent, extent)
    for child in node.children:
        at_foot = node.bottom - child.bottom < 4 and child.height > 200 and (node.across or child.alike == 1)
        if at_foot and (child.kind in (Kind.PANEL, Kind.RULE) or child.across):
            _stretch(child, extent - child.offset)


def _fold(node: Node) -> None:
    children = node.children
    for child in children + node.loose:
        if child.children or child.loose:
            _fold(child)
        else:
            child.extent = child.bottom - child.top
    if not children or node.kind is Kind.CONTROL or (node.height < 40 and node.across):
        node.extent = node.height
        for child in children:
            child.offset = child.top - node.top
    elif node.across:
        _fold_row(node)
    else:
        _fold_stack(node)
    for child in node.loose:
        scale = node.extent / max(node.height, 1)
        child.offset = child.top - node.top if child.overlay else (child.top - node.top) * scale


def _gap(pixels: float) -> float:
    """White space counts by its logarithm."""
    return _GAP * math.log1p(1.5 * pixels / _GAP) if pixels > 0 else 0


def _fold_row(node: Node) -> None:
    top, bottom = min(child.top for child in node.children), max(child.bottom for child in node.children)
    solid = [child for child in node.children if child.kind is not Kind.RULE] or node.children
    inner, padding = max(child.extent for child in solid), _gap(top - node.top)
    for child in node.children:
        above, below = child.top - top, bottom - child.bottom
        if above + below < 4 and child.kind in (Kind.PANEL, Kind.RULE):
            child.extent = inner
        child.offset = padding + max(inner - child.extent, 0) * above / (above + below + 8)
    node.extent = padding + inner + _gap(node.bottom - bottom)
    _count_alike(node.children)


def _fold_stack(node: Node) -> None:
    _count_alike(node.children)
    reach, offset, before = node.top, 0.0, None
    for child in node.children:
        gap = _gap(child.top - reach)
        if child.kind is Kind.RULE:
            child.squeeze = before.squeeze if before else 1
        elif before and child.kind is before.kind is Kind.TEXT and child.size == before.size > child.top - reach:
            # One more line of a paragraph.
            child.squeeze = 0.5
        elif child.alike > 1:
            child.squeeze = _squeeze(child, child.extent + _GAP)
        child.offset = offset + gap * (min(child.squeeze, before.squeeze) if before else 1)
        offset, reach, before = child.offset + child.extent * child.squeeze, child.bottom, child
    node.extent = offset + _gap(node.bottom - reach)


def _squeeze(row: Node, pitch: float) -> float:
    """The factor that scales each row of a list, so that the whole list has the standard length."""
    cards = row.across and row.kind is Kind.GROUP and sum(child.kind is Kind.PANEL for child in row.children) > 1
    # Two rows of cards are already a grid; two lines are not yet a list.
    if row.alike < (2 if cards else 3):
        return 1
    whole = max(min(_LIST_ROWS * pitch, _LIST_HEIGHT), 1.5 * pitch)
    return whole / (pitch * row.alike)


def _count_alike(siblings: list[Node]) -> None:
    """Group siblings of similar shape, and set `alike` and `rank` on each."""
    solid = [node for node in siblings if node.kind is not Kind.RULE and node.height < _TALLEST_ROW]
    if len(solid) < 2:
        return
    kinds: list[tuple[tuple[float, ...], list[Node]]] = []
    for node in solid:
        shape = _shape(node)
        for known, members in reversed(kinds[-_NEIGHBOURS:]):
            if _resembles(shape, known):
                members.append(node)
                break
        else:
            kinds.append((shape, [node]))
    for _, members in kinds:
        for rank, node in enumerate(members):
            node.alike, node.rank = len(members), rank


def _shape(node: Node) -> tuple[float, ...]:
    cards = [child for child in node.children if child.kind is Kind.PANEL and child.height > 0.8 * node.height]
    if cards and node.kind is Kind.GROUP and node.across:
        # A grid's last row may be short, down to one card.
        node = cards[0]
    parts = _count(node)
    if node.kind is Kind.TEXT:
        return 0, node.size**3, 1, 1
    if node.across and node.width > 3 * node.height and parts > 1:
        # A striped table's rows are alike, whether or not they are filled.
        inner = max(child.height for child in node.children)
        return 1, inner + 24, node.width, parts + 2
    return 2 + node.kind, node.height + 24, node.width, parts + 2


def _count(node: Node) -> int:
    return sum(map(_count, node.children)) if node.children else 1


def _resembles(a: tuple[float, ...], b: tuple[float, ...]) -> bool:
    return a[0] == b[0] and 0.66 < a[1] / b[1] < 1.5 and 0.75 < a[2] / b[2] < 1.33 and 0.6 < a[3] / b[3] < 1.66
