"""The faults of `craft = "finished"` in a page's styles: they are random, missing, or put headings under the text."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import pairwise

from pytest_dcb.verdicts.craft.fault import Fault, quoted
from pytest_dcb.verdicts.craft.structure import HEADINGS, Structure, irregularity

LIMITS = {"typeface": 0.33, "size": 0.45, "colour": 0.55, "alignment": 0.3, "fill": 0.48, "border": 0.48}
"""The irregularity at which each property counts as random."""
RUINOUS_ALONE, RUINOUS_TOGETHER = 0.7, 2
"""A page is unusable when one property is this irregular, or this many are random."""
OUTSIZED_SHARE = 0.5
"""Of the letters, the share that may be a fifth larger than every heading."""

_FEWEST_RUNS = 25
_AS_BEFORE = object()
_DEFAULT_INKS = {(0, 0, 0), (0, 0, 238)}
_DEFAULT_MARGIN_PX = 8
_PAINTED_BY_DEFAULT = {"button", "input", "select", "textarea", "fieldset", "mark", "dialog"}
_ASKS_FOR_NO_STYLES = re.compile(r"(?i)\bunstyled\b|\b(?:no|without) (?:css|styl)|\bdefault (?:browser )?styl")


def _properties(page: Structure) -> dict[str, Mapping[int, Hashable]]:
    runs, outlines = page.first_run.items(), page.capture.outlines or {}
    paints = [(box, page.capture.boxes[box].paint) for box in page.holders]
    return {
        "typeface": {box: (run.font, run.lettering.italic) for box, run in runs},
        "size": {box: round(run.text.size) for box, run in runs},
        "colour": {box: run.text.colour[:3] for box, run in runs},
        "alignment": {box: run.lettering.align for box, run in runs},
        "fill": {box: paint and paint.fill for box, paint in paints},
        "border": {box: (outlines.get(box), paint and (paint.border, round(paint.radius))) for box, paint in paints},
    }


def _odd_share(values: Sequence[Hashable], sets: Sequence[int]) -> float:
    """The share of the values that differ from the commonest in their set. It is 1 if the sets are too small to say."""
    commonest: dict[int, int] = defaultdict(int)
    for (key, _), count in Counter(zip(sets, values, strict=True)).items():
        commonest[key] = max(commonest[key], count)
    compared = len(values) - len(commonest)
    return (len(values) - sum(commonest.values())) / compared if compared >= max(1, len(values) / 3) else 1


def _unexplained(page: Structure, values: Mapping[int, Hashable], limit: float) -> tuple[float, list[int]]:
    """A property's irregularity, and the peers that differ in it.

    A difference is explained if it follows the columns or the rows, or carries on the style of the part before,
    as in a card that is all in one colour.
    """
    kinds = [held for peers in page.peers if len(held := [box for box in peers if box in values]) > 1]
    varied = [len({values[box] for box in peers}) > 1 for peers in kinds]
    # Most pages pass even if no difference is explained.
    if irregularity([(varies, len(peers) - 1) for varies, peers in zip(varied, kinds, strict=True)]) < limit:
        return 0, []
    carried = {box: _AS_BEFORE for before, box in pairwise(values) if values[before] == values[box]}
    shares, odd = [], []
    for varies, peers in zip(varied, kinds, strict=True):
        share = 0.0
        if varies:
            readings = [values[box] for box in peers], [carried.get(box, values[box]) for box in peers]
            rows, columns = [page.capture.boxes[box].parent for box in peers], [page.column[box] for box in peers]
            share = min(_odd_share(reading, sets) for reading in readings for sets in ([0] * len(peers), rows, columns))
        shares.append((share, len(peers) - 1))
        odd += peers if share else []
    return irregularity(shares), odd


def _random_styles(page: Structure) -> Iterator[Fault]:
    measured = {name: _unexplained(page, values, LIMITS[name]) for name, values in _properties(page).items()}
    if found := {name: pair for name, pair in measured.items() if pair[0] >= LIMITS[name]}:
        worst, boxes = max(found.values())
        problem = f"parts of the same kind differ at random in {', '.join(found)}"
        ruinous = worst >= RUINOUS_ALONE or len(found) >= RUINOUS_TOGETHER
        yield Fault(problem, [page.capture.boxes[box].rect for box in boxes], ruinous)


def _no_styles(page: Structure) -> Iterator[Fault]:
    """Any colour, rule, panel or page margin of the page's own makes it a plain design."""
    capture = page.capture
    if capture.canvas != (255, 255, 255, 255) or min(run.text.rect[0] for run in page.runs) > _DEFAULT_MARGIN_PX:
        return
    painted = (box for box in page.holders if (paint := capture.boxes[box].paint) and paint.kind == "plain")
    if any(page.tags[box] not in {"html", "body", *_PAINTED_BY_DEFAULT} for box in painted):
        return
    if page.share(run for run in page.runs if run.text.colour[:3] in _DEFAULT_INKS) > 0.9:
        yield Fault(
            "it has no styles: its colours, boxes and margins are the browser's",
            [page.runs[0].text.rect],
            page_wide=True,
        )


def _small_headings(page: Structure) -> Iterator[Fault]:
    """Small labels over large text are a style, if the page's title is large."""
    is_heading = {-1: False}
    for box in page.holders:
        is_heading[box] = page.tags[box] in HEADINGS or is_heading[page.capture.boxes[box].parent]
    headings = [run.text for run in page.runs if is_heading[run.text.box]]
    if len(headings) < 2:
        return
    largest = max(text.size for text in headings)
    larger = [run for run in page.runs if run.text.size > 1.2 * largest]
    # A title need not be marked up as a heading.
    has_title = any(run.text.size > 2.5 * largest for run in larger)
    if page.share(larger) > OUTSIZED_SHARE and not has_title:
        problem = f"every heading is smaller than most of its text: {quoted(text.text for text in headings)}"
        yield Fault(problem, [text.rect for text in headings])


def _all_outlined(page: Structure) -> Iterator[Fault]:
    """As by a rule left over from debugging. A design of frames still has some words without one."""
    outlines = page.capture.outlines or {}
    boxes = [box for box in page.first_run if page.tags[box] not in ("td", "th", "button", "input", "select")]
    outlined = [page.capture.boxes[box].rect for box in boxes if box in outlines]
    if len(outlined) >= max(_FEWEST_RUNS, 0.95 * len(boxes)) and len({page.tags[box] for box in boxes}) >= 5:
        yield Fault("every piece of text has a line round it", outlined)


def styling_faults(page: Structure, brief: str) -> Iterator[Fault]:
    yield from _random_styles(page)
    if len(page.runs) >= _FEWEST_RUNS:
        yield from _small_headings(page)
        yield from _all_outlined(page)
        yield from (fault for fault in _no_styles(page) if not _ASKS_FOR_NO_STYLES.search(brief))
