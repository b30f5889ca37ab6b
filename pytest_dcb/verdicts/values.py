"""Searches a text for a criterion's value, in any spelling of the numbers, dates and words in it."""

import re
from bisect import bisect_left
from functools import cached_property, lru_cache

from pytest_dcb.verdicts.currencies import currencies_of
from pytest_dcb.verdicts.locales import ENGLISH, Locale, bare
from pytest_dcb.verdicts.mention import Mention, is_money
from pytest_dcb.verdicts.mentions import mentions_in
from pytest_dcb.verdicts.signs import is_measurement
from pytest_dcb.verdicts.words import LETTERS, Span, Words, fold

_JOINS_PARTS = r"[\W_]{0,4}(?:(?:at|on|of|per|a@joins)[\W_]{0,2})?"
# Digits with one decimal or thousand mark. With more, they may be a telephone number such as 555.010.4477.
_MARKED_NUMBER = re.compile(r"(?<!\d)(?<!\d[.,])\d+[.,]\d+(?![.,]?\d)|\d+(?:,\d{3})+")
_RANGE = (
    r"(?P<currency>[$€£¥₹]?)(?P<low>-?\d[\d,.]*)(?P<first_unit> ?(?:[%°a-z]|[^\0-\x7f])*?) ?(?:[-~〜]|\bto\b@to) ?"
    r"(?P=currency)?(?P<high>-?\d[\d,.]*)(?P<unit>(?: ?[%°€]| [a-z]|[a-z]{2}| ?[^\0-\x7f])\D*|)"
)
_JOINS_RANGE = r"[\s°]{0,3}(?:[-~〜→]|to|and@to@and)\s?[-+]?"
# On a page these may be a fraction or a version. As a whole value under a locale, they are a date.
_SHORT_DATE = re.compile(r"\d\d[./]\d\d|\d\d?[./]\d\d?(?:\.|[./]\d\d)")
_CALENDAR_UNIT = r"[ -](?:day|week|month|year)s?\b"
_GOES_ON = re.compile(rf"[{LETTERS}][\d{LETTERS}]")
_WORD_FOLLOWS = re.compile(rf" ?[{LETTERS}]|[^\W\d]")


def _has_unit(kind: str) -> bool:
    return kind == "percent" or is_money(kind)


@lru_cache(maxsize=1024)
def parts_of(value: str, locale: Locale = ENGLISH) -> tuple[Mention | Words, ...]:
    """A value as its typed parts and the words between them: "Room 12 at 2 pm" has four."""
    text = fold(value).strip()
    mentions = mentions_in(text, locale)
    dates = [mention for mention in mentions if mention.kind == "date"]
    if locale.tag and len(dates) == 1 and _SHORT_DATE.fullmatch(text):
        return (dates[0],)
    mentions = [mention for mention in mentions if not mention.guess or _is_spaced_number(mention, text)]
    parts: list[Mention | Words] = []
    position = 0
    for mention in sorted(mentions, key=lambda mention: (mention.span[0], -mention.span[1], mention.step)):
        start, end = mention.span
        if start < position:
            continue
        if mention.kind == "date" and sum(other.span == mention.span for other in mentions) > 1:
            # A range, or 01/02/2027, which only its own spelling can match.
            return (locale.phrase(text),)
        if _GOES_ON.match(text, end - 1):
            # A code such as 1H5.
            return (locale.phrase(text),)
        between = text[position:start]
        if parts and not Words(between).tokens and not locale.pattern(_JOINS_PARTS).fullmatch(between):
            return (locale.phrase(text),)
        # In a value such as "Fee ($5)" or "(020) 7946", a mark that need not be a minus is none.
        is_whole_amount = mention.kind != "number" and not Words(text[:start] + text[end:]).tokens
        is_minus = mention.sign == "-" or (mention.negative and is_whole_amount)
        parts += [locale.phrase(between), mention._replace(negative=is_minus)]
        position = end
    parts.append(locale.phrase(text[position:]))
    return tuple(part for part in parts if isinstance(part, Mention) or part.tokens) or (locale.phrase(text),)


def _is_spaced_number(mention: Mention, text: str) -> bool:
    return mention.kind not in ("date", "time", "duration") and mention.span == (0, len(text)) and text[-1].isdigit()


@lru_cache(maxsize=1024)
def _range_ends(value: str, locale: Locale) -> list[tuple[str, str]]:
    """The ways to write the two ends of a range that has a unit, which may stand at either end or at both."""
    match = locale.pattern(_RANGE).fullmatch(fold(value).strip())
    if not match or any(part.kind in ("date", "time") for part in parts_of(value, locale) if isinstance(part, Mention)):
        return []
    currency, low, first_unit, high, unit = match.groups()
    if not (currency or unit) or first_unit.strip() not in unit:
        return []
    return [
        (currency + low + low_unit, high_currency + high + unit)
        for low_unit in {"", unit}
        for high_currency in {"", currency}
    ]


def figure_of(value: str, locale: Locale = ENGLISH) -> Mention | None:
    """The first number, amount, date, time or duration in the value."""
    return next((part for part in parts_of(value, locale) if isinstance(part, Mention)), None)


