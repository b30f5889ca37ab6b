"""Searches a text for a criterion's value, in any spelling of the numbers, dates and words in it."""

import re
from bisect import bisect_left
from functools import cached_property, lru_cache

from pytest_dcb.verdicts.mentions import CURRENCIES, Mention, mentions_in
from pytest_dcb.verdicts.signs import is_measurement
from pytest_dcb.verdicts.words import Span, Words, fold, phrase

_UNIT_SIGNS = {**CURRENCIES, "percent": "%"}
_JOINS_PARTS = re.compile(r"[\W_]{0,4}(?:(?:at|on|of|per|a)\b[\W_]{0,2})?")
# Digits with one decimal or thousand mark. With more, they may be a telephone number such as 555.010.4477.
_MARKED_NUMBER = re.compile(r"(?<!\d)(?<!\d[.,])\d+[.,]\d+(?![.,]?\d)|\d+(?:,\d{3})+")
_RANGE = re.compile(
    r"(?P<currency>[$€£¥₹]?)(?P<low>-?\d[\d,.]*)(?P<first_unit> ?[%°€a-z]*?) ?(?:-|\bto\b) ?"
    r"(?P=currency)?(?P<high>-?\d[\d,.]*)(?P<unit>(?: ?[%°€]| [a-z]|[a-z]{2})\D*|)"
)
_JOINS_RANGE = re.compile(r"[\s°]{0,3}(?:[-~〜→]|to|and)\s?[-+]?")


@lru_cache(maxsize=1024)
def parts_of(value: str) -> tuple[Mention | Words, ...]:
    """A value as its typed parts and the words between them: "Room 12 at 2 pm" has four."""
    text = fold(value).strip()
    mentions = [mention for mention in mentions_in(text) if not mention.guess or _is_spaced_number(mention, text)]
    parts: list[Mention | Words] = []
    position = 0
    for mention in sorted(mentions, key=lambda mention: (mention.span[0], -mention.span[1], mention.step)):
        start, end = mention.span
        if start < position:
            continue
        if mention.kind == "date" and sum(other.span == mention.span for other in mentions) > 1:
            # A range, or 01/02/2027, which only its own spelling can match.
            return (Words(text),)
        between = text[position:start]
        if parts and not Words(between).tokens and not _JOINS_PARTS.fullmatch(between):
            return (Words(text),)
        # In a value such as "Fee ($5)" or "(020) 7946", a mark that need not be a minus is none.
        is_whole_amount = mention.kind != "number" and not Words(text[:start] + text[end:]).tokens
        is_minus = mention.sign == "-" or (mention.negative and is_whole_amount)
        parts += [Words(between), mention._replace(negative=is_minus)]
        position = end
    parts.append(Words(text[position:]))
    return tuple(part for part in parts if isinstance(part, Mention) or part.tokens) or (Words(text),)


def _is_spaced_number(mention: Mention, text: str) -> bool:
    return mention.kind not in ("date", "time", "duration") and mention.span == (0, len(text)) and text[-1].isdigit()


@lru_cache(maxsize=1024)
def _range_ends(value: str) -> list[tuple[str, str]]:
    """The ways to write the two ends of a range that has a unit, which may stand at either end or at both."""
    match = _RANGE.fullmatch(fold(value).strip())
    if not match or any(part.kind in ("date", "time") for part in parts_of(value) if isinstance(part, Mention)):
        return []
    currency, low, first_unit, high, unit = match.groups()
    if not (currency or unit) or first_unit.strip() not in unit:
        return []
    return [
        (currency + low + low_unit, high_currency + high + unit)
        for low_unit in {"", unit}
        for high_currency in {"", currency}
    ]


def figure_of(value: str) -> Mention | None:
    """The first number, amount, date, time or duration in the value."""
    return next((part for part in parts_of(value) if isinstance(part, Mention)), None)


