"""The faults of `craft = "intact"`: parts that collide, and a page that spills sideways."""

from collections import defaultdict
from collections.abc import Iterator

from pytest_dcb.browser.capture import VIEWPORT_HEIGHT, VIEWPORT_WIDTH, Capture, Rect
from pytest_dcb.verdicts.craft.fault import Fault, quoted

MAX_WIDTH = 1320
RUINOUS_COLLISIONS, RUINOUS_SHARE = 10, 0.25
"""A page is unusable with this many collisions, if they also come to this share of its texts."""
RUINOUS_SPILL = 0.3
"""Of its texts, the share that lies beyond the right edge of the screen."""

_HEADER_PX = 90
_PROBLEMS = {
    "overprinted": "text is printed over other text",
    "spilled": "text spills out of its box",
    "crossed": "text runs across the edge of another box",
    "boxes": "boxes or controls partly cover each other",
}


def _collisions(capture: Capture) -> Iterator[Fault]:
    ruinous = len(capture.collisions) >= max(RUINOUS_COLLISIONS, RUINOUS_SHARE * len(capture.texts))
    for kind, problem in _PROBLEMS.items():
        if found := [collision for collision in capture.collisions if collision.kind == kind]:
            where = "1 place" if len(found) == 1 else f"{len(found)} places"
            examples = quoted(collision.text for collision in found if collision.text)
            yield Fault(
                f"{problem} in {where}" + (f": {examples}" if examples else ""), [c.rect for c in found], ruinous
            )


def _is_laid_out_sideways(capture: Capture) -> bool:
    """Whether it is meant to be read to the right: a row of tall panels on a page that hardly scrolls down."""
    if capture.width < 1.5 * VIEWPORT_WIDTH or capture.height > 1.25 * VIEWPORT_HEIGHT:
        return False
    # A page that was only stretched has the controls of its header off the screen.
    rects = (capture.boxes[control.box].rect for control in capture.controls)
    if any(_right(rect) > MAX_WIDTH and rect[1] < _HEADER_PX for rect in rects):
        return False
    starts: dict[int, set[float]] = defaultdict(set)
    for box in capture.boxes:
        x, _, width, height = box.rect
        if height >= VIEWPORT_HEIGHT / 5 and 100 <= width <= VIEWPORT_WIDTH:
            starts[box.parent].add(x)
    return any(len(xs) >= 3 and min(xs) < VIEWPORT_WIDTH / 2 and max(xs) >= VIEWPORT_WIDTH for xs in starts.values())


def _right(rect: Rect) -> float:
    return rect[0] + rect[2]


def _spill(capture: Capture) -> Iterator[Fault]:
    if capture.width <= MAX_WIDTH or _is_laid_out_sideways(capture):
        return
    boxes = capture.boxes
    outermost = [
        box.rect
        for box in boxes
        if _right(box.rect) > MAX_WIDTH and (box.parent < 0 or _right(boxes[box.parent].rect) <= MAX_WIDTH)
    ]
    beyond = [run.rect for run in capture.texts if run.lines and _right(run.rect) > MAX_WIDTH]
    problem = f"the page spills sideways: it is {capture.width:.0f} px wide on a screen of {VIEWPORT_WIDTH}"
    ruinous = capture.width >= 1.5 * VIEWPORT_WIDTH and len(beyond) > RUINOUS_SPILL * len(capture.texts)
    yield Fault(problem, outermost or beyond, ruinous)


def layout_faults(capture: Capture) -> Iterator[Fault]:
    yield from _collisions(capture)
    yield from _spill(capture)
