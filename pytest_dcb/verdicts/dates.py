"""Parses the dates in a folded text."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from pytest_dcb.verdicts.locales import Locale
from pytest_dcb.verdicts.mention import Mention
from pytest_dcb.verdicts.words import LETTERS, Span

# A lookahead that opens a pattern is only for speed.
FIGURE_START = rf"(?=\d)(?<![{LETTERS}\d_$€£])"
_NUMERIC = re.compile(
    rf"{FIGURE_START}(?<!\d[./])(?:(?<!\d-)|(?=\d\d?\.\d\d?\.\d{{4}}))"
    r"(\d{4}|\d\d?)( ?[./-] ?)(\d\d?)(?:\2(\d{4}|\d\d?))?(?![./]?\d)"
)
_EAST_ASIAN = re.compile(
    r"(?=[\d令])(?<!\d)(?:(?:(?P<year>\d{4})|令和(?P<reiwa>\d\d?))\s?[年년]\s?)?"
    r"(?P<month>\d\d?) ?[月월]\s?(?P<day>\d\d?)"
    r"(?: ?[日일]? ?[-~〜] ?(?P<until>\d\d?))? ?[日일号]"
)
_BEFORE_REIWA = 2018


@cache
def _written(locale: Locale) -> list[re.Pattern[str]]:
    names = "|".join(map(re.escape, sorted(locale.months, key=len, reverse=True)))
    initials = re.escape("".join(sorted({name[0] for name in locale.months})))
    month = rf"(?P<month>{names})(?![{LETTERS}])(?!(?<=\d)\d)\.?"
    ordinal = r"(?:st|nd|rd|th@ordinal)?" if locale.language == "en" else r"(?:st|nd|rd|th@ordinal|\.(?!\d))?"
    day, of = rf"(?P<day>\d\d?){ordinal}", "".join(f"|{re.escape(word)}" for word in locale.date_words)
    until = rf"(?: ?(?:-|to|→|and@to@and) ?(?P<until>\d\d?){ordinal})?"
    year = rf"(?:(?:[,\s-]\s?{of})(?P<year>(?:19|20)\d\d)(?![.,]?\d))?"
    sources = [
        rf"{FIGURE_START}(?<!\d[.,:]){day}{until}(?: of {of}|[ .-] ?)?{month}{year}",
        rf"(?=[{initials}])(?<![{LETTERS}]){month} ?(?:the )?{day}(?![:.,]?\d){until}(?![:.,]?\d|[a-z%]){year}",
        # A calendar leaf, with the day and the month on lines of their own.
        rf"(?m)^(?:[{LETTERS}]{{{3 if locale.language == 'en' else 2},9}}\.? )?{day}\n{month}(?:{year})(?=$|,| ·)",
        rf"(?m)^{month}(?: \d{{4}})?\n{day}${year}",
    ]
    return [locale.pattern(source) for source in sources]


def _is_date(month: int, day: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= 31


def _date(span: Span, year: int | None, month: int, day: int, guess: bool = False) -> Iterator[Mention]:
    if _is_date(month, day):
        yield Mention(span, "date", Decimal(month * 100 + day), year=year, guess=guess)


def _days(match: re.Match[str]) -> Iterator[int]:
    return map(int, filter(None, (match["day"], match.groupdict().get("until"))))


def _written_dates(text: str, locale: Locale) -> Iterator[Mention]:
    for pattern in _written(locale):
        for match in pattern.finditer(text):
            # "Lot 12 March 3" has a date whose day is not 12.
            guess = bool(re.match(r" \d\d?\b(?![:.])", text[match.end() : match.end() + 4]))
            if locale.date_order == "dmy" and match["month"] in locale.own_months:
                # Here the day comes first: "im Mai 12 Buchungen" has no date, and "14 mars 9 h" has one.
                guess = match.start("month") < match.start("day") and not match["year"] and "\n" not in match[0]
            year = int(match["year"]) if match["year"] else None
            for day in _days(match):
                yield from _date(match.span(), year, locale.months[match["month"]], day, guess)


def _months_and_days(first: int, second: int, order: str) -> set[tuple[int, int]]:
    """In the locale's order, unless only the other gives a date."""
    usual = {"dmy": (second, first), "mdy": (first, second)}.get(order)
    return {usual} if usual and _is_date(*usual) else {(first, second), (second, first)}


def _numeric_dates(text: str, locale: Locale) -> Iterator[Mention]:
    order = locale.date_order
    for match in _NUMERIC.finditer(text):
        (first, mark, second, third), (start, end) = match.groups(), match.span()
        if third and (len(first) == 4 or (order == "ymd" and len(first) == 2 and len(third) <= 2)):
            year = int(first) if len(first) == 4 else 2000 + int(first)
            yield from _date((start, end), year, int(second), int(third), guess=len(first) < 4)
        elif third:
            year = 2000 + int(third) if len(third) == 2 else int(third)
            for month, day in _months_and_days(int(first), int(second), order):
                yield from _date((start, end), year, month, day, guess=len(third) < 4)
        elif mark == "/":
            for month, day in _months_and_days(int(first), int(second), "mdy" if order == "ymd" else order):
                yield from _date((start, end), None, month, day, guess=True)
        elif mark == "." and order == "dmy" and locale.language != "en":
            # 14.03. is a date. Without its last dot it may be a number, and is one where that is the decimal mark.
            is_closed, is_padded = text[end : end + 1] == ".", len(first) == len(second) == 2
            if is_closed or (is_padded and locale.has_decimal_comma):
                is_sure = is_closed and is_padded and locale.has_decimal_comma
                yield from _date((start, end + is_closed), None, int(second), int(first), guess=not is_sure)


def dates_in(text: str, locale: Locale) -> Iterator[Mention]:
    yield from _written_dates(text, locale)
    yield from _numeric_dates(text, locale)
    for match in _EAST_ASIAN.finditer(text) if "月" in text or "월" in text else ():
        year = _BEFORE_REIWA + int(match["reiwa"]) if match["reiwa"] else int(match["year"] or 0) or None
        for day in _days(match):
            yield from _date(match.span(), year, int(match["month"]), day)
