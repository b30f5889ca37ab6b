"""Parses the numbers, amounts, dates, times and durations in a text that `words.fold` has normalised."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from pytest_dcb.verdicts.words import MONTHS, Span


class Mention(NamedTuple):
    """One reading of a value in a text. An ambiguous spelling such as 01/02 has several."""

    span: Span
    kind: str
    """`number`, `percent`, `date`, `time`, `duration`, or a currency's symbol."""
    value: Decimal
    """A date is month x 100 + day, a time is in minutes and a duration in seconds. A number has no sign."""
    step: Decimal = Decimal(1)
    """What its last digit counts."""
    year: int | None = None
    negative: bool = False
    guess: bool = False
    """One reading of an ambiguous spelling, which leaves its digits free to be numbers too."""


CURRENCIES = {
    "$": r"(?:\b(?:us|ca|au|nz|[ac]))?\$|\b(?:usd|cad|aud|nzd|dollars?)(?![a-z])",
    "€": r"€|\b(?:eur|euros?)(?![a-z])",
    "£": r"£|\bgbp(?![a-z])",
    "¥": r"¥|\b(?:jpy|yen)(?![a-z])",
    "₹": r"₹|\b(?:inr|rupees?)(?![a-z])",
}
_CURRENCY = "|".join(CURRENCIES.values())
_SCALES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()

_GROUPED = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,2}(?:,\d\d)+,\d{3}(?:\.\d+)?"
_CONTINENTAL = r"\d{1,3}(?:\.\d{3})+,\d\d?|\d{1,3}(?:\.\d{3}){2,}|\d+,\d\d?(?!,\d)"
_SPACED = r"\d{1,3}(?:[ ']\d{3})+(?:[.,]\d\d?)?"


def _number_pattern(digits: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<minus>(?<![\w%])- ?)?(?:(?P<before>{_CURRENCY})\s?(?P<inner>-)?|(?<![a-z\d]))(?<!\d[.,])"
        rf"(?P<digits>{digits})(?![.,]?\d)"
        rf"(?P<scale>(?:[kmb]n?| ?(?:k|bn|thousand|million|billion))(?![a-z\d/]))?"
        rf"(?:\s?(?P<percent>%|per ?cent\b|pct\b)|(?(before)|\s?(?P<after>{_CURRENCY})(?! ?\d|(?<=\n.)\s?\d)))?"
    )


_NUMBER = _number_pattern(rf"{_GROUPED}|(?P<continental>{_CONTINENTAL})|\d+(?:\.\d+)?|(?<![a-z])\.\d+")
_SPACED_NUMBER = _number_pattern(rf"(?P<continental>{_SPACED}|\d{{1,3}}\.\d{{3}}(?= ?€))")
_NUMBER_WORD = re.compile(rf"\b({'|'.join(_NUMBER_WORDS)})\b")

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|sept|{'|'.join(month[:3] for month in MONTHS)})(?![a-z])\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_UNTIL = r"(?: ?(?:-|to|→|and) ?(?P<until>\d\d?)(?:st|nd|rd|th)?)?"
_YEAR = r"(?:[,\s-]\s?(?P<year>(?:19|20)\d\d)(?![.,]?\d))?"
_WRITTEN_DATES = [
    re.compile(rf"(?<![\w$€£])(?<!\d[.,:]){_DAY}{_UNTIL}(?: of |[ .-] ?)?{_MONTH}{_YEAR}"),
    re.compile(rf"(?<![a-z]){_MONTH} ?(?:the )?{_DAY}(?![:.,]?\d){_UNTIL}(?![:.,]?\d|[a-z%]){_YEAR}"),
    # A calendar leaf, with the day and the month on lines of their own.
    re.compile(rf"(?m)^(?:[a-z]{{3,9}} )?{_DAY}\n{_MONTH}(?:{_YEAR})(?=$|,| ·)"),
    re.compile(rf"(?m)^{_MONTH}(?: \d{{4}})?\n{_DAY}${_YEAR}"),
]
_NUMERIC_DATE = re.compile(r"(?<![\w$€£])(?<!\d[./-])(\d{4}|\d\d?)( ?[./-] ?)(\d\d?)(?:\2(\d{4}|\d\d?))?(?![./]?\d)")

_MERIDIEM = r"[ap](?:\.?m\b\.?|\b(?<=\d[ap]))"
_TIME = re.compile(
    rf"(?<![\d$€£])(?<!\d[.,:])(?P<hour>\d\d?)(?:(?P<mark>[:.h])(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?(?!\d)"
    rf"(?:\s?(?P<meridiem>{_MERIDIEM})|(?= ?(?:-|to|→) ?(?P<end>\d\d?)(?:[:.]\d\d)? ?(?P<shared>{_MERIDIEM})))?"
)
_NAMED_TIME = re.compile(r"\b(noon|midday|midnight)\b")
_AMOUNT = r"\d[\d,]*(?:\.\d+)?"
_DURATION = re.compile(
    rf"(?<![\w$€£])(?<!\d[.,:])(?=\d)(?:(?P<h>{_AMOUNT})[\s-]?(?:hours?|hrs?|h)(?![a-z])(?:,? ?(?:and )?(?=\d))?)?"
    rf"(?:(?P<m>{_AMOUNT})[\s-]?(?:minutes?|mins?|m)(?![a-z])(?: ?(?=\d))?|(?<=h)(?P<bare>[0-5]\d)\b)?"
    rf"(?:(?P<s>{_AMOUNT})[\s-]?(?:seconds?|secs?|s)(?![a-z]))?"
)


