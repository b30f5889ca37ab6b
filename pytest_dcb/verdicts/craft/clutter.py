"""The faults of `craft = "legible"` that decoration causes: marks across the words, or symbols among them."""

import re
from collections import defaultdict
from collections.abc import Iterator

from pytest_dcb.browser.capture import Capture, Rect
from pytest_dcb.verdicts.craft.fault import Fault, quoted
from pytest_dcb.verdicts.craft.structure import Structure

CROSSED_SHARE, RUINOUS_CROSSED_SHARE = 0.35, 0.5
"""Of the pieces of text."""
FEWEST_SHAPES = 10
EMOJI_PER_WORD = 0.5
OBSCURED_SHARE, RUINOUS_OBSCURED_SHARE = 0.3, 0.6
"""Of the texts that were checked in screenshots."""
UNREADABLE_SHARE, RUINOUS_UNREADABLE_SHARE = 0.1, 0.4
"""Of the pieces of text."""

_FEWEST_EMOJI, _FEWEST_TEXTS = 40, 4
_LARGEST_SHAPE_PX, _BAND_PX = 300, 100
_MOST_SHAPES_IN_A_BAND = 200
_EMOJI = re.compile(r"[\U0001f300-\U0001faff\u2600-\u2604\u2607-\u27bf]")
# Replacement characters, piles of accents, and words of private-use characters or boxes. One alone is an icon.
_UNREADABLE = re.compile(r"\ufffd|[\u0300-\u036f]{3}|[\ue000-\uf8ff]{3}|[a-z][\ue000-\uf8ff□▯☐█?]+[a-z]")
_WORD = re.compile(r"\w+")


def _shapes(page: Structure) -> list[Rect]:
    """Pictures, symbols and patches of colour that hold no words. Large ones are backgrounds, and thin ones rules."""
    shapes = [text.rect for text in page.capture.texts if text.lines and not _WORD.search(text.text)]
    for index, box in enumerate(page.capture.boxes):
        if not (paint := box.paint) or index in page.children or paint.kind == "field":
            continue
        if paint.kind == "media" or paint.picture or (paint.fill and paint.fill[3] > 50):
            shapes.append(paint.rect)
    return [rect for rect in shapes if 3 <= min(rect[2:]) < _LARGEST_SHAPE_PX]


def _crosses(shape: Rect, line: Rect) -> bool:
    """Whether it lies on the letters without being the ground of them all."""
    (x, y, width, height), (left, top, length, size) = shape, line
    if y > top + 0.6 * size or y + height < top + 0.4 * size or min(x + width, left + length) - max(x, left) <= 6:
        return False
    return not (x <= left + 1 and x + width >= left + length - 1 and height > 0.7 * size)


def _strewn(page: Structure) -> Iterator[Fault]:
    """A bar behind its label starts level with the others, and so is no litter."""
    shapes = _shapes(page)
    if len(shapes) < FEWEST_SHAPES:
        return
    bands = defaultdict(list)
    for shape in shapes:
        for band in range(int(shape[1] // _BAND_PX), int((shape[1] + shape[3]) // _BAND_PX) + 1):
            bands[band].append(shape)
    crossed, culprits = [], set()
    for run in page.runs:
        line = run.text.lines[0]
        nearby = bands[int((line[1] + line[3] / 2) // _BAND_PX)][:_MOST_SHAPES_IN_A_BAND]
        start, end = line[0], line[0] + line[2]
        if found := [one for one in nearby if one[0] < end and one[0] + one[2] > start and _crosses(one, line)]:
            crossed.append(run.text)
            culprits.update(found)
    share = len(crossed) / max(len(page.runs), 20)
    if share > CROSSED_SHARE and len({round(shape[0]) for shape in culprits}) >= FEWEST_SHAPES:
        problem = f"decoration lies across {share:.0%} of its text: {quoted(text.text for text in crossed)}"
        yield Fault(problem, [text.rect for text in crossed], share > RUINOUS_CROSSED_SHARE, page_wide=True)


def _emoji(page: Structure) -> Iterator[Fault]:
    """One beside a label is an icon, and those that stand alone are a picker or a picture."""
    text = " ".join(run.text.text for run in page.runs)
    if len(_EMOJI.findall(text)) < _FEWEST_EMOJI:
        return
    extra = [(run.text, count - 1) for run in page.runs if (count := len(_EMOJI.findall(run.text.text))) > 1]
    if sum(count for _, count in extra) > max(_FEWEST_EMOJI, EMOJI_PER_WORD * len(_WORD.findall(text))):
        problem = f"emoji crowd out its words: {quoted(run.text for run, _ in extra)}"
        yield Fault(problem, [run.rect for run, _ in extra])


def _obscured(capture: Capture) -> Iterator[Fault]:
    texts = [capture.texts[index] for index in capture.obscured or []]
    if len(texts) >= _FEWEST_TEXTS and (share := len(texts) / len(capture.probed or texts)) > OBSCURED_SHARE:
        problem = f"a drawing, picture or effect obscures {share:.0%} of its first texts"
        examples = quoted(text.text for text in texts)
        yield Fault(f"{problem}: {examples}", [text.rect for text in texts], share > RUINOUS_OBSCURED_SHARE)


def _unreadable_characters(capture: Capture) -> Iterator[Fault]:
    if not _UNREADABLE.search(capture.text):
        return
    texts = [text for text in capture.texts if _UNREADABLE.search(text.text) and not text.code]
    if len(texts) >= _FEWEST_TEXTS and (share := len(texts) / len(capture.texts)) > UNREADABLE_SHARE:
        problem = f"{share:.0%} of its text has characters that cannot be read: {quoted(text.text for text in texts)}"
        yield Fault(problem, [text.rect for text in texts], share > RUINOUS_UNREADABLE_SHARE)


def clutter_faults(page: Structure) -> Iterator[Fault]:
    yield from _obscured(page.capture)
    yield from _unreadable_characters(page.capture)
    yield from _strewn(page)
    yield from _emoji(page)