class Values:
    """A folded text, searchable for whole values."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = Words(text)

    @cached_property
    def mentions(self) -> list[Mention]:
        return mentions_in(self.text)

    @cached_property
    def _by_value(self) -> dict[object, list[Mention]]:
        index: dict[object, list[Mention]] = {}
        for mention in self.mentions:
            index.setdefault(mention.value, []).append(mention)
        return index

    @cached_property
    def _detached_units(self) -> set[str]:
        """Units that stand apart from any number, as in a column headed "Price ($)"."""
        attached = {
            offset for mention in self.mentions if mention.kind in _UNIT_SIGNS for offset in range(*mention.span)
        }
        return {
            unit
            for unit, sign in _UNIT_SIGNS.items()
            if any(match.start() not in attached for match in re.finditer(sign, self.text))
        }

    @cached_property
    def _currencies(self) -> set[str]:
        return {currency for currency, sign in CURRENCIES.items() if re.search(sign, self.text)}

    def _stands_alone(self, mention: Mention) -> bool:
        return not re.match(r" ?[a-z]", self.text[mention.span[1] : mention.span[1] + 2])

    def is_kind(self, mention: Mention, kind: str) -> bool:
        """Whether the mention is of this kind. A bare number counts if the text gives its unit elsewhere."""
        if mention.kind != "number" or kind not in _UNIT_SIGNS:
            return mention.kind == kind
        # A table of amounts may name its currency once, and then write only 1,250.00.
        in_price_list = kind in CURRENCIES and mention.step * 100 == 1 and kind in self._currencies
        return bool(in_price_list or kind in self._detached_units) and self._stands_alone(mention)

    def has_sign(self, mention: Mention, wanted: Mention) -> bool:
        """Whether the mention has the wanted sign. An unsigned value may be a deduction, unless it is a measurement."""
        if not wanted.value:
            return True
        if wanted.negative or wanted.sign:
            return mention.negative == wanted.negative
        return not (mention.sign == "-" and mention.kind == "number" and is_measurement(self.text, mention.span))

    def _figures(self, wanted: Mention) -> list[Span]:
        return [
            mention.span
            for mention in self._by_value.get(wanted.value, [])
            if (self.is_kind(mention, wanted.kind) or (wanted.kind == "number" and mention.kind in _UNIT_SIGNS))
            and self.has_sign(mention, wanted)
            and (None in (mention.year, wanted.year) or mention.year == wanted.year)
        ]

    def _places(self, part: Mention | Words) -> list[Span]:
        return self._figures(part) if isinstance(part, Mention) else self.words.find(part)

    def _joined(self, spans: list[Span], following: list[Span], joint: re.Pattern[str]) -> list[Span]:
        return [
            (start, next_end)
            for start, end in spans
            for next_start, next_end in following[bisect_left(following, (end,)) : bisect_left(following, (end + 10,))]
            if joint.fullmatch(self.text, end, next_start)
        ]

    def _in_sequence(self, parts: tuple[Mention | Words, ...]) -> list[Span]:
        spans = self._places(parts[0])
        for part in parts[1:]:
            spans = self._joined(spans, self._places(part), _JOINS_PARTS) if spans else []
        return spans

    def _as_code(self, value: str, figures: list[Mention]) -> list[Span]:
        """A code such as INV-2041 may be written INV2041. Its numbers keep their marks and signs: 2-5 is not 2.5."""
        wanted = phrase(value)
        marked = _MARKED_NUMBER.findall(wanted.text)
        return [
            (start, end)
            for start, end in self.words.find(wanted)
            if _MARKED_NUMBER.findall(self.text[start:end]) == marked
            and all(
                self.has_sign(mention, figure)
                for figure in figures
                for mention in self._by_value.get(figure.value, [])
                if mention.negative and start <= mention.span[0] < end
            )
        ]

    def _as_range_end(self, end: str) -> list[Span]:
        """An end written bare takes the other's unit, so it may have none of its own: $40-€85 is no range."""
        figure = figure_of(end)
        same_value = self._by_value.get(figure.value, []) if figure and figure.kind == "number" else []
        with_unit = {mention.span for mention in same_value if mention.kind in _UNIT_SIGNS}
        return [span for span in self.find(end) if span not in with_unit]

    def find(self, value: str) -> list[Span]:
        """Where the value stands, whole."""
        found: list[Span] = []
        if ends := _range_ends(value):
            for low, high in ends:
                found += self._joined(self._as_range_end(low), self._as_range_end(high), _JOINS_RANGE)
            return sorted(dict(sorted(found)).items())
        parts = parts_of(value)
        found += self._in_sequence(parts)
        figures = [part for part in parts if isinstance(part, Mention)]
        if len(parts) > 1 and all(figure.kind == "number" and not figure.negative for figure in figures):
            found += self._as_code(value, figures)
        return sorted(set(found))

    def find_label(self, labels: list[str]) -> list[Span]:
        """Where any of the labels occurs, in any inflection."""
        return sorted({span for label in labels for span in self.words.find(phrase(label), inflected=True)})