class Values:
    """A folded text, searchable for whole values."""

    def __init__(self, text: str, locale: Locale = ENGLISH) -> None:
        self.text, self.locale = text, locale
        self.words = Words(text, locale.language)

    @cached_property
    def mentions(self) -> list[Mention]:
        return mentions_in(self.text, self.locale)

    @cached_property
    def _by_value(self) -> dict[object, list[Mention]]:
        index: dict[object, list[Mention]] = {}
        for mention in self.mentions:
            index.setdefault(mention.value, []).append(mention)
        return index

    @cached_property
    def _unit_signs(self) -> list[tuple[int, str]]:
        """The offset and kind of each currency and percent sign."""
        money = currencies_of(self.locale)
        signs = [(match.start(), money.named(match[0]).kind) for match in money.anywhere.finditer(self.text)]
        return signs + [(match.start(), "percent") for match in re.finditer("%", self.text)]

    @cached_property
    def _detached_units(self) -> set[str]:
        """Units that stand apart from any number, as in a column headed "Price ($)"."""
        attached = {offset for mention in self.mentions if _has_unit(mention.kind) for offset in range(*mention.span)}
        return {kind for offset, kind in self._unit_signs if offset not in attached}

    @cached_property
    def _currencies(self) -> set[str]:
        return {kind for _, kind in self._unit_signs if is_money(kind)}

    def _stands_alone(self, mention: Mention) -> bool:
        return not _WORD_FOLLOWS.match(self.text, mention.span[1])

    def is_kind(self, mention: Mention, kind: str) -> bool:
        """Whether the mention is of this kind. A bare number counts if the text gives its unit elsewhere."""
        if mention.kind != "number" or not _has_unit(kind):
            return mention.kind == kind
        # A table of amounts may name its currency once, and then write only 1,250.00.
        in_price_list = mention.step * 100 == 1 and kind in self._currencies
        return bool(in_price_list or kind in self._detached_units) and self._stands_alone(mention)

    @cached_property
    def _durations(self) -> set[int]:
        return {offset for mention in self.mentions if mention.kind == "duration" for offset in range(*mention.span)}

    def is_measured(self, span: Span) -> bool:
        """Whether the number has a physical unit, or is part of a length of time."""
        if span[0] in self._durations or is_measurement(self.text, span, self.locale):
            return True
        return bool(self.locale.pattern(_CALENDAR_UNIT).match(self.text, span[1]))

    def has_sign(self, mention: Mention, wanted: Mention) -> bool:
        """Whether the mention has the wanted sign. An unsigned value may be a deduction, unless it is a measurement."""
        if not wanted.value:
            return True
        if wanted.negative or wanted.sign:
            return mention.negative == wanted.negative
        is_below_zero = mention.sign == "-" and mention.kind == "number"
        return not (is_below_zero and is_measurement(self.text, mention.span, self.locale))

    def _figures(self, wanted: Mention) -> list[Span]:
        return [
            mention.span
            for mention in self._by_value.get(wanted.value, [])
            if (self.is_kind(mention, wanted.kind) or (wanted.kind == "number" and _has_unit(mention.kind)))
            and self.has_sign(mention, wanted)
            and (None in (mention.year, wanted.year) or mention.year == wanted.year)
            and ("" in (mention.currency, wanted.currency) or mention.currency == wanted.currency)
        ]

    def _places(self, part: Mention | Words, *, may_be_unit: bool = False) -> list[Span]:
        if isinstance(part, Mention):
            return self._figures(part)
        found, name = self.words.find(part), bare(part.text).lstrip("/")
        units = self.locale.units.get(name, []) if may_be_unit else []
        for spelling in (*units, *self.locale.calendar_words.get(name, [])):
            if spelling.startswith("("):
                found += [match.span() for match in re.finditer(re.escape(spelling), self.text)]
            else:
                found += self.words.find(self.locale.phrase(spelling))
        return sorted(set(found))

    def _joined(self, spans: list[Span], following: list[Span], joins: str) -> list[Span]:
        joint = self.locale.pattern(joins)
        return [
            (start, next_end)
            for start, end in spans
            for next_start, next_end in following[bisect_left(following, (end,)) : bisect_left(following, (end + 10,))]
            if joint.fullmatch(self.text, end, next_start)
        ]

    def _in_sequence(self, parts: tuple[Mention | Words, ...]) -> list[Span]:
        spans = self._places(parts[0])
        for part in parts[1:]:
            spans = self._joined(spans, self._places(part, may_be_unit=True), _JOINS_PARTS) if spans else []
        return spans

    def _as_code(self, value: str, figures: list[Mention]) -> list[Span]:
        """A code such as INV-2041 may be written INV2041. Its numbers keep their marks and signs: 2-5 is not 2.5."""
        wanted = self.locale.phrase(value)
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
        figure = figure_of(end, self.locale)
        same_value = self._by_value.get(figure.value, []) if figure and figure.kind == "number" else []
        with_unit = {mention.span for mention in same_value if _has_unit(mention.kind)}
        return [span for span in self.find(end) if span not in with_unit]

    def find(self, value: str) -> list[Span]:
        """Where the value stands, whole."""
        found: list[Span] = []
        if ends := _range_ends(value, self.locale):
            for low, high in ends:
                found += self._joined(self._as_range_end(low), self._as_range_end(high), _JOINS_RANGE)
            return sorted(dict(sorted(found)).items())
        parts = parts_of(value, self.locale)
        found += self._in_sequence(parts)
        figures = [part for part in parts if isinstance(part, Mention)]
        if len(parts) > 1 and all(figure.kind == "number" and not figure.negative for figure in figures):
            found += self._as_code(value, figures)
        return sorted(set(found))

    def find_label(self, labels: list[str]) -> list[Span]:
        """Where any of the labels occurs, in any inflection."""
        phrases = map(self.locale.phrase, labels)
        return sorted({span for label in phrases for span in self.words.find(label, inflected=True)})
