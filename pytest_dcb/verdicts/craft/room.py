"""The faults of `craft = "intact"` in the use of the screen: slits, pinned bars, and wrong sizes."""

from collections.abc import Iterator

from pytest_dcb.browser.capture import Capture
from pytest_dcb.verdicts.craft.fault import Fault
from pytest_dcb.verdicts.craft.structure import Structure

SLITS = ((120, 1.5, 0.2, 0.5), (240, 3, 0.7, 1.0))
"""A scroll area under a size in pixels, which holds so many times its size, is a slit.
Then come the share of the text that slits may hold, and the share that makes the page unusable."""
PINNED_SHARE, RUINOUS_PINNED_SHARE = 0.55, 0.75
"""Of the screen's height."""
STRETCHED_SHARE = 0.5

_FEWEST_TEXTS, _FEWEST_PARTS = 8, 3


def _slits(capture: Capture) -> Iterator[Fault]:
    for size, times, allowed, ruinous in SLITS:
        slits = [box for box, port, held in capture.scrollers or [] if port < size and held > times * port]
        if not slits:
            continue
        inside = set(slits)
        for index, box in enumerate(capture.boxes):
            if box.parent in inside:
                inside.add(index)
        # The wheel of a time picker holds only short figures.
        count = sum(text.box in inside and len(text.text) > 2 for text in capture.texts)
        if count >= _FEWEST_TEXTS and (share := count / len(capture.texts)) > allowed:
            problem = f"{share:.0%} of its text can be seen only through scroll areas under {size} px across"
            yield Fault(problem, [capture.boxes[box].rect for box in slits], share > ruinous)
            return


def _pinned_bars(capture: Capture) -> Iterator[Fault]:
    bars = [capture.boxes[box].rect for box in capture.bars or []]
    screen = capture.viewport[1]
    rows = {y for _, top, _, height in bars for y in range(max(0, int(top)), min(screen, int(top + height)))}
    if (share := len(rows) / screen) > PINNED_SHARE:
        yield Fault(f"pinned bars take {share:.0%} of the screen", bars, share > RUINOUS_PINNED_SHARE)


def _outsized_icons(capture: Capture) -> Iterator[Fault]:
    """One or two may be a picture, and a single row of them the tiles of a kiosk."""
    rects = [capture.boxes[box].rect for box in capture.outsized_icons or []]
    if len(rects) >= _FEWEST_PARTS and len({rect[1] for rect in rects}) > 1:
        yield Fault(f"{len(rects)} icons are as large as pictures", rects, page_wide=True)


def _stretched_controls(page: Structure) -> Iterator[Fault]:
    """A tile or a key has a large label, or a picture or more parts in it."""
    capture = page.capture
    labelled = [c.box for c in capture.controls if c.role in ("button", "input", "select") and c.box in page.first_run]
    tall = [box for box in labelled if capture.boxes[box].rect[3] > 9 * page.first_run[box].text.size]
    if len(tall) >= max(_FEWEST_PARTS, STRETCHED_SHARE * len(labelled)):
        parents = {box.parent for box in capture.boxes}
        rects = [capture.boxes[box].rect for box in tall if box not in parents and page.tags[box] != "textarea"]
        if len(rects) >= _FEWEST_PARTS:
            yield Fault(f"{len(rects)} controls are stretched far taller than their labels", rects, page_wide=True)


def room_faults(page: Structure) -> Iterator[Fault]:
    yield from _slits(page.capture)
    yield from _pinned_bars(page.capture)
    yield from _outsized_icons(page.capture)
    yield from _stretched_controls(page)
