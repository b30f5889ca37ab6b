"""Recognises a table by its rows of aligned cells, whatever the markup."""

from collections import defaultdict
from itertools import pairwise

from pytest_dcb.similarity.parts.drawing import Area, Drawing, Phrase, around
from pytest_dcb.similarity.surfaces import Surface

_ROW_PITCH = 130
_CARD_HEIGHT = 100

Row = list[Phrase]


def _card_of(phrase: Phrase) -> Surface:
    """What it lies on, looking through stripes, chips and buttons."""
    surface = phrase.on
    while surface.under and surface.edges[3] - surface.edges[1] < _CARD_HEIGHT:
        surface = surface.under
    return surface


def _aligned(above: Row, below: Row) -> Row:
    """The cells of `below` that stand under one of `above`."""
    found, start = [], 0
    for cell in below:
        while start < len(above) - 1 and above[start].right < cell.left:
            start += 1
        other = above[start]
        if abs(cell.size - other.size) <= 2 and (
            abs(cell.left - other.left) < 2 or abs(cell.right - other.right) < 2 or abs(cell.centre - other.centre) < 2
        ):
            found.append(cell)
    return found


def _runs(rows: list[Row]) -> list[list[Row]]:
    """Each run of rows whose cells line up, further apart than the lines of a paragraph."""
    runs: list[list[Row]] = []
    taken: set[int] = set()
    for start, first in enumerate(rows):
        if start in taken:
            continue
        run, last = [first], first
        for index in range(start + 1, len(rows)):
            pitch = rows[index][0].middle - last[0].middle
            if pitch > _ROW_PITCH:
                break
            if pitch >= 1.6 * last[0].size and len(cells := _aligned(last, rows[index])) >= min(len(run[-1]), 3):
                run.append(cells)
                last = rows[index]
                taken.add(index)
        if len(run) >= 3:
            runs.append([_aligned(run[1], first) or run[1], *run[1:]])
    return runs


def _is_table(run: list[Row], page: Drawing) -> bool:
    """Columns of text line up too. A table has lines or stripes between its rows, or a column of figures."""
    area = around(cell for row in run for cell in row)
    if sum(len(row) >= 3 for row in run) < 3:
        return area.width >= 480 and all(row[-1].is_figure and row[-1].size <= 20 for row in run)
    edges = [
        edge
        for shape in page.shapes
        if shape.right > area.left and shape.left < area.right and not shape.is_picture
        if shape.width > area.width / 2 or shape.sides in (1, 4)
        for edge in (shape.top, shape.bottom)
    ]
    ruled = sum(any(a[0].middle < edge < b[0].middle for edge in edges) for a, b in pairwise(run))
    return area.width >= 300 and (ruled >= max(2, len(run) / 2) or all(row[-1].is_figure for row in run[1:]))


def tables(page: Drawing) -> list[Area]:
    """The largest first."""
    cards: dict[Surface, list[Row]] = defaultdict(list)
    for row in page.rows:
        split: dict[Surface, Row] = defaultdict(list)
        for phrase in row:
            split[_card_of(phrase)].append(phrase)
        for card, cells in split.items():
            if len(cells) >= 2:
                cards[card].append(cells)
    runs = [run for rows in cards.values() for run in _runs(rows) if _is_table(run, page)]
    return sorted((around(cell for row in run for cell in row) for run in runs), key=lambda a: -a.width * a.height)
