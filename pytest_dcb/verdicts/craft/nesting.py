"""The fault of `craft = "intact"` that lost closing tags cause: each box opens inside the one before."""

import re
from collections.abc import Iterator

from pytest_dcb.browser.capture import Paint
from pytest_dcb.verdicts.craft.fault import Fault
from pytest_dcb.verdicts.craft.structure import Structure

DEEPEST_NESTING = 5
"""Of boxes that look the same."""

_ASKS_FOR_NESTING = re.compile(
    r"(?i)\b(?:nest(?:ed|ing)|thread(?:s|ed)?|replies|forum|tree(?:s|map)?|hierarch\w+|recursi\w+|concentric|outliner)\b"
)


def _look(paint: Paint) -> tuple[object, ...]:
    return paint.fill, paint.border, paint.sides, paint.shadow


def _is_alike(page: Structure, outer: int, card: int, look: tuple[object, ...]) -> bool:
    """An opaque card is covered by those inside it and has no paint in the capture, so it is known by its contents."""
    if page.tags[outer] != page.tags[card]:
        return False
    if paint := page.capture.boxes[outer].paint:
        return _look(paint) == look
    own, cards = ([page.tags[child] for child in page.children[box]] for box in (outer, card))
    return len(own) > 2 and own[:-1] == cards[: len(own) - 1]


def _chain_around(page: Structure, card: int, paint: Paint) -> list[int]:
    """A box that was never closed runs to the end of the one around it, so only last children continue a chain."""
    chain, box = [card], card
    while (parent := page.capture.boxes[box].parent) >= 0 and page.children[parent][-1] == box:
        if _is_alike(page, parent, card, _look(paint)):
            chain.append(parent)
        box = parent
    return chain


def nesting_faults(page: Structure, brief: str) -> Iterator[Fault]:
    """A line down one side, as beside a reply or a quotation, makes no card."""
    boxes = page.capture.boxes
    chains = (
        _chain_around(page, box, paint)
        for box in page.holders
        if (paint := boxes[box].paint) and (paint.sides == 15 or paint.shadow)
    )
    deepest = max(chains, key=len, default=[])
    if len(deepest) > DEEPEST_NESTING and not _ASKS_FOR_NESTING.search(brief):
        problem = f"{len(deepest)} boxes of one kind each open inside the one before, as if closing tags were lost"
        yield Fault(problem, [boxes[box].rect for box in deepest], page_wide=True)
