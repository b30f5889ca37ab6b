"""Measures how firmly a figure on a page is tied to a label, from 0 for not at all to 1 for a plain caption."""

import re
from bisect import bisect_left
from typing import NamedTuple

from pytest_dcb.browser.capture import Rect
from pytest_dcb.verdicts.mentions import Mention
from pytest_dcb.verdicts.page_text import PageText
from pytest_dcb.verdicts.proximity import clause_around, distance, on_one_line, stands_by
from pytest_dcb.verdicts.words import Span

CAPTION = 1.0
"""They stand together, and no other figure competes."""
SAME_BOX = 0.75
"""They are in one sentence or small box, with other words."""
SAME_CARD = 0.65
"""They are in one card or row, with other figures."""
LOOSE = 0.4
"""They line up, or the label is closer to another figure."""
PROSE = 0.2
"""The label is only a word in a paragraph nearby."""
PROSE_WORDS = 12
"""A longer line is a sentence, not a caption."""

# What joins two figures that share their labels: "378 of 420", "9:15 to 10:30".
_PAIRED = r"\s?(?:[-/~〜→]|to|of|out of|of the@to@of)\s?"
_RANGE = r"\d ?(?:[-~〜]|to @to)"
_PART_OF = r" (?:of@of) "
_SENTENCE_END = re.compile(r"\. |。")
_CODE_OR_YEAR = re.compile(r"(?<=[a-z]-)|(?<=#)|20\d\d(?![\d,.]\d)")
_CAPTION_WORDS, _BOX_WORDS, _CARD_WORDS = 6, 25, 70
_ROW_WORDS, _RECORD_WORDS = 40, 120
_CARD_CHARACTERS = 600
_NEIGHBOURS = 3


class _Spot(NamedTuple):
    line: Span
    clause: Span
    rect: Rect


