"""Decides whether a value belongs to a label, for a rule's `by`.

Any layout will do: the two may share a sentence, a row, a column or a card, in either order. A close pair is rejected
only if each clearly belongs to something else, as when two rows have swapped their prices.
"""

import re

from pytest_dcb.browser.capture import Rect, Text
from pytest_dcb.verdicts.page_text import PageText
from pytest_dcb.verdicts.words import LETTERS, UNSPACED, Span

_CLAUSE_BREAK = r"[,;.] | [·|•] |[\n、。]| (?:and@and) "
_WORD = re.compile(rf"[^\W\d]{{2}}|[{LETTERS}]{{2}}")
_LABEL = re.compile(rf"[{LETTERS}]{{3}}|[{UNSPACED}]{{2}}")
_CARD_WORDS = 70
_SECTION_WORDS = 250
_CLOSE_PX = 64
_COLUMN_PX = 900


def gaps(a: Rect, b: Rect) -> tuple[float, float]:
    """The horizontal and the vertical gap. A negative one is an overlap."""
    return max(a[0], b[0]) - min(a[0] + a[2], b[0] + b[2]), max(a[1], b[1]) - min(a[1] + a[3], b[1] + b[3])


def on_one_line(a: Rect, b: Rect) -> bool:
    return gaps(a, b)[1] < -0.4 * min(a[3], b[3])


def distance(a: Rect, b: Rect) -> float:
    return sum(max(gap, 0) for gap in gaps(a, b))


def _inside(span: Span, extent: Span) -> bool:
    return extent[0] <= span[0] and span[1] <= extent[1]


def clause_around(page: PageText, span: Span) -> Span:
    start, end = page.line_around(span)
    breaks = page.locale.pattern(_CLAUSE_BREAK)
    starts = [match.end() for match in breaks.finditer(page.text, start, span[0])]
    following = breaks.search(page.text, span[1], end)
    return max(starts, default=start), following.start() if following else end


def _alike(a: Text, b: Text) -> bool:
    return a.size == b.size and a.weight == b.weight


def _shifts(a: Rect, b: Rect) -> list[float]:
    """How far right of `a` is `b`, by left edges, centres and right edges."""
    return [b[0] - a[0] + share * (b[2] - a[2]) for share in (0, 0.5, 1)]


def _in_different_clauses(page: PageText, value: Span, label: Span, others: list[Span]) -> bool:
    own, labelled = clause_around(page, value), clause_around(page, label)
    has_own_label = _LABEL.search(page.text[own[0] : value[0]])
    return own != labelled and bool(has_own_label) and any(_inside(other, labelled) for other in others)


def _in_different_records(page: PageText, value: Span, label: Span, others: list[Span]) -> bool:
    """Whether the value is in another row or card than the label.

    That is so if a similar value is closer to the label, and the offset between the two values leads from this label to
    another one.
    """
    value_run, label_run = page.run_at(value), page.run_at(label)
    group = page.group_of(value, label)
    group_words = page.words.count(group)
    for other in others:
        other_run = page.run_at(other)
        if not _inside(other, group) or other_run is value_run or not _alike(other_run, value_run):
            continue
        tighter = page.words.count(page.group_of(other, label)) < group_words
        flat = not on_one_line(value_run.rect, label_run.rect)
        closer = distance(other_run.rect, label_run.rect) < distance(value_run.rect, label_run.rect)
        if not (tighter or (flat and (closer or on_one_line(other_run.rect, label_run.rect)))):
            continue
        down = value_run.rect[1] - other_run.rect[1]
        across = _shifts(other_run.rect, value_run.rect)
        for run in page.runs[page.run_index(group) : page.run_index((group[1] - 1, 0)) + 1]:
            moved_alike = abs(run.rect[1] - label_run.rect[1] - down) <= 10 and any(
                abs(shift - step) <= 6 for shift in _shifts(label_run.rect, run.rect) for step in across
            )
            if moved_alike and run is not label_run and _alike(run, label_run) and _WORD.search(run.text):
                return True
    return False


def _is_centred_over(page: PageText, value: Rect, label: Rect) -> bool:
    """As the figure over a chart's bar is to the name under it: at most one word, and no figure, lies between them."""
    if not 0 < label[1] - value[1] <= _COLUMN_PX or abs(_shifts(value, label)[1]) > 6:
        return False
    between = [run.text for run in page.runs if value[1] < run.rect[1] < label[1] and gaps(run.rect, value)[0] < 0]
    return bool(re.fullmatch(r"[^\s\d]*", " ".join(between).strip()))


def _is_close(page: PageText, value: Span, label: Span, others: list[Span]) -> bool:
    value_run, label_run = page.run_at(value), page.run_at(label)
    group = page.group_of(value, label)
    words = page.words.count(group)
    across, down = gaps(value_run.rect, label_run.rect)
    if words <= _CARD_WORDS or max(across, down) <= _CLOSE_PX:
        return True
    if on_one_line(value_run.rect, label_run.rect) and (across <= 300 or words <= _SECTION_WORDS):
        return True
    if _is_centred_over(page, value_run.rect, label_run.rect):
        return True
    above = label_run.rect[1] < value_run.rect[1]
    if above and words <= _SECTION_WORDS and page.words.count((group[0], label[0])) <= 12:
        return True
    # A column's heading has no value of its own, unlike the label of a figure that happens to be above.
    has_own_value = any(page.words.count(page.group_of(label, other)) <= 12 for other in others)
    return above and across < 8 and down <= _COLUMN_PX and not has_own_value


def stands_by(page: PageText, value: Span, label: Span, others: list[Span]) -> bool:
    """Whether the value may belong to the label. `others` are the page's other values of the same kind."""
    if _inside(label, page.line_around(value)):
        return not _in_different_clauses(page, value, label, others)
    return _is_close(page, value, label, others) and not _in_different_records(page, value, label, others)


def is_captioned(page: PageText, value: Span, label: Span) -> bool:
    """Whether the label clearly names this value and no other. Stricter than `stands_by`, as it can fail a design."""
    clause = clause_around(page, label)
    if _inside(value, clause):
        return page.words.count((min(value[1], label[1]), max(value[0], label[0]))) <= 2
    alone = page.words.count(clause_around(page, value)) <= page.words.count(value) + 1
    group = page.group_of(value, label)
    spare_words = page.words.count(group) - page.words.count(value) - page.words.count(clause)
    return alone and page.words.count(clause) <= page.words.count(label) + 2 and spare_words <= 8


def has_words_by_it(page: PageText, value: Span) -> bool:
    """Whether any words at all could say what the value is."""
    rect = page.place(value)
    return any(
        (max(gaps(rect, run.rect)) <= _CLOSE_PX or on_one_line(rect, run.rect)) and _WORD.search(run.text)
        for run in page.runs
    )
