"""The symbols, codes and names of currencies under one locale."""

import re
from functools import cache, cached_property
from typing import NamedTuple

from pytest_dcb.verdicts.locales import ENGLISH, Locale, any_of, bare
from pytest_dcb.verdicts.wording import CURRENCY_SIGNS
from pytest_dcb.verdicts.words import LETTERS, fold


class Currency(NamedTuple):
    kind: str
    """The symbol, for the currencies that are written $, €, £, ¥ or ₹. For the others, the ISO code."""
    code: str = ""
    """The ISO code, if the spelling tells it: $ may be any dollar."""


_KINDS = {"EUR": "€", "GBP": "£", "JPY": "¥", "CNY": "¥", "INR": "₹"} | dict.fromkeys(
    ("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN"), "$"
)
# What is read under every locale, besides the codes. A spelling has a code, or only a kind.
_EVERYWHERE = {
    spelling: name
    for name, spellings in {
        "$": "$ dollar dollars",
        "USD": "us$",
        "CAD": "ca$ c$",
        "AUD": "au$ a$",
        "NZD": "nz$",
        "HKD": "hk$",
        "BRL": "r$",
        "EUR": "€ euro euros",
        "£": "£",
        "¥": "¥",
        "JPY": "円 yen",
        "CNY": "rmb yuan",
        "₹": "₹ rupee rupees",
        "KRW": "₩",
        "ILS": "₪",
        "RUB": "₽",
        "TRY": "₺",
        "UAH": "₴",
        "NGN": "₦",
        "PHP": "₱",
        "THB": "฿",
        "VND": "₫",
    }.items()
    for spelling in spellings.split()
}
# Away from a figure or a column's heading, RS is more likely someone's initials, and 元 part of a word.
_BY_A_FIGURE = r"元(?<=[\d千万億亿].)|rs(?<!\w..)(?:\.|\b|(?=\d))(?= ?\d|\)|(?<=\.)\n\d)|rs(?<=\d ..)\b"
# Codes that are also words or abbreviations, as in "top 10" and "5 kgs". They are money only in their own country.
_ALSO_WORDS = frozenset(
    "ALL AMD ANG BAM BOB BSD COP CRC CUP CVE DOP ERN GEL IRR KGS MAD MDL MOP NAD NPR PEN PHP RON RUB SCR SDG SOS SSP "
    "SVC TOP TRY TTD WST YER".split()
)


@cache
def _in_use() -> dict[str, list[str]]:
    """Each territory's legal tender."""
    from babel.core import get_global

    return {
        territory: [code for code, _, end, is_tender in history if is_tender and not end]
        for territory, history in get_global("territory_currencies").items()
    }


class Currencies:
    def __init__(self, locale: Locale) -> None:
        self._locale = locale
        self._codes = sorted({code for codes in _in_use().values() for code in codes})
        self._own = self._own_codes() if locale.tag else []
        # A locale gives its own currency a plain symbol: $ is the peso in Chile, and ¥ the yen in Japan.
        symbols = {code: fold(locale.data.currency_symbols.get(code, "")) for code in self._own}
        self._kinds = _KINDS | {code: symbol for code, symbol in symbols.items() if symbol in _KINDS.values()}
        self._signs = self._read_signs() | {symbol: code for code, symbol in symbols.items() if symbol}
        self._names = self._read_names() if locale.tag else {}
        yuan = self._own[0] if locale.language == "zh" and self._own else "CNY"
        self._meanings = {"元": yuan, "rs": "₹"} | {bare(s): name for s, name in (self._names | self._signs).items()}

    def _own_codes(self) -> list[str]:
        from babel.core import get_global, parse_locale

        data = self._locale.data
        territory = data.territory or parse_locale(get_global("likely_subtags").get(data.language, data.language))[1]
        return _in_use().get(territory or "", [])

    def _read_signs(self) -> dict[str, str]:
        signs = {code.lower(): code for code in self._codes if code not in _ALSO_WORDS or code in self._own}
        for data in (ENGLISH.data, self._locale.data) if self._locale.tag else ():
            symbols = {fold(data.currency_symbols.get(code, "")): code for code in self._codes}
            # A foreign currency's letter or two, such as R or kr, is more often something else.
            signs |= {s: code for s, code in symbols.items() if re.search(r"[^a-z ]", s)}
        extra = CURRENCY_SIGNS.get(self._locale.language, {})
        return signs | _EVERYWHERE | {fold(sign): code for sign, code in extra.items() if code in self._own}

    def _names_of(self, code: str) -> list[str]:
        data = self._locale.data
        # Babel has no public way to list a name's plural forms.
        plurals = data._data["currency_names_plural"].get(code, {})
        return [fold(name) for name in (data.currencies.get(code, ""), *plurals.values()) if name]

    def _read_names(self) -> dict[str, str]:
        names = {name: code for code in self._codes for name in self._names_of(code)}
        if self._locale.language == "en":
            return names
        # People leave the country out: Franken, रुपए, جنيه. The noun is at the end that two dollars' names share.
        canadian, australian = ([*self._names_of(code), ""][0].split(" ") for code in ("CAD", "AUD"))
        end = 0 if canadian[0] == australian[0] else -1
        meanings = {"CAD": "$", "JPY": "JPY", "INR": "₹"} | {code: code for code in self._own}
        nouns = {
            re.split("[ -]", name)[end]: meaning for code, meaning in meanings.items() for name in self._names_of(code)
        }
        return names | nouns

    @cached_property
    def signs(self) -> str:
        """A pattern for the symbols and codes."""
        codes = [sign for sign in self._signs if re.fullmatch("[a-z]{3}", sign)]
        others = any_of(self._signs.keys() - codes)
        return f"{others}|(?<![{LETTERS}])(?=[a-z]{{3}}(?![{LETTERS}]))(?:{'|'.join(codes)})|{_BY_A_FIGURE}"

    @cached_property
    def names(self) -> str:
        """A pattern for the names that the locale adds."""
        return any_of(self._names)

    @cached_property
    def anywhere(self) -> re.Pattern[str]:
        return re.compile(f"{self.names}|{self.signs}")

    def named(self, spelling: str) -> Currency:
        """The currency that one of the patterns matched."""
        meaning = self._meanings[bare(spelling)]
        return Currency(self._kinds.get(meaning, meaning), meaning if meaning.isalpha() else "")


@cache
def currencies_of(locale: Locale) -> Currencies:
    return Currencies(locale)
