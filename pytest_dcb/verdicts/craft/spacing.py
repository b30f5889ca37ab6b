"""The faults of `craft = "intact"` that a lost flex or grid layout causes: parts touch where they had a gap."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from pytest_dcb.browser.capture import Box, Capture, Rect, Text
from pytest_dcb.display import is_phone
from pytest_dcb.verdicts.craft.fault import Fault, quoted
from pytest_dcb.verdicts.craft.structure import Structure
from pytest_dcb.verdicts.proximity import gaps

FEWEST_JOINS = 3
"""Of different words that run together. One, however often it is repeated, may be a name such as "PayPal"."""
FEWEST_KINDS, FEWEST_SIGNS = 3, 2
"""A page has lost its gaps if this many kinds of part touch, in this many ways. A design may do so in one or two."""

_JOINED = re.compile(r"[a-z]{3}\0[A-Z\d$€£¥]|\d\0[A-Z][a-z]{2}|[\d)]\0[$€£¥]")
_DESCENT = 0.22
_TOUCH_PX = 0.6
_SIBLINGS_COMPARED = 12

_Children = dict[int, list[int]]


def _children_in_flow(capture: Capture) -> _Children:
    children: _Children = defaultdict(list)
    placed = set(capture.placed or [])
    for index, box in enumerate(capture.boxes[: len(capture.tags or [])]):
        if index not in placed and min(box.rect[2:]) > 8:
            children[box.parent].append(index)
    return children


def _meet_on_baseline(before: Text, after: Text) -> bool:
    """A footnote's mark touches its word too, but is raised."""
    (left, top, width, height), (x, y, _, depth) = before.lines[-1], after.lines[0]
    step = (y + depth - _DESCENT * after.size) - (top + height - _DESCENT * before.size)
    return x - left - width < _TOUCH_PX and abs(step) < 0.15 * max(before.size, after.size)


def _is_set_apart(capture: Capture, a: Text, b: Text) -> bool:
    """Whether one has a fill of its own, as a key's label has, or is marked within the other's word by a search."""
    first, second = capture.boxes[a.box], capture.boxes[b.box]
    inner = [box for box, other in ((first, b), (second, a)) if box.parent == other.box]
    if any(box.paint and box.paint.fill for box in inner or (first, second)):
        return True
    return bool(inner) and a.size == b.size and b.text[0].isalpha() and a.text[-1].isalpha()


def _run_together(capture: Capture) -> list[tuple[Text, Text]]:
    """Each two pieces of text with no space between them, where one word or figure ends and another begins."""
    return [
        (a, b)
        for a, b in pairwise(capture.texts)
        if not b.joint and _JOINED.search(f"{a.text[-3:]}\0{b.text}")
        if a.box != b.box and a.lines and b.lines and not (a.code or b.code) and _meet_on_baseline(a, b)
        if not _is_set_apart(capture, a, b)
    ]


def _is_rounded(box: Box) -> bool:
    paint = box.paint
    if not paint or paint.radius < 3 or min(paint.rect[2:]) < 20:
        return False
    return bool(paint.sides == 15 or paint.shadow or (paint.fill and paint.fill[3] > 200))


def _abuts(a: Rect, b: Rect, axis: int) -> bool:
    """Whether `b` starts where `a` ends, to its right (axis 0) or below it (axis 1)."""
    return abs(a[axis] + a[axis + 2] - b[axis]) < _TOUCH_PX and gaps(a, b)[1 - axis] < -8


def _touching_boxes(capture: Capture, children: _Children) -> list[int]:
    """Boxes that are meant to join have square corners where they do."""
    boxes = capture.boxes
    return [
        b
        for siblings in children.values()
        for a, b in pairwise(siblings)
        if _is_rounded(boxes[a]) and _is_rounded(boxes[b])
        if any(_abuts(boxes[a].rect, boxes[b].rect, axis) for axis in (0, 1))
    ]


def _touching_labels(page: Structure, children: _Children) -> list[int]:
    """The boxes of words that start on the edge of an icon, a field or a button."""
    boxes, found = page.capture.boxes, []
    solid = {n for n, box in enumerate(boxes) if box.paint and (box.paint.kind != "plain" or _is_rounded(box))}
    for box, run in page.first_run.items():
        near = (other for holder in (box, boxes[box].parent) for other in children[holder][:_SIBLINGS_COMPARED])
        if any(other in solid and _abuts(boxes[other].rect, run.text.lines[0], 0) for other in near):
            found.append(box)
    return found


def _top_heavy_bars(page: Structure, children: _Children) -> list[int]:
    """Bars whose contents are no longer centred, and touch their top edge."""
    boxes, found = page.capture.boxes, []
    for box in page.holders:
        _, top, width, height = boxes[box].rect
        if width > 400 and 36 < height < 120 and len(children[box]) > 1 and boxes[box].paint:
            parts = [boxes[child].rect for child in children[box]]
            above = min(part[1] for part in parts) - top
            if above < 5 and top + height - max(part[1] + part[3] for part in parts) > above + 14:
                found.append(box)
    return found


def _is_one_column(page: Structure) -> bool:
    capture, screen = page.capture, page.capture.viewport[0]
    if is_phone(capture.viewport) or page.share(run for run in page.runs if run.text.rect[0] < screen / 5) < 0.7:
        return False
    return sum(capture.boxes[box].rect[2] > 0.7 * screen for box in page.holders) > len(page.holders) / 3


def spacing_faults(page: Structure) -> Iterator[Fault]:
    capture, children = page.capture, _children_in_flow(page.capture)
    joined = _run_together(capture)
    words = [a.text.rpartition(" ")[2] + b.text.partition(" ")[0] for a, b in joined]
    signs = {
        f"words run together ({quoted(words)})": [text.box for _, text in joined],
        "rounded boxes touch": _touching_boxes(capture, children),
        "words touch an icon or a control": _touching_labels(page, children),
        "a bar's contents touch its top": _top_heavy_bars(page, children),
    }
    signs = {sign: boxes for sign, boxes in signs.items() if boxes}
    places = [capture.boxes[box].rect for boxes in signs.values() for box in boxes]
    if len(set(words)) >= FEWEST_JOINS and _is_one_column(page):
        yield Fault(f"its parts fell into one column, and run together: {quoted(words)}", places, page_wide=True)
    elif len(signs) >= FEWEST_SIGNS and sum(map(page.count_kinds, signs.values())) >= FEWEST_KINDS:
        yield Fault(f"its parts have lost their gaps: {', '.join(signs)}", places, page_wide=True)
    elif len(set(words)) >= FEWEST_JOINS:
        page_wide = page.is_widespread(text.box for _, text in joined)
        yield Fault(f"words run together: {quoted(words)}", places, page_wide=page_wide)