class Ties:
    """Ties between labels and one page's figures of one kind."""

    def __init__(self, page: PageText, kind: str) -> None:
        self._page = page
        self._figures = [
            mention
            for mention in page.mentions
            if not mention.guess
            and page.is_kind(mention, kind)
            and not (mention.kind == "number" and _CODE_OR_YEAR.match(page.text, mention.span[0]))
        ]
        self._buttons = {control.box for control in page.capture.controls if control.role == "button"}
        self._spans = [figure.span for figure in self._figures]
        self._spots: dict[Span, _Spot] = {}
        self._pairs: dict[Span, Span] = {}
        self._ties: dict[tuple[Span, Span, bool], float] = {}

    def around(self, span: Span, count: int = _NEIGHBOURS) -> list[Mention]:
        """The figures just before and after it in the text."""
        middle = bisect_left(self._spans, span)
        return self._figures[max(0, middle - count) : middle + count]

    def exceeds_its_whole(self, value: Span) -> bool:
        """Whether it is in a count such as "420 of 378"."""
        start, end = self._pair(value)
        pair = [figure for figure in self.around(value, 2) if start <= figure.span[0] < end and figure.kind == "number"]
        is_count = self._page.locale.pattern(_PART_OF).search(self._page.text, start, end)
        return len(pair) == 2 and pair[0].value > pair[1].value and bool(is_count)

    def is_in_range(self, value: Span) -> bool:
        """Whether it is one end of a range such as "2 to 6"."""
        return bool(self._page.locale.pattern(_RANGE).search(self._page.text, *self._pair(value)))

    def between(self, value: Span, label: Span, is_name: bool) -> float:
        """The tie. A name, unlike other labels, covers every figure in the row or card that it heads."""
        # No card is this long, so most pairs are settled here.
        if abs(value[0] - label[0]) > _CARD_CHARACTERS and not self._line_up(value, label):
            return 0
        if (tie := self._ties.get((value, label, is_name))) is None:
            tie = self._ties[value, label, is_name] = self._measure(value, label, is_name)
        return tie

    def _spot(self, span: Span) -> _Spot:
        if span not in self._spots:
            page = self._page
            self._spots[span] = _Spot(page.line_around(span), clause_around(page, span), page.place(span))
        return self._spots[span]

    def _button_at(self, span: Span) -> int | None:
        return next((box for box in self._page.ancestors(self._page.run_at(span).box) if box in self._buttons), None)

    def _line_up(self, value: Span, label: Span) -> bool:
        """Whether they are in one column or one row."""
        a, b = self._spot(value).rect, self._spot(label).rect
        if a[0] < b[0] + b[2] and b[0] < a[0] + a[2]:
            return True
        return a[1] < b[1] + b[3] and b[1] < a[1] + a[3] and on_one_line(a, b)

    def _pair(self, value: Span) -> Span:
        """The value, with the figure that it is paired with if there is one."""
        if value not in self._pairs:
            (start, end), paired = value, self._page.locale.pattern(_PAIRED)
            for other in self.around(value, 2):
                if paired.fullmatch(self._page.text, other.span[1], value[0]):
                    start = other.span[0]
                elif paired.fullmatch(self._page.text, value[1], other.span[0]):
                    end = other.span[1]
            self._pairs[value] = start, end
        return self._pairs[value]

    def _rivals(self, extent: Span, value: Span, label: Span) -> list[Span]:
        """The other figures in this part of the text."""
        start, end = self._pair(value)
        inside = self._spans[bisect_left(self._spans, (extent[0],)) : bisect_left(self._spans, (extent[1],))]
        return [span for span in inside if not (start <= span[0] < end or label[0] <= span[0] < label[1])]

    def _measure(self, value: Span, label: Span, is_name: bool) -> float:
        if label[0] <= value[0] < label[1]:
            return 0
        on_its_line = self._spot(value).line == self._spot(label).line
        tie = self._on_one_line(value, label) if on_its_line else self._across_lines(value, label, is_name)
        # A word on a button names an action, not the figures around the button.
        if (
            tie > PROSE
            and not (is_name or on_its_line)
            and self._button_at(label) not in (None, self._button_at(value))
        ):
            tie = PROSE
        if tie in (0, CAPTION):
            return tie
        others = [figure.span for figure in self.around(label) if figure.span != value]
        return tie if stands_by(self._page, value, label, others) else 0

    def _on_one_line(self, value: Span, label: Span) -> float:
        page, pair, clause = self._page, self._pair(value), self._spot(label).clause
        between = (min(pair[1], label[1]), max(pair[0], label[0]))
        if _SENTENCE_END.search(page.text, *between):
            return PROSE
        if self._rivals(between, value, label):
            return LOOSE
        if clause[0] <= value[0] < clause[1]:
            return CAPTION if page.words.count(between) <= 2 else SAME_BOX
        return LOOSE if self._rivals(clause, value, label) else SAME_BOX

    def _across_lines(self, value: Span, label: Span, is_name: bool) -> float:
        page, count, figure, name = self._page, self._page.words.count, self._spot(value), self._spot(label)
        in_line, group = self._line_up(value, label), page.group_of(value, label)
        if (words := count(group)) > _RECORD_WORDS and not in_line:
            return 0
        heads = label[0] < value[0] and count((group[0], label[0])) <= PROSE_WORDS
        # An aside in brackets after a figure leaves it alone in its cell.
        aside = page.text.find(" (", value[1], figure.clause[1])
        alone = count(figure.clause if aside < 0 else (figure.clause[0], aside)) <= count(self._pair(value)) + 1
        is_record = is_name and words <= (_RECORD_WORDS if heads else _ROW_WORDS) and count(name.line) <= PROSE_WORDS
        if is_record and (rivals := self._rivals(group, value, label)):
            return CAPTION if alone and self._follows(value, label, rivals) else SAME_CARD
        if not in_line and words > _CARD_WORDS:
            return 0
        if self._runs_on(value, label):
            return CAPTION
        if self._rivals(name.clause, value, label):
            return LOOSE if words <= _BOX_WORDS else 0
        if count(name.line) > PROSE_WORDS:
            return PROSE if words <= _CARD_WORDS else 0
        rivals = [
            other.span
            for other in self.around(label)
            if group[0] <= other.span[0] < group[1] and self._rivals(other.span, value, label)
        ]
        if any(page.group_of(label, rival) != group for rival in rivals):
            return LOOSE if words <= _CARD_WORDS else 0
        if words > _CARD_WORDS:
            return LOOSE if alone else 0
        plain = alone and count(name.clause) <= _CAPTION_WORDS
        if words <= _BOX_WORDS and not rivals:
            return CAPTION if plain else SAME_BOX
        if plain and self._follows(value, label, rivals):
            return CAPTION
        if is_name or not rivals or (in_line and alone):
            return SAME_CARD
        return LOOSE if heads else PROSE

    def _runs_on(self, value: Span, label: Span) -> bool:
        """Whether the value fills a line, and the label goes on in lower case on the next: "$8", "raised of $9"."""
        is_next = value == self._spot(value).line and label[0] == value[1] + 1
        return is_next and self._page.run_at(label).text.lstrip()[:1].islower()

    def _follows(self, value: Span, label: Span, rivals: list[Span]) -> bool:
        """Whether the value is on the line after the label's, and no rival is better placed."""
        figure, name = self._spot(value), self._spot(label)
        if name.line[1] + 1 != figure.line[0]:
            return False
        rects = [self._spot(rival).rect for rival in rivals]
        if on_one_line(figure.rect, name.rect):
            rects = [rect for rect in rects if on_one_line(rect, name.rect)]
        return all(distance(figure.rect, name.rect) <= distance(rect, name.rect) for rect in rects)
