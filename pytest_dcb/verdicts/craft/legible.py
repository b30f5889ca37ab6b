"""The faults of `craft = "legible"`: tiny, faint or squeezed text, and values that are cut off."""

import re
from collections.abc import Iterator

from pytest_dcb.browser.capture import Capture, Rect, Text
from pytest_dcb.verdicts.craft.fault import Fault, quoted
from pytest_dcb.verdicts.craft.lines import runs_by_box

LIMITS = ((0.1, 9, 2.2), (0.5, 10, 3))
"""The share of the letters that may be under a size in pixels, or under a contrast ratio."""
RUINOUS_SHARE, RUINOUS_SCALED_SHARE = 1 / 3, 0.85
"""Of the letters, past the first limits. The second counts text that is scaled down, which a user can often zoom."""
RUINOUS_CUT_OFF = 8
STRIP_PX, STRIP_SHARE = 200, 0.9
"""A page is squeezed if a strip this wide, or a quarter of a narrow screen, holds this share of its letters."""

_FEWEST_LETTERS = 20
_MOST_LETTERS_OF_A_RUN = 120
_THUMBNAIL_PX = 260
_META_VIEWPORT = '<meta name="viewport" content="width=device-width">'
_SYMBOLS = re.compile(r"[\W_]+")
_VALUE = re.compile(r"\W{0,3}\d[\d.,:'’/-]*\w{0,3}\W{0,2}")


def _letters(run: Text) -> int:
    """Capped, so that one long, clear paragraph does not outweigh many faint labels."""
    return min(len(_SYMBOLS.sub("", run.text)), _MOST_LETTERS_OF_A_RUN)


def _holds_middle(outer: Rect, inner: Rect) -> bool:
    x, y, width, height = outer
    return x <= inner[0] + inner[2] / 2 <= x + width and y <= inner[1] + inner[3] / 2 <= y + height


def _not_for_reading(capture: Capture) -> set[int]:
    """The ids of the runs in a strip of thumbnails, or in a faint backdrop that other text is set on."""
    _, smallest, contrast = LIMITS[0]
    size = smallest * min(capture.zoom, 1)
    if all(run.size >= size and run.contrast >= contrast for run in capture.texts):
        return set()
    largest = {run.text: run.size for run in sorted(capture.texts, key=lambda run: run.size) if " " in run.text}
    headlines = [run for run in capture.texts if run.size >= 24 and run.contrast >= 3]
    exempt: set[int] = set()
    for box, runs in runs_by_box(capture, capture.texts).items():
        rect = capture.boxes[box].rect
        is_strip = min(rect[2:]) <= _THUMBNAIL_PX and max(run.size for run in runs) <= 14
        shows_miniature = any(run.size < size and largest.get(run.text, 0) >= max(16, 2 * run.size) for run in runs)
        is_faint = all(run.contrast < contrast for run in runs)
        if (is_strip and shows_miniature) or (is_faint and any(_holds_middle(rect, top.rect) for top in headlines)):
            exempt.update(map(id, runs))
    return exempt


def _hard_to_read(capture: Capture) -> Iterator[Fault]:
    exempt = _not_for_reading(capture)
    # Repeating a text adds no weight: neither a pattern of faint words nor clear padding moves the share.
    runs = {(run.text, run.size, run.contrast): run for run in capture.texts if id(run) not in exempt}.values()
    total = sum(map(_letters, runs))
    for allowed, size, contrast in LIMITS:
        hard = [run for run in runs if (run.size < size or run.contrast < contrast) and _letters(run)]
        count = sum(map(_letters, hard))
        if count < _FEWEST_LETTERS or count <= allowed * total:
            continue
        kinds = []
        if any(run.size < size for run in hard):
            kinds.append(f"tiny (under {size} px)")
        if any(run.contrast < contrast for run in hard):
            kinds.append(f"faint (under {contrast}:1)")
        problem = f"{count / total:.0%} of its text is {' or '.join(kinds)}: {quoted(run.text for run in hard)}"
        if capture.zoom < 1:
            problem += f". A phone shrinks the page to {capture.zoom:.0%}, as it lacks {_META_VIEWPORT}"
        # What only the phone's zoom makes tiny can be read by zooming in.
        lost = [run for run in hard if run.size < size * min(capture.zoom, 1) or run.contrast < contrast]
        unscaled = sum(_letters(run) for run in lost if not run.scaled_down or run.contrast < contrast)
        ruinous = unscaled > RUINOUS_SHARE * total or sum(map(_letters, lost)) > RUINOUS_SCALED_SHARE * total
        yield Fault(problem, [run.rect for run in hard], ruinous and allowed < RUINOUS_SHARE)
        return


def _cut_off_values(capture: Capture) -> Iterator[Fault]:
    """A sentence that is shortened may end in a number, and a scale may run out at a tick: neither counts."""
    # Widened by a space, since the word that was cut lies just past what is left of its sentence.
    sentences = [
        (*run.rect[:2], run.rect[2] + run.size, run.rect[3]) for run in capture.texts if run.text.count(" ") >= 5
    ]
    cut = [
        (word, rect)
        for word, rect in capture.cut_off
        if _VALUE.fullmatch(word) and not any(_holds_middle(around, (*rect[:2], 0, rect[3])) for around in sentences)
    ]
    if sum(len(word) for word, _ in cut) > 2:
        values = sum(any(map(str.isdigit, run.text)) for run in capture.texts)
        ruinous = len(cut) >= max(RUINOUS_CUT_OFF, 0.25 * values)
        yield Fault(f"values are cut off: {quoted(word for word, _ in cut)}", [rect for _, rect in cut], ruinous)


def _squeezed(capture: Capture) -> Iterator[Fault]:
    """A strip that fits on one screen, such as a small card or a menu, is no fault."""
    runs = [run for run in capture.texts if run.lines and _letters(run)]
    strip = min(STRIP_PX, capture.viewport[0] // 4)
    narrow = [run for run in runs if run.rect[2] <= strip]
    total = sum(map(_letters, runs))
    if sum(map(_letters, narrow)) < STRIP_SHARE * total:
        return
    for left in sorted({round(run.rect[0]) for run in narrow}):
        inside = [run for run in narrow if left - 1 <= run.rect[0] <= left + strip - run.rect[2]]
        count = sum(map(_letters, inside))
        if count >= STRIP_SHARE * total and sum(run.rect[3] for run in inside) > capture.viewport[1]:
            problem = f"{count / total:.0%} of its text is squeezed into a strip at most {strip} px wide"
            # Short lines that fit were not forced into the strip.
            wrapped = sum(_letters(run) for run in inside if len(run.lines) > 1)
            yield Fault(problem, [run.rect for run in inside], page_wide=wrapped > count / 5)
            return


def legibility_faults(capture: Capture) -> Iterator[Fault]:
    yield from _hard_to_read(capture)
    yield from _squeezed(capture)
    yield from _cut_off_values(capture)