def _number_from(match: re.Match[str], guess: bool) -> Iterator[Mention]:
    digits = match["digits"]
    if match["continental"] and not re.search(r"\.\d\d?$", digits):
        digits = digits.replace(".", "").replace(",", ".")
    value = Decimal(re.sub(r"[, ']", "", digits))
    step = Decimal(1).scaleb(int(value.as_tuple().exponent))
    symbol = match["before"] or match["after"]
    currency = symbol and next(name for name, pattern in CURRENCIES.items() if re.match(pattern, symbol))
    kind = currency or ("percent" if match["percent"] else "number")
    start = match.start("before") if match["before"] else match.start("digits")
    negative = bool(match["minus"] or match["inner"])
    scale = (match["scale"] or "").strip()
    if power := _SCALES.get(scale, 0):
        yield Mention((start, match.end()), kind, value.scaleb(power), step.scaleb(power), None, negative, guess)
    # Without a currency, 5m may be metres or minutes, and 12b a seat.
    if not power or (not currency and scale in ("m", "b")):
        yield Mention((start, match.end("digits") if scale else match.end()), kind, value, step, None, negative, guess)


def _numbers(text: str) -> Iterator[Mention]:
    spaced = [mention for match in _SPACED_NUMBER.finditer(text) for mention in _number_from(match, guess=True)]
    yield from spaced
    # "$11 250" is one amount, and not also $11.
    amounts = {mention.span[0] for mention in spaced if mention.kind in CURRENCIES}
    for match in _NUMBER.finditer(text):
        yield from (mention for mention in _number_from(match, guess=False) if mention.span[0] not in amounts)
    for match in _NUMBER_WORD.finditer(text):
        yield Mention(match.span(), "number", Decimal(_NUMBER_WORDS.index(match[0])), guess=True)


def _date(span: Span, year: int | None, month: int, day: int, guess: bool = False) -> Iterator[Mention]:
    if 1 <= month <= 12 and 1 <= day <= 31:
        yield Mention(span, "date", Decimal(month * 100 + day), year=year, guess=guess)


def _dates(text: str) -> Iterator[Mention]:
    for pattern in _WRITTEN_DATES:
        for match in pattern.finditer(text):
            month = 1 + next(n for n, name in enumerate(MONTHS) if name.startswith(match["month"]))
            # "Lot 12 March 3" has a date whose day is not 12.
            guess = bool(re.match(r" \d\d?\b(?![:.])", text[match.end() : match.end() + 4]))
            for day in filter(None, (match["day"], match.groupdict().get("until"))):
                yield from _date(match.span(), int(match["year"]) if match["year"] else None, month, int(day), guess)
    for match in _NUMERIC_DATE.finditer(text):
        first, mark, second, third = match.groups()
        if len(first) == 4 and third:
            yield from _date(match.span(), int(first), int(second), int(third))
        elif third or mark == "/":
            year = int(third) % 2000 + 2000 if third and len(third) == 2 else int(third) if third else None
            for month, day in {(int(first), int(second)), (int(second), int(first))}:
                yield from _date(match.span(), year, month, day, guess=not third or len(third) < 4)


def _times(text: str) -> Iterator[Mention]:
    for match in _TIME.finditer(text):
        hour, minute, span = int(match["hour"]), int(match["minute"] or 0), match.span()
        if meridiem := match["meridiem"] or match["shared"]:
            afternoon = meridiem[0] == "p" and not (match["end"] and hour % 12 > int(match["end"]) % 12)
            if hour <= 12 or match["minute"]:
                yield Mention(span, "time", Decimal((hour % 12 + 12 * (afternoon or hour > 12)) * 60 + minute))
        elif match["mark"] in (":", "h"):
            if hour <= 24:
                yield Mention(span, "time", Decimal(hour % 24 * 60 + minute))
            # A timetable's "2:30" is in the afternoon.
            if len(match["hour"]) == 1 and 1 <= hour <= 7:
                yield Mention(span, "time", Decimal((hour + 12) * 60 + minute), guess=True)
            elapsed = hour * 60 + minute
            for seconds in [elapsed * 60 + int(match["second"])] if match["second"] else [elapsed * 60, elapsed]:
                yield Mention(span, "duration", Decimal(seconds), guess=True)
    for match in _NAMED_TIME.finditer(text):
        yield Mention(match.span(), "time", Decimal(0 if match[0] == "midnight" else 720), guess=True)


def _durations(text: str) -> Iterator[Mention]:
    for match in _DURATION.finditer(text):
        parts = {3600: match["h"], 60: match["m"] or match["bare"], 1: match["s"]}
        if match[0]:
            seconds = sum((Decimal(part.replace(",", "")) * size for size, part in parts.items() if part), Decimal(0))
            span = (match.start(), match.start() + len(match[0].rstrip(", ")))
            yield Mention(span, "duration", seconds, guess=bool(re.fullmatch(r"[\d.,]+\s?m", match[0])))


def mentions_in(text: str) -> list[Mention]:
    """Every reading of every value. The digits of a date or a time are not numbers as well."""
    moments = [*_dates(text), *_times(text)]
    taken = {offset for moment in moments if not moment.guess for offset in range(*moment.span)}
    free = [mention for mention in (*_numbers(text), *_durations(text)) if mention.span[0] not in taken]
    return sorted([*moments, *free], key=lambda mention: mention.span)
