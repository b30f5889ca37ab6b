"""Reads the sign of a figure from what stands around it in a text that `words.fold` has normalised."""

import re
from typing import Literal, NamedTuple

from pytest_dcb.verdicts.locales import Locale
from pytest_dcb.verdicts.words import LETTERS, Span


class Sign(NamedTuple):
    negative: bool = False
    """Whether the figure can be read as negative."""
    certain: Literal["+", "-", ""] = ""
    """Its sign, if there is no other reading. Brackets may be an aside, and an arrow may mark a day's low."""


_UNSIGNED, _PLUS, _MINUS, _MAYBE_MINUS = Sign(), Sign(False, "+"), Sign(True, "-"), Sign(True)

DEDUCTION = (
    r"discount|deduct|credit|refund|paid|deposit|advance|voucher|coupon|promo|rebate|excess|\bless\b|\boff\b|saving"
    "@deduction"
)
_MAY_BE_NEGATIVE = rf"{DEDUCTION}|\bnet\b|profit|loss|income|balance|variance|change|adjust|return|cash flow@loss@gain"
_UNIT = (
    r"\s?(?:°|'|\"|(?:deg(?:rees?)?|celsius|fahrenheit|[cf]|[kmcμn]?(?:m|g|l|v|a|w|wh|hz|pa|j|n)|[hm]pa|gwh?|db[a-z]{0,2}"
    r"|m?bar|psi|ppm|lufs|mph|kph|kgs|lbs?|oz|t|ft|feet|foot|inch(?:es)?|mi|miles?|yards?|ha|tons?|tonnes?|kilos?"
    r"|(?:kilo|centi|milli)?(?:met(?:re|er)|gram|lit(?:re|er)|volt|watt|amp)s?|decibels?)(?![a-z])@measure)"
)

_DOWN = "▼▾▽▿↓⬇⇩⇣↘⤵🔻🔽📉⏷"
_BEFORE = (
    r"(?:(?P<either>(?:±|\+/?-|plus or minus) ?)|(?P<plus>\+ ?)|(?P<dash>- ?)|(?P<bracket>\( ?)"
    r"|(?P<word>\bminus |(?<!\d )\bnegative |(?:(?!)@minus) ?)"
    rf"|(?P<fall>[{_DOWN}] ?|(?<![^\n])[{_DOWN}]\n|\b(?:down|fell|decreased)(?: by)? |\b(?:dropped|declined) by "
    r"|\b(?:loss|drop|decrease|decline|fall|deficit) of ))\Z"
)
_NO_FIGURE = r"(?! ?[-+]?[$€£¥₹]?\d)"
_AFTER_AMOUNT = re.compile(
    rf"-(?![^\s)]| [\w$€£¥₹])| ?[{_DOWN}]{_NO_FIGURE}| (?:cr|off|lower|decrease|decline|drop|loss)\b(?!-)"
)
_BELOW_ZERO = re.compile(r" ?(?:°[cf]?|degrees?)? below (?:zero|freezing)")
_CLOSING_BRACKET = re.compile(r"(?: [a-z]{3})? ?\)(?! ?\d{3}[ -]\d)")
_STEPPER_END = re.compile(r" ?°?[a-z%]{0,3}\s?\+(?![^\n])")
# What a dash joins to the figure after it, as in A-12, 18°-22° and "fresh--5 kg".
_JOINED = re.compile(rf"(?:[0-9{LETTERS}%°$€£¥₹円)\]'.]|[^\d°]-)\Z")
_FIGURE_END = re.compile(r"\d(?: ?[%°€][cf]?)? ?\Z")
# A word, or a figure other than an amount in a ledger's row.
_LEADS_TO_ASIDE = re.compile(rf"(?:(?:[^\W\d]|[{LETTERS}])\.?|%|\d(?<![.,]\d\d)) ?\Z")


def is_measurement(text: str, span: Span, locale: Locale) -> bool:
    """Whether a physical unit follows the figure."""
    return bool(locale.pattern(_UNIT).match(text, span[1]))


def _line_before(text: str, offset: int) -> str:
    return text[max(0, offset - 40) : offset].rpartition("\n")[2]


def _sign_of_dash(text: str, dash: Span, end: int, is_amount: bool, locale: Locale) -> Sign:
    """A dash may also be a hyphen, a separator, a bullet, part of a range or a stepper's button."""
    before = _line_before(text, dash[0])
    is_spaced, is_stepper = text[dash[1] - 1] == " ", _STEPPER_END.match(text, end)
    if not is_spaced and not _JOINED.search(before):
        return _MAYBE_MINUS if is_stepper else _MINUS
    if is_stepper or _FIGURE_END.search(before):
        return _UNSIGNED
    if is_spaced and before.rstrip().endswith((":", "(", "=")):
        return _MAYBE_MINUS
    fills_line = not before and text[end : end + 1] in ("", "\n")
    return _MAYBE_MINUS if fills_line or (is_amount and locale.pattern(DEDUCTION).search(before)) else _UNSIGNED


def _sign_of_brackets(text: str, opening: int, end: int, locale: Locale) -> Sign:
    """Brackets after a word or a figure are an aside: "Total ($85)", "4.7 (312)"."""
    before = _line_before(text, opening)
    is_share = before.rstrip()[-1:].isdigit() and text[end - 1] == "%"
    is_aside = is_share or _LEADS_TO_ASIDE.search(before)
    if _CLOSING_BRACKET.match(text, end) and (not is_aside or locale.pattern(_MAY_BE_NEGATIVE).search(before)):
        return _MAYBE_MINUS
    return _UNSIGNED


def sign_of(text: str, span: Span, locale: Locale, inner: str | None = None, *, is_amount: bool = False) -> Sign:
    """The sign of the figure at the span. `inner` is a mark between its currency and its digits, as in $-5 or $(5)."""
    start, end = span
    if inner:
        return {"+": _PLUS, "-": _MINUS}.get(inner) or _sign_of_brackets(text, start, end, locale)
    sign = _UNSIGNED
    if mark := locale.pattern(_BEFORE).search(text, max(0, start - 14), start):
        if mark["dash"]:
            sign = _sign_of_dash(text, mark.span(), end, is_amount, locale)
        elif mark["bracket"]:
            sign = _sign_of_brackets(text, mark.start(), end, locale)
        else:
            return _PLUS if mark["plus"] else _MINUS if mark["word"] else _MAYBE_MINUS if mark["fall"] else _UNSIGNED
    if sign.negative:
        return sign
    if is_amount:
        return _MAYBE_MINUS if _AFTER_AMOUNT.match(text, end) else _UNSIGNED
    return _MINUS if _BELOW_ZERO.match(text, end) else _UNSIGNED
