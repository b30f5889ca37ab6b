"""Parses the times of day and the durations in a folded text."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from pytest_dcb.verdicts.dates import FIGURE_START
from pytest_dcb.verdicts.locales import Locale, any_of, bare
from pytest_dcb.verdicts.mention import Mention
from pytest_dcb.verdicts.numbers import value_of
from pytest_dcb.verdicts.signs import sign_of

_MERIDIEM = r"[ap](?:\.?m\b\.?|\b(?<=\d[ap]))"
_TIME = re.compile(
    rf"(?=\d)(?<![\d$€£])(?<!\d[.,:])(?P<hour>\d\d?)(?:(?P<mark>[:.h])(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?(?!\d)"
    rf"(?:\s?(?P<meridiem>{_MERIDIEM})|(?= ?(?:-|to|→) ?(?P<end>\d\d?)(?:[:.]\d\d)? ?(?P<shared>{_MERIDIEM})))?"
)
_NAMED_TIME = re.compile(r"\b(noon|midday|midnight)\b")


@cache
def _own_time_pattern(locale: Locale) -> re.Pattern[str]:
    """14.30 Uhr, 14 h 30, 午後2時半, शाम 6 बजे and 2:30 م."""
    period, clock = any_of(locale.day_periods), any_of(locale.words("clock"))
    return locale.pattern(
        rf"(?:(?P<before>{period}) ?)?(?<![\d$€£])(?<!\d[.,:])(?P<hour>\d\d?)"
        r"(?:(?P<mark>[:.]| ?h ?)(?P<minute>[0-5]\d)(?::[0-5]\d)?(?! ?min)"
        r"|(?P<sign>[時时点點시])(?![間间간])(?: ?(?P<minutes>[0-5]?\d)[分분]|(?P<half>半))?"
        r"|(?P<h> ?h\b(?! ?\d)))?(?!\d)"
        rf"(?:\s?(?P<clock>{clock})|(?= ?(?:-@to) ?\d\d?(?:[:.]\d\d)? ?(?P<shared>{clock})))?"
        rf"(?(before)|(?: ?(?P<after>{period})(?!\d))?)"
    )


def _own_times(text: str, locale: Locale) -> Iterator[Mention]:
    halves = {bare(name): half for name, half in locale.day_periods.items()}
    for match in _own_time_pattern(locale).finditer(text):
        hour, minute = int(match["hour"]), 30 if match["half"] else int(match["minute"] or match["minutes"] or 0)
        half, mark = halves.get(bare(match["before"] or match["after"] or "")), (match["mark"] or "").strip()
        # In Chinese 点 is "o'clock", and in Japanese it counts items.
        has_sign = match["sign"] and (match["sign"] != "点" or locale.language == "zh")
        is_sure = has_sign or match["clock"] or match["shared"] or mark == "h" or (half and mark == ":")
        # 14 h may be a duration, and 5 م five metres.
        is_possible = (
            match["h"] or (half in ("am", "pm") and match["after"]) or (mark == "." and locale.has_dotted_times)
        )
        if hour > 24 or not (is_sure or is_possible):
            continue
        if half and hour <= 12:
            hour = hour % 12 + 12 * (half == "pm" or (half == "night" and 6 <= hour < 12))
        yield Mention(match.span(), "time", Decimal(hour % 24 * 60 + minute), guess=not is_sure)
        if mark == "h":
            yield Mention(match.span(), "duration", Decimal(hour * 3600 + minute * 60), guess=True)
        elif is_sure and not (half or locale.has_24_hours) and 1 <= hour <= 7:
            yield Mention(match.span(), "time", Decimal((hour + 12) * 60 + minute), guess=True)


def _english_times(text: str, locale: Locale) -> Iterator[Mention]:
    for match in _TIME.finditer(text):
        hour, minute, span = int(match["hour"]), int(match["minute"] or 0), match.span()
        meridiem = match["meridiem"] or match["shared"]
        if locale.language == "de" and match["meridiem"] == "am" and text[span[1] : span[1] + 1] == " ":
            # "12:30 am Montag" is on Monday.
            meridiem, span = None, (span[0], span[0] + len(match[0][:-2].rstrip()))
        if meridiem:
            afternoon = meridiem[0] == "p" and not (match["end"] and hour % 12 > int(match["end"]) % 12)
            if hour <= 12 or match["minute"]:
                yield Mention(span, "time", Decimal((hour % 12 + 12 * (afternoon or hour > 12)) * 60 + minute))
        elif match["mark"] in (":", "h"):
            if hour <= 24:
                yield Mention(span, "time", Decimal(hour % 24 * 60 + minute))
            # A timetable's "2:30" is in the afternoon.
            if len(match["hour"]) == 1 and 1 <= hour <= 7 and not locale.has_24_hours:
                yield Mention(span, "time", Decimal((hour + 12) * 60 + minute), guess=True)
            elapsed = hour * 60 + minute
            for seconds in [elapsed * 60 + int(match["second"])] if match["second"] else [elapsed * 60, elapsed]:
                yield Mention(span, "duration", Decimal(seconds), guess=True)
    for match in _NAMED_TIME.finditer(text):
        yield Mention(match.span(), "time", Decimal(0 if match[0] == "midnight" else 720), guess=True)


def times_in(text: str, locale: Locale) -> list[Mention]:
    own = [] if locale.language == "en" else list(_own_times(text, locale))
    taken = {offset for time in own if not time.guess for offset in range(*time.span)}
    return own + [time for time in _english_times(text, locale) if time.span[0] not in taken]


@cache
def _duration_pattern(locale: Locale) -> re.Pattern[str]:
    amount = r"\d+(?:[. ]\d{3})*(?:[.,]\d+)?" if locale.has_decimal_comma else r"\d[\d,]*(?:\.\d+)?"
    hours, minutes, seconds = (any_of(locale.unit_names(f"duration-{unit}")) for unit in ("hour", "minute", "second"))
    return locale.pattern(
        rf"{FIGURE_START}(?<!\d[.,:])"
        rf"(?:(?P<h>{amount})[\s-]?(?:{hours}|(?:hours?|hrs?|h)(?![a-z]))(?P<half>半)?"
        r"(?:,? ?(?:(?:and@and) ?)?(?=\d))?)?"
        rf"(?:(?P<m>{amount})[\s-]?(?:{minutes}|(?:minutes?|mins?|m)(?![a-z]))(?: ?(?=\d))?|(?<=h)(?P<bare>[0-5]\d)\b)?"
        rf"(?:(?P<s>{amount})[\s-]?(?:{seconds}|(?:seconds?|secs?|s)(?![a-z])))?"
    )


def durations_in(text: str, locale: Locale) -> Iterator[Mention]:
    for match in _duration_pattern(locale).finditer(text):
        if match[0]:
            parts = {3600: match["h"], 60: "30" if match["half"] else match["m"] or match["bare"], 1: match["s"]}
            lengths = (value_of(part, locale.has_decimal_comma) * size for size, part in parts.items() if part)
            span = (match.start(), match.start() + len(match[0].rstrip(", ")))
            negative, sign = sign_of(text, span, locale)
            guess = bool(re.fullmatch(r"[\d.,]+\s?m", match[0]))
            yield Mention(span, "duration", sum(lengths, Decimal(0)), negative=negative, guess=guess, sign=sign)
