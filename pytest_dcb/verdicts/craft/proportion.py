"""The faults of `craft = "intact"` that a wrong width, height or offset causes: pinched, hollow or lopsided parts."""

from collections.abc import Iterator

from pytest_dcb.browser.capture import Rect
from pytest_dcb.display import is_phone
from pytest_dcb.verdicts.craft.fault import Fault, quoted
from pytest_dcb.verdicts.craft.lines import runs_by_box
from pytest_dcb.verdicts.craft.structure import Run, Structure

PINCHED_LETTERS, PINCHED_SHARE = 11, 0.2
"""Text is pinched if its lines are this short, and a page may have this share of its letters so."""
CROWDED_LETTERS, CROWDED_SHARE = 16, 0.2
"""The same for a page that leaves one side of the screen empty."""
EMPTY_SIDE = 0.3
"""Of the screen's width."""
HOLLOW_SCREENS, HOLLOW_SHARE, HOLLOW_KINDS = (0.4, 0.9), 0.3, 2
"""A panel of this height is hollow if its contents take under this share of it. One kind may be empty columns."""

_DISPLAY_PX = 32


def _wrapped(page: Structure, letters: int) -> list[Run]:
    """The phrases of three or more lines that have fewer than this many letters in a line."""
    return [
        run
        for run in page.runs
        if (lines := len(run.text.lines)) >= 3 and len(run.text.text) < letters * lines
        if run.text.size < 28 and run.text.text.count(" ") >= 2 and not (run.lettering.vertical or run.lettering.angle)
    ]


def _pinched(page: Structure) -> Iterator[Fault]:
    runs = _wrapped(page, PINCHED_LETTERS)
    if page.share(runs) > PINCHED_SHARE and page.is_widespread(run.text.box for run in runs):
        problem = f"its columns are so narrow that they hold a word a line: {quoted(run.text.text for run in runs)}"
        yield Fault(problem, [run.text.rect for run in runs], page_wide=True)


def _wrappers(page: Structure) -> Iterator[Rect]:
    """The boxes that hold all of the page's words."""
    level = page.holders[:1]
    while len(level) == 1:
        yield page.capture.boxes[level[0]].rect
        level = page.children[level[0]]


def _lopsided(page: Structure) -> Iterator[Fault]:
    """A design may leave one side empty, but then its contents fit in the other."""
    capture, screen = page.capture, page.capture.viewport[0]
    rects = [run.text.rect for run in page.runs]
    rects += [
        paint.rect for box in capture.boxes if (paint := box.paint) and paint.has_content and min(paint.rect[2:]) > 8
    ]
    left, right = min(x for x, _, _, _ in rects), screen - max(x + width for x, _, width, _ in rects)
    if max(left, right) < EMPTY_SIDE * screen or min(left, right) > 0.05 * screen:
        return
    outside = [rect for rect in _wrappers(page) if max(-rect[0], rect[0] + rect[2] - screen) > EMPTY_SIDE * screen / 2]
    crowded = _wrapped(page, CROWDED_LETTERS)
    if outside or (len(crowded) >= 3 and page.share(crowded) > CROWDED_SHARE):
        problem = f"it is pushed to one side, and leaves {max(left, right) / screen:.0%} of the screen's width empty"
        yield Fault(problem, outside or [run.text.rect for run in crowded], page_wide=True)


def _content_spans(page: Structure) -> dict[int, tuple[float, float]]:
    """For each box with any text or picture, the top of the first and the bottom of the last."""
    capture = page.capture
    spans: dict[int, tuple[float, float]] = {}
    contents = [(text.box, text.rect) for text in capture.texts if text.lines]
    contents += [
        (index, box.paint.rect)
        for index, box in enumerate(capture.boxes)
        if box.paint and (box.paint.kind == "media" or box.paint.picture or index not in page.children)
    ]
    for box, (_, y, _, height) in contents:
        while box >= 0:
            top, bottom = spans.get(box, (y, y + height))
            if spans.get(box) == (span := (min(top, y), max(bottom, y + height))):
                break
            spans[box], box = span, capture.boxes[box].parent
    return spans


def _is_hollow(panel: Rect, top: float, bottom: float) -> bool:
    """A label at the foot of a panel is the caption of its fill, as on a swatch."""
    return bottom - top < HOLLOW_SHARE * panel[3] and bottom < panel[1] + 0.75 * panel[3]


def _hollow(page: Structure) -> Iterator[Fault]:
    """A section that fills the screen, or one with a headline, may be as empty as it likes."""
    capture = page.capture
    shortest, tallest = (screens * capture.viewport[1] for screens in HOLLOW_SCREENS)
    panels = {
        box: paint.rect
        for box in page.holders
        if (paint := capture.boxes[box].paint) and shortest < paint.rect[3] < min(tallest, 2 * paint.rect[2])
        if not (paint.fixed or paint.gradient or paint.picture) and page.tags[box] not in ("html", "body", "textarea")
    }
    if len(panels) < HOLLOW_KINDS:
        return
    spans = _content_spans(page)
    headed = runs_by_box(capture, (run.text for run in page.runs if run.text.size >= _DISPLAY_PX))
    hollow = {box: rect for box, rect in panels.items() if box not in headed and _is_hollow(rect, *spans[box])}
    if page.count_kinds(hollow) >= HOLLOW_KINDS:
        yield Fault(f"{len(hollow)} panels are far taller than what they hold", [*hollow.values()], page_wide=True)


def proportion_faults(page: Structure) -> Iterator[Fault]:
    yield from _hollow(page)
    if page.runs and not is_phone(page.capture.viewport):
        yield from _pinched(page)
        yield from _lopsided(page)
