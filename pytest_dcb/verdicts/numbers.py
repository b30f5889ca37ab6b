"""Parses the numbers, percentages and amounts of money in a folded text."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from pytest_dcb.verdicts.currencies import Currency, currencies_of
from pytest_dcb.verdicts.locales import Locale, any_of, bare
from pytest_dcb.verdicts.mention import Mention, is_money
from pytest_dcb.verdicts.signs import sign_of

_HUNDREDTHS = {"¢": "$", "cent": "$€", "cents": "$€", "p": "£", "pence": "£", "paise": "₹"}
_SCALES = {
    word: power
    for power, words in {
        3: "k thousand 千",
        4: "万 만",
        5: "l lakh lakhs lac lacs",
        6: "m mm mn mln mio million",
        7: "cr crore crores",
        8: "億 亿 억",
        9: "b bn billion",
        12: "tn trillion 兆",
    }.items()
    for word in words.split()
}
_SELDOM_SCALES = "m b t bio क अ ख".split()
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_NUMBER_WORD = re.compile(rf"\b({'|'.join(_NUMBER_WORDS)})\b")

_GROUPED = r"(?!0,)\d{1,3}(?:[,']\d{3})+(?:\.\d+)?|\d{1,2}(?:,\d\d)+,\d{3}(?:\.\d+)?"
_PLAIN = r"\d+(?:\.\d+)?|(?<![a-z])\.\d+"
# With a decimal comma: the spellings that have no English reading, and all of them.
_ONLY_CONTINENTAL = r"\d{1,3}(?:[.']\d{3})+,\d\d?|\d{1,3}(?:\.\d{3}){2,}|\d+,\d\d?(?!,\d)|0,\d+"
_CONTINENTAL = r"[1-9]\d{0,2}(?:[.']\d{3})+(?:,\d+)?|\d+,\d+"
_SPACED = r"\d{1,3}(?: \d{3})+(?:[.,]\d\d?)?"
_ALWAYS_SPACED = r"[1-9]\d{0,2}(?: \d{3})+(?:,\d+|\.\d\d?)?"
_BEFORE_EURO = r"[1-9]\d{0,2}\.\d{3}(?= ?(?:€|euros?\b|eur\b))"
_SCALE = (
    r"[千万億亿兆]|(?:[\s-]?(?:thousand|[mb]illion|trillion|lakhs?|lacs?|crores?)| ?(?:k|[mbt]n|mln|mio)|[mb]"
    r"|(?(before)(?:mm| ?(?:[mbl]|cr))|(?!)))(?![a-z\d])"
)
_MYRIAD = re.compile(r"([\d,]+)([万億亿兆만억])")
_MAY_BE_SPACED = re.compile(r"\d \d{3}|\.\d{3} ?[€e]")


def value_of(digits: str, has_decimal_comma: bool) -> Decimal:
    """The value of digits with marks. A point before the last one or two is a decimal point in any locale."""
    if has_decimal_comma and not re.search(r"\.\d\d?$", digits):
        digits = digits.replace(".", "").replace(",", ".")
    return Decimal(digits.replace(",", "").replace(" ", "").replace("'", ""))


def _pattern(locale: Locale, digits: str) -> re.Pattern[str]:
    money = currencies_of(locale)
    # A sign between two figures belongs to the second, unless the locale writes it last: 12,00 € 15,00 €.
    next_figure = r"\d| \d[\d.,']*[.,]\d\d(?! ?\S)" if locale.money_format.endswith("¤") else r" ?\d"
    inner = "[-+(]" if "¤-" in locale.money_format else "(?<![a-z])[-+(]"
    percent = any_of(locale.unit_names("concentr-percent"))
    percent_first = r"|%(?=\d)" if locale.language in ("ar", "fa", "tr", "eu") else ""
    no_cents = r"(?:[.,]--?(?!\d))?" if locale.tag else ""
    reach = 40 if locale.tag else 12
    return re.compile(
        # The lookahead that opens the pattern is only for speed.
        rf"(?=\d|(?:[^a-z\s]|(?<![a-z])[a-z])\D{{0,{reach}}}+\d)"
        rf"(?:(?P<before>{money.names}|{money.signs}{percent_first})\s?(?P<inner>{inner})?|(?<![a-z\d]))(?<!\d[.,])"
        rf"(?P<myriads>(?:\d[\d,]{{0,4}}[万億亿兆만억]){{1,3}}(?=\d))?(?P<digits>{digits})(?![.,]?\d){no_cents}"
        rf"(?P<scale>(?:\s(?![\u3400-\ud7a3]))?(?:{any_of(locale.scales)})|{_SCALE})?"
        rf"(?:\s?(?P<percent>%|per ?cent\b|pct\b|{percent})|(?(before)|(?:"
        rf"(?P<hundredths> ?(?:¢|(?:cents?|pence|paise)\b)|p\b(?<!\d{{3}}p)(?!\.m))"
        rf"|(?(scale)(?: de| d')?) ?(?P<name>{money.names})"
        rf"|\s?(?P<after>(?>{money.signs}))(?:(?<=[円元])|(?!{next_figure}|(?<=\n.)\s?\d)))))?"
    )


@cache
def _usual_pattern(locale: Locale) -> re.Pattern[str]:
    continental = _CONTINENTAL if locale.has_decimal_comma else _ONLY_CONTINENTAL
    spaced = f"{_ALWAYS_SPACED}|" if locale.groups_with_spaces or locale.has_decimal_comma else ""
    return _pattern(locale, rf"(?P<continental>{spaced}{continental})|{_GROUPED}|{_PLAIN}")


@cache
def _spaced_pattern(locale: Locale) -> re.Pattern[str]:
    return _pattern(locale, rf"(?P<continental>{_SPACED}|{_BEFORE_EURO})")


def _unit_of(match: re.Match[str], locale: Locale) -> Currency:
    spelling = match["before"] or match["name"] or match["after"]
    if spelling and spelling != "%":
        return currencies_of(locale).named(spelling)
    return Currency("percent" if spelling or match["percent"] else "number")


@cache
def _own_scales(locale: Locale) -> dict[str, int]:
    return {bare(word): power for word, power in locale.scales.items()}


def _powers(scale: str, kind: str, value: Decimal, locale: Locale) -> list[int]:
    """The powers of ten that the letters after a number may stand for, likeliest first. With 0 they are no scale."""
    word, decimals = bare(scale).lstrip("-"), -int(value.as_tuple().exponent)
    if power := _own_scales(locale).get(word, 0):
        # In French 5 m is more often metres than millions, and in German 6 Bio-Eier are organic eggs.
        return [0, power] if word in _SELDOM_SCALES and not is_money(kind) else [power]
    power = _SCALES.get(word, 0)
    if not power or (word in ("l", "cr") and kind != "₹"):
        return [0]
    # 5m may be metres or minutes, 12b a seat, "$25 M" a shirt, and "₹4,500.00 Cr" a credit.
    if word in ("m", "b") and not is_money(kind):
        return [power, 0]
    if (scale in (" m", " b") and decimals != 1) or (word == "cr" and decimals == 2 and value >= 100):
        return [0, power]
    return [power]


def _number_from(match: re.Match[str], locale: Locale, guess: bool) -> Iterator[Mention]:
    digits = match["digits"]
    value = value_of(digits, bool(match["continental"]))
    step = Decimal(1).scaleb(int(value.as_tuple().exponent))
    (kind, code), scale, hundredths = _unit_of(match, locale), match["scale"], match["hundredths"]
    readings = [(kind, power) for power in _powers(scale, kind, value, locale)] if scale else [(kind, 0)]
    if hundredths and not scale:
        # 24p may be a frame rate.
        readings = [(currency, -2) for currency in _HUNDREDTHS[hundredths.strip()]] + (
            readings if hundredths == "p" else []
        )
    myriads = sum(int(n.replace(",", "")) * 10 ** _SCALES[word] for n, word in _MYRIAD.findall(match["myriads"] or ""))
    for index, (kind, power) in enumerate(readings):
        span = (match.start(), match.end("digits") if (scale or hundredths) and not power else match.end())
        is_amount = kind != "number" or digits[-3:-2] == ("," if locale.has_decimal_comma else ".")
        negative, sign = sign_of(match.string, span, locale, match["inner"], is_amount=is_amount)
        is_guess = guess or (index > 0 and (is_money(kind) or power > 0))
        whole = value.scaleb(power) + myriads
        yield Mention(span, kind, whole, step.scaleb(power), None, negative, is_guess, sign, code)


def numbers_in(text: str, locale: Locale) -> Iterator[Mention]:
    amounts: set[int] = set()
    if not locale.has_decimal_comma and _MAY_BE_SPACED.search(text):
        for match in _spaced_pattern(locale).finditer(text):
            spaced = list(_number_from(match, locale, guess=True))
            yield from spaced
            # "$11 250" is one amount, and not also $11.
            amounts.update(mention.span[0] for mention in spaced if is_money(mention.kind))
    for match in _usual_pattern(locale).finditer(text):
        if match.start() not in amounts:
            yield from _number_from(match, locale, guess=False)
    for match in _NUMBER_WORD.finditer(text):
        yield Mention(match.span(), "number", Decimal(_NUMBER_WORDS.index(match[0])), guess=True)
