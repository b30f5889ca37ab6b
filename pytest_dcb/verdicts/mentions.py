"""Parses the numbers, amounts, dates, times and durations in a text that `words.fold` has normalised."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from pytest_dcb.verdicts.signs import sign_of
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
    """Whether it can be read as negative: -$5, but also ($5) and ▼ 5%."""
    guess: bool = False
    """One reading of an ambiguous spelling, which leaves its digits free to be numbers too."""
    sign: str = ""
    """`+` or `-` if the sign is written so that it has no other reading."""


CURRENCIES = {
    "$": r"(?:\b(?:us|ca|au|nz|[ac]))?\$|(?<![a-z])(?:usd|cad|aud|nzd|dollars?)(?![a-z])",
    "€": r"€|(?<![a-z])(?:eur|euros?)(?![a-z])",
    "£": r"£|(?<![a-z])gbp(?![a-z])",
    "¥": r"[¥円]|(?<=[\d千万億亿])元|(?<![a-z])(?:jpy|yen|cny|rmb|yuan)(?![a-z])",
    # Away from a figure or a column's heading, RS is more likely someone's initials.
    "₹": r"₹|(?<![a-z])(?:inr|rupees?)(?![a-z])|\brs(?:\.|\b|(?=\d))(?= ?\d|\)|(?<=\.)\n\d)|(?<=\d )rs\b",
}
_CURRENCY = "|".join(CURRENCIES.values())
_CURRENCY_SIGNS = {name: re.compile(sign) for name, sign in CURRENCIES.items()}
_HUNDREDTHS = {"¢": "$", "cent": "$€", "cents": "$€", "p": "£", "pence": "£", "paise": "₹"}
_SCALES = {
    word: power
    for power, words in {
        3: "k thousand 千",
        4: "万",
        5: "l lakh lakhs lac lacs",
        6: "m mm mn mln mio million",
        7: "cr crore crores",
        8: "億 亿",
        9: "b bn billion",
        12: "tn trillion",
    }.items()
    for word in words.split()
}
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()

_GROUPED = r"(?!0,)\d{1,3}(?:[,']\d{3})+(?:\.\d+)?|\d{1,2}(?:,\d\d)+,\d{3}(?:\.\d+)?"
_CONTINENTAL = r"\d{1,3}(?:[.']\d{3})+,\d\d?|\d{1,3}(?:\.\d{3}){2,}|\d+,\d\d?(?!,\d)|0,\d+"
_SPACED = r"\d{1,3}(?: \d{3})+(?:[.,]\d\d?)?"
_SCALE = (
    r"[千万億亿]|(?:[\s-]?(?:thousand|[mb]illion|trillion|lakhs?|lacs?|crores?)| ?(?:k|[mbt]n|mln|mio)|[mb]"
    r"|(?(before)(?:mm| ?(?:[mbl]|cr))|(?!)))(?![a-z\d])"
)


def _number_pattern(digits: str) -> re.Pattern[str]:
    return re.compile(
        # A lookahead that opens a pattern, here and below, is only for speed.
        rf"(?=[\d.$€£¥₹]|(?<![a-z])[acdegijnruy])"
        rf"(?:(?P<before>{_CURRENCY})\s?(?P<inner>(?<![a-z])[-+(])?|(?<![a-z\d]))(?<!\d[.,])"
        rf"(?:(?P<myriads>\d+)万(?=\d))?(?P<digits>{digits})(?![.,]?\d)(?P<scale>{_SCALE})?"
        rf"(?:\s?(?P<percent>%|per ?cent\b|pct\b)|(?(before)|(?:"
        rf"(?P<hundredths> ?(?:¢|(?:cents?|pence|paise)\b)|p\b(?<!\d{{3}}p)(?!\.m))"
        rf"|\s?(?P<after>{_CURRENCY})(?:(?<=[円元])|(?! ?\d|(?<=\n.)\s?\d)))))?"
    )


_NUMBER = _number_pattern(rf"(?P<continental>{_CONTINENTAL})|{_GROUPED}|\d+(?:\.\d+)?|(?<![a-z])\.\d+")
_SPACED_NUMBER = _number_pattern(rf"(?P<continental>{_SPACED}|[1-9]\d{{0,2}}\.\d{{3}}(?= ?(?:€|euros?\b|eur\b)))")
_NUMBER_WORD = re.compile(rf"\b({'|'.join(_NUMBER_WORDS)})\b")

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|sept|{'|'.join(month[:3] for month in MONTHS)})(?![a-z])\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_UNTIL = r"(?: ?(?:-|to|→|and) ?(?P<until>\d\d?)(?:st|nd|rd|th)?)?"
_YEAR = r"(?:[,\s-]\s?(?P<year>(?:19|20)\d\d)(?![.,]?\d))?"
_WRITTEN_DATES = [
    re.compile(rf"(?=\d)(?<![\w$€£])(?<!\d[.,:]){_DAY}{_UNTIL}(?: of |[ .-] ?)?{_MONTH}{_YEAR}"),
    re.compile(rf"(?=[adfjmnos])(?<![a-z]){_MONTH} ?(?:the )?{_DAY}(?![:.,]?\d){_UNTIL}(?![:.,]?\d|[a-z%]){_YEAR}"),
    # A calendar leaf, with the day and the month on lines of their own.
    re.compile(rf"(?m)^(?:[a-z]{{3,9}} )?{_DAY}\n{_MONTH}(?:{_YEAR})(?=$|,| ·)"),
    re.compile(rf"(?m)^{_MONTH}(?: \d{{4}})?\n{_DAY}${_YEAR}"),
]
_NUMERIC_DATE = re.compile(
    r"(?=\d)(?<![\w$€£])(?<!\d[./-])(\d{4}|\d\d?)( ?[./-] ?)(\d\d?)(?:\2(\d{4}|\d\d?))?(?![./]?\d)"
)

_MERIDIEM = r"[ap](?:\.?m\b\.?|\b(?<=\d[ap]))"
_TIME = re.compile(
    rf"(?=\d)(?<![\d$€£])(?<!\d[.,:])(?P<hour>\d\d?)(?:(?P<mark>[:.h])(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?(?!\d)"
    rf"(?:\s?(?P<meridiem>{_MERIDIEM})|(?= ?(?:-|to|→) ?(?P<end>\d\d?)(?:[:.]\d\d)? ?(?P<shared>{_MERIDIEM})))?"
)
_NAMED_TIME = re.compile(r"\b(noon|midday|midnight)\b")
_AMOUNT = r"\d[\d,]*(?:\.\d+)?"
_DURATION = re.compile(
    rf"(?=\d)(?<![\w$€£])(?<!\d[.,:])(?:(?P<h>{_AMOUNT})[\s-]?(?:hours?|hrs?|h)(?![a-z])(?:,? ?(?:and )?(?=\d))?)?"
    rf"(?:(?P<m>{_AMOUNT})[\s-]?(?:minutes?|mins?|m)(?![a-z])(?: ?(?=\d))?|(?<=h)(?P<bare>[0-5]\d)\b)?"
    rf"(?:(?P<s>{_AMOUNT})[\s-]?(?:seconds?|secs?|s)(?![a-z]))?"
)


def _kind_of(match: re.Match[str]) -> str:
    for group in ("before", "after"):
        if match[group]:
            return next(name for name, sign in _CURRENCY_SIGNS.items() if sign.match(match.string, match.start(group)))
    return "percent" if match["percent"] else "number"


def _powers(scale: str, kind: str, value: Decimal) -> list[int]:
    """The powers of ten that the letters after a number may stand for, likeliest first. With 0 they are no scale."""
    word, decimals = scale.strip(" \n-"), -int(value.as_tuple().exponent)
    power = _SCALES.get(word, 0)
    if not power or (word in ("l", "cr") and kind != "₹"):
        return [0]
    # 5m may be metres or minutes, 12b a seat, "$25 M" a shirt, and "₹4,500.00 Cr" a credit.
    if word in ("m", "b") and kind not in CURRENCIES:
        return [power, 0]
    if (scale in (" m", " b") and decimals != 1) or (word == "cr" and decimals == 2 and value >= 100):
        return [0, power]
    return [power]


def _number_from(match: re.Match[str], guess: bool) -> Iterator[Mention]:
    digits = match["digits"]
    if match["continental"] and not re.search(r"\.\d\d?$", digits):
        digits = digits.replace(".", "").replace(",", ".")
    value = Decimal(re.sub(r"[, ']", "", digits))
    step = Decimal(1).scaleb(int(value.as_tuple().exponent))
    kind, scale, hundredths = _kind_of(match), match["scale"], match["hundredths"]
    readings = [(kind, power) for power in _powers(scale, kind, value)] if scale else [(kind, 0)]
    if hundredths and not scale:
        # 24p may be a frame rate.
        readings = [(currency, -2) for currency in _HUNDREDTHS[hundredths.strip()]] + (
            readings if hundredths == "p" else []
        )
    for index, (kind, power) in enumerate(readings):
        span = (match.start(), match.end("digits") if (scale or hundredths) and not power else match.end())
        is_amount = kind != "number" or digits[-3:-2] == "."
        negative, sign = sign_of(match.string, span, match["inner"], is_amount=is_amount)
        whole = value.scaleb(power) + 10_000 * int(match["myriads"] or 0)
        is_guess = guess or (index > 0 and kind in CURRENCIES)
        yield Mention(span, kind, whole, step.scaleb(power), None, negative, is_guess, sign)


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
            negative, sign = sign_of(text, span)
            guess = bool(re.fullmatch(r"[\d.,]+\s?m", match[0]))
            yield Mention(span, "duration", seconds, negative=negative, guess=guess, sign=sign)


def mentions_in(text: str) -> list[Mention]:
    """Every reading of every value. The digits of a date or a time are not numbers as well."""
    moments = [*_dates(text), *_times(text)]
    taken = {offset for moment in moments if not moment.guess for offset in range(*moment.span)}
    free = [mention for mention in (*_numbers(text), *_durations(text)) if mention.span[0] not in taken]
    return sorted([*moments, *free], key=lambda mention: mention.span)
