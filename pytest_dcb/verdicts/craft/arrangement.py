"""The faults of `craft = "intact"` where nothing collides: parts out of line or order, and too much or no room."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from operator import sub

from pytest_dcb.browser.capture import Paint, Rect
from pytest_dcb.verdicts.craft.fault import Fault
from pytest_dcb.verdicts.craft.structure import HEADINGS, Structure, irregularity

RAGGED = 0.27
"""The irregularity of the places of peers."""
JUMBLED, JUMBLED_PEERS = 0.48, 0.75
"""The share of headings that come last, plus the share of peers with their parts in an order of their own.
The second limit is for a page where no heading comes last."""
UPENDED_SHARE, UPENDED_HEADINGS = 0.5, 3
"""The share or the number of headings that come last, on a page whose title is below most of its text."""
DISPLACEMENTS = 4
"""How many different distances by which parts stick out show that no rule put them there."""
BLANK_SCREENS, BLANK_SHARE, RUINOUS_BLANK_SHARE = 0.9, 0.3, 0.6
"""A stretch is blank from this many screens, and such stretches may make this share of the page."""
SLIVER_PX, SLIVER_SHARE = 12, 0.6

_NEAR_MISS_PX, _SLACK_PX = 60, 4
_PEERS_COMPARED = 12
_LEADS = {"header", "thead", "legend", *HEADINGS}


def _anchors(page: Structure, box: int, before: int | None) -> tuple[float, ...]:
    """Each distance by which a part may have been lined up: with the page, its parent, or the part before it."""
    boxes = page.capture.boxes
    x, _, width, _ = boxes[box].rect if page.children[box] else page.first_run[box].text.rect
    left, _, room, _ = boxes[boxes[box].parent].rect
    gap = x - left if before is None else x - boxes[before].rect[0] - boxes[before].rect[2]
    return x, x + width / 2, x + width, x - left, x - left + (width - room) / 2, x - left + width - room, gap


def _is_above(upper: Rect, lower: Rect) -> bool:
    shared = min(upper[0] + upper[2], lower[0] + lower[2]) - max(upper[0], lower[0])
    return upper[1] + upper[3] / 2 < lower[1] and shared > min(upper[2], lower[2]) / 2


def _ragged(page: Structure) -> Iterator[Fault]:
    """Peers that just miss lining up with the one above, in every way. Those far from it are placed so on purpose."""
    boxes = page.capture.boxes
    before = {box: other for children in page.children.values() for other, box in pairwise(children)}
    # Words in a sentence have no place of their own, and what is turned or positioned may follow a curve or data.
    free = {box for box, run in page.first_run.items() if run.text.joint != "\n" or run.lettering.angle}
    free.update(page.capture.placed or [])
    kinds, places = [], []
    for peers in page.peers:
        earlier: list[tuple[Rect, tuple[float, ...]]] = []
        offsets = []
        for box in [box for box in peers if box not in free][:_PEERS_COMPARED]:
            rect, own = boxes[box].rect, _anchors(page, box, before.get(box))
            if above := next((anchors for other, anchors in reversed(earlier) if _is_above(other, rect)), None):
                offset = min(map(abs, map(sub, own, above)))
                # Rows may alternate, as in a tree or a conversation.
                if offset > 1 and any(min(map(abs, map(sub, own, anchors))) < 0.2 for _, anchors in earlier):
                    offset = 0
                if offset <= _NEAR_MISS_PX:
                    offsets.append((offset, rect))
            earlier.append((rect, own))
        if offsets:
            missed = [rect for offset, rect in offsets if offset > 1]
            kinds.append((len(missed) / len(offsets), len(offsets)))
            places += missed
    if irregularity(kinds) >= RAGGED:
        yield Fault("parts of the same kind do not line up", places)


def _overhang(part: Rect, parent: Rect) -> float:
    """How far a part that would fit in its parent is shifted out of its side, or 0."""
    left, right = parent[0] - part[0], part[0] + part[2] - parent[0] - parent[2]
    # One that is half outside is a slide that waits its turn.
    return max(left, right) if left + right < _SLACK_PX < max(left, right) < part[2] / 2 else 0


def _displaced(page: Structure) -> Iterator[Fault]:
    """A design may pull one or two kinds of part out of line, and does so by a few set distances."""
    capture, boxes = page.capture, page.capture.boxes
    free = {*(capture.placed or []), *(capture.sticky or [])}
    scrollers = {box for box, _, _ in capture.scrollers or []}
    shifted = {
        box: round(overhang)
        for box in page.holders
        if (parent := boxes[box].parent) >= 0 and page.tags[box] and box not in free and parent not in scrollers
        if boxes[box].rect[2] >= 100 and boxes[box].rect[3] >= 30
        if (overhang := _overhang(boxes[box].rect, boxes[parent].rect))
    }
    if len(set(shifted.values())) >= DISPLACEMENTS and page.is_widespread(shifted):
        problem = f"{len(shifted)} parts stick out of what holds them, by uneven distances"
        yield Fault(problem, [boxes[box].rect for box in shifted], page_wide=True)


def _trailing_headings(page: Structure) -> tuple[float, list[Rect]]:
    """The share of the headings that stand below what they should introduce, and their places."""
    boxes, total, places = page.capture.boxes, 0, []
    for box in page.holders:
        if page.tags[box] in _LEADS and (siblings := page.children[boxes[box].parent][:50]):
            _, top, _, height = boxes[box].rect
            rects = [boxes[other].rect for other in siblings if other != box]
            above = sum(rect[3] for rect in rects if rect[1] + rect[3] <= top + 1)
            below = sum(rect[3] for rect in rects if rect[1] >= top + height - 1)
            total += above + below > 0
            if (above > 40 and not below) or (above > 200 and page.tags[box] in ("h1", "header")):
                places.append(boxes[box].rect)
    return len(places) / max(total, 4), places


def _ends_with_its_title(page: Structure) -> bool:
    titles = [page.capture.boxes[box].rect[1] for box in page.holders if page.tags[box] == "h1"]
    return bool(titles) and page.share(run for run in page.runs if run.text.rect[1] < min(titles)) > 0.5


def _jumbled(page: Structure) -> Iterator[Fault]:
    share, places = _trailing_headings(page)
    if (share >= UPENDED_SHARE or len(places) >= UPENDED_HEADINGS) and _ends_with_its_title(page):
        yield Fault(
            "it reads from the bottom up: its title and headings come after what they introduce", places, page_wide=True
        )
        return
    compared, odd = 0, []
    for peers in page.peers:
        orders = defaultdict(list)
        for box in peers:
            if len(set(order := tuple(page.tags[child] for child in page.children[box]))) > 1:
                orders[tuple(sorted(order))].append((order, box))
        for alike in orders.values():
            usual = Counter(order for order, _ in alike).most_common(1)[0][0]
            compared += len(alike) - 1
            odd += [page.capture.boxes[box].rect for order, box in alike if order != usual]
    # Headings that come last in peers that agree are captions, and peers that take turns are a zigzag.
    if len(odd) >= 2 and share + len(odd) / max(compared, 6) >= (JUMBLED if places else JUMBLED_PEERS):
        yield Fault("parts of the same kind have their contents out of order", places + odd, page_wide=True)


def _is_content(page: Structure, box: int, paint: Paint) -> bool:
    """Whether a painted box is something to look at, and no mere background. CSS can draw a picture of any size."""
    screens = paint.rect[3] / page.capture.viewport[1]
    if paint.has_content:
        return True
    is_drawing = paint.gradient or box not in page.children
    return paint.rect[3] > 8 and screens < (1.5 if is_drawing else 0.5)


def _blank_stretches(page: Structure) -> Iterator[Fault]:
    capture = page.capture
    screen = capture.viewport[1]
    # What a page shows only as it is scrolled has no place in the capture, and may fill any stretch.
    if capture.height < 2 * screen or len(capture.boxes) > len(capture.tags or []):
        return
    paints = {index: box.paint for index, box in enumerate(capture.boxes) if box.paint}
    if any(one.fixed and one.kind == "media" and one.rect[3] > screen / 2 for one in paints.values()):
        return
    rects = [text.rect for text in capture.texts]
    # A large sticky part stays in view for the whole length of its parent.
    sticky = (capture.boxes[box] for box in capture.sticky or [])
    rects += [capture.boxes[box.parent].rect for box in sticky if min(box.rect[2:]) > screen / 2]
    rects += [paint.rect for box, paint in paints.items() if _is_content(page, box, paint)]
    reached, gaps = 0.0, []
    for _, top, _, height in sorted(rects, key=lambda rect: rect[1]):
        if top - reached > BLANK_SCREENS * screen:
            gaps.append((0.0, reached, capture.width, top - reached))
        reached = max(reached, top + height)
    share = sum(gap[3] for gap in gaps) / max(reached, 1)
    if share > BLANK_SHARE:
        problem = f"{share:.0%} of the page is blank, in stretches of up to {max(gap[3] for gap in gaps):.0f} px"
        yield Fault(problem, list(gaps), share > RUINOUS_BLANK_SHARE and len(gaps) > 1, page_wide=True)


def _slivers(page: Structure) -> Iterator[Fault]:
    """Dots and handles with no name on them are small by convention, so buttons count only if they have words."""
    capture = page.capture
    controls = [c for c in capture.controls if c.role in ("input", "select") or (c.role == "button" and c.text)]
    rects = [capture.boxes[control.box].rect for control in controls]
    small = [rect for rect in rects if min(rect[2:]) < SLIVER_PX * min(capture.zoom, 1)]
    if len(small) >= max(3, SLIVER_SHARE * len(rects)):
        yield Fault(f"{len(small)} of its {len(rects)} buttons and fields are under {SLIVER_PX} px across", small)


def _cramped(page: Structure) -> Iterator[Fault]:
    """Text that touches the edge of the screen, on a page whose panels have no padding either."""
    flush = [run.text.rect for run in page.runs if abs(run.text.rect[0]) < 2]
    if len(flush) < max(4, 0.04 * len(page.runs)):
        return
    panels = [(page.capture.boxes[box].rect, runs) for box, runs in page.panels().items()]
    tight = [rect for rect, runs in panels if min(run.text.rect[0] for run in runs) - rect[0] < 2.5]
    if len(tight) >= max(3, 0.3 * len(panels)):
        yield Fault("text touches the edge of the screen and of its boxes, with no padding", flush + tight)


def arrangement_faults(page: Structure) -> Iterator[Fault]:
    for check in (_ragged, _displaced, _jumbled, _blank_stretches, _slivers, _cramped):
        yield from check(page)
