"""The faults of `craft = "intact"`: parts that collide, and a page that spills sideways."""

from collections import defaultdict
from collections.abc import Iterator

from pytest_dcb.browser.capture import Capture, Rect
from pytest_dcb.display import is_phone
from pytest_dcb.verdicts.craft.fault import Fault, quoted

ALLOWED_SPILL = 1 / 32
"""Of the screen's width: 40 px on the default desktop, and 12 px on a phone."""
RUINOUS_COLLISIONS, RUINOUS_SHARE = 10, 0.25
"""A page is unusable with this many collisions, if they also come to this share of its texts."""
PAGE_WIDE_COLLISIONS, PAGE_WIDE_SHARE, PAGE_WIDE_SCREENS = 6, 0.05, 0.25
"""The same for a damaged page, where they must also be spread over this much of a screen's height."""
RUINOUS_SPILL_PX, RUINOUS_SPILL = 640, 0.3
"""A page is unusable if it is this much wider than the screen, with this share of its texts beyond the edge."""
PAGE_WIDE_SPILL = 0.15
"""The share for a damaged page. On a phone, one wide table passes it, so there it does not count."""

_HEADER_PX = 90
_PROBLEMS = {
    "overprinted": "text is printed over other text",
    "spilled": "text spills out of its box",
    "crossed": "text runs across the edge of another box",
    "boxes": "boxes or controls partly cover each other",
}


def _collisions(capture: Capture) -> Iterator[Fault]:
    ruinous = len(capture.collisions) >= max(RUINOUS_COLLISIONS, RUINOUS_SHARE * len(capture.texts))
    tops = [collision.rect[1] for collision in capture.collisions]
    are_many = len(capture.collisions) >= max(PAGE_WIDE_COLLISIONS, PAGE_WIDE_SHARE * len(capture.texts))
    page_wide = are_many and max(tops) - min(tops) >= PAGE_WIDE_SCREENS * capture.viewport[1]
    for kind, problem in _PROBLEMS.items():
        if found := [collision for collision in capture.collisions if collision.kind == kind]:
            where = "1 place" if len(found) == 1 else f"{len(found)} places"
            examples = quoted(collision.text for collision in found if collision.text)
            evidence = f"{problem} in {where}" + (f": {examples}" if examples else "")
            yield Fault(evidence, [collision.rect for collision in found], ruinous, page_wide)


def _is_laid_out_sideways(capture: Capture, limit: float) -> bool:
    """Whether it is meant to be read to the right: a row of tall panels on a page that hardly scrolls down."""
    screen_width, screen_height = capture.viewport
    if is_phone(capture.viewport) or capture.width < 1.5 * screen_width or capture.height > 1.25 * screen_height:
        return False
    # A page that was only stretched has the controls of its header off the screen.
    rects = (capture.boxes[control.box].rect for control in capture.controls)
    if any(_right(rect) > limit and rect[1] < _HEADER_PX for rect in rects):
        return False
    starts: dict[int, set[float]] = defaultdict(set)
    for box in capture.boxes:
        x, _, width, height = box.rect
        if height >= screen_height / 5 and 100 <= width <= screen_width:
            starts[box.parent].add(x)
    return any(len(xs) >= 3 and min(xs) < screen_width / 2 and max(xs) >= screen_width for xs in starts.values())


def _right(rect: Rect) -> float:
    return rect[0] + rect[2]


def _spill(capture: Capture) -> Iterator[Fault]:
    screen_width = capture.viewport[0]
    limit = screen_width * (1 + ALLOWED_SPILL)
    if capture.width <= limit or _is_laid_out_sideways(capture, limit):
        return
    boxes = capture.boxes
    outermost = [
        box.rect
        for box in boxes
        if _right(box.rect) > limit and (box.parent < 0 or _right(boxes[box.parent].rect) <= limit)
    ]
    beyond = [run.rect for run in capture.texts if run.lines and _right(run.rect) > limit]
    problem = f"the page spills sideways: it is {capture.width:.0f} px wide on a screen of {screen_width}"
    ruinous = capture.width >= screen_width + RUINOUS_SPILL_PX and len(beyond) > RUINOUS_SPILL * len(capture.texts)
    page_wide = len(beyond) > max(PAGE_WIDE_SPILL * len(capture.texts), 3) and not is_phone(capture.viewport)
    yield Fault(problem, outermost or beyond, ruinous, page_wide)


def layout_faults(capture: Capture) -> Iterator[Fault]:
    yield from _collisions(capture)
    yield from _spill(capture)
