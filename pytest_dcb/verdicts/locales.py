"""What a locale calls months, weekdays, units and large numbers, and how it writes figures. The data is Babel's.

Each table is made on first use, and its words are folded. English spellings are read under every locale.
"""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING

from pytest_dcb.verdicts.wording import SCALES, WORDING
from pytest_dcb.verdicts.words import LETTERS, MONTHS, Words, fold, phrase

if TYPE_CHECKING:
    import babel

# A spelling that two units share, such as m, goes to the earlier one.
_UNITS = (
    "length-meter length-kilometer length-centimeter length-millimeter length-mile length-foot length-inch "
    "mass-kilogram mass-gram mass-milligram mass-tonne mass-pound volume-liter volume-milliliter volume-cubic-meter "
    "area-square-meter area-square-kilometer area-hectare speed-kilometer-per-hour temperature-celsius "
    "temperature-fahrenheit energy-kilowatt-hour energy-kilocalorie power-watt power-kilowatt electric-volt "
    "digital-megabyte digital-gigabyte digital-terabyte duration-day duration-night duration-week duration-month "
    "duration-year"
).split()
_LARGEST_SCALE = 12
"""Beyond a trillion, a word is more often something else: 京 is also the start of Kyoto."""
_TOPIC = re.compile(r"@([a-z]+)")
_LETTER = re.compile(f"[{LETTERS}]")


def bare(spelling: str) -> str:
    """A spelling as the tables list it: without dots, spaces and brackets."""
    return re.sub(r"[.\s(),]", "", spelling)


def any_of(spellings: Iterable[str]) -> str:
    """A pattern for any of them as a whole word, the longest first. An abbreviation may lack its last dot."""
    patterns = []
    for spelling in sorted(set(spellings), key=lambda spelling: (-len(spelling), spelling)):
        if word := spelling.rstrip("."):
            # The look back follows the first character, since `re` skips quickly over branches that open with one.
            start = re.escape(word[0]) + (f"(?<![{LETTERS}].)" if _LETTER.match(word) else "")
            end = f"(?![{LETTERS}])" if _LETTER.match(word[-1]) else ""
            rest = re.escape(word[1:]).replace(r"\ ", " ?")
            patterns.append(start + rest + end + (r"\.?" if word != spelling else ""))
    return "|".join(patterns) or "(?!)"


class Locale:
    """One locale's conventions. With no tag it is English of no one country, in which 01/02 may be either date."""

    def __init__(self, tag: str | None) -> None:
        self.tag = tag
        self.language = re.split("[-_]", tag or "en")[0].lower()
        self._patterns: dict[str, re.Pattern[str]] = {}

    @cached_property
    def data(self) -> "babel.Locale":
        import babel

        return babel.Locale.parse((self.tag or "en").replace("-", "_"))

    def phrase(self, text: str) -> Words:
        return phrase(text, self.language)

    def words(self, topic: str) -> list[str]:
        """The language's own words for one of the topics in `wording.py`."""
        return [fold(word).replace("_", " ") for word in WORDING.get(self.language, {}).get(topic, "").split()]

    def pattern(self, source: str) -> re.Pattern[str]:
        """Compiles a pattern in which `@topic` adds the language's words to a list of alternatives."""
        if source not in self._patterns:
            self._patterns[source] = re.compile(_TOPIC.sub(lambda topic: self._alternatives(topic[1]), source))
        return self._patterns[source]

    def _alternatives(self, topic: str) -> str:
        if topic == "month":
            return f"|{any_of(self.months)}"
        if topic == "measure":
            physical = [names for unit, names in self._unit_spellings.items() if not unit.startswith("duration")]
            return f"|{any_of(name for names in physical for name in names)}" if physical else ""
        return "".join(f"|{re.escape(word)}" for word in sorted(self.words(topic), key=len, reverse=True))

    @cached_property
    def _marks(self) -> dict[str, str]:
        return dict(self.data.number_symbols["latn"]) if self.tag else {"decimal": ".", "group": ","}

    @cached_property
    def has_decimal_comma(self) -> bool:
        return self._marks["decimal"] == ","

    @cached_property
    def groups_with_spaces(self) -> bool:
        return self._marks["group"].isspace()

    @cached_property
    def money_format(self) -> str:
        """Such as `#,##0.00 ¤`."""
        return fold(self.data.currency_formats["standard"].pattern) if self.tag else "¤#,##0.00"

    @cached_property
    def date_order(self) -> str:
        """`dmy`, `mdy` or `ymd`. It is empty with no tag."""
        short = self.data.date_formats["short"].pattern.lower() if self.tag else ""
        return "".join(dict.fromkeys(re.findall("[dmy]", re.sub("'.*?'", "", short))))

    @cached_property
    def date_words(self) -> list[str]:
        """What stands between the parts of a written date, as " de " does in Spanish."""
        pattern = self.data.date_formats["long"].pattern if self.tag else ""
        return [
            fold(words).replace("'", "")
            for words in re.findall(r"[dM]((?:'.*?'|[^dMy'])+)[My]", pattern.replace("MMMM", "MM"))
        ]

    @cached_property
    def has_dotted_times(self) -> bool:
        """As in Finnish, where 14.30 is a time."""
        return bool(self.tag) and ".mm" in self.data.time_formats["short"].pattern

    @cached_property
    def has_24_hours(self) -> bool:
        return bool(self.tag) and "H" in self.data.time_formats["short"].pattern

    def _calendar_names(self, table: str) -> dict[str, int]:
        if self.language == "en":
            return {}
        return {
            fold(name): number
            for context in ("format", "stand-alone")
            for width in ("wide", "abbreviated")
            for number, name in getattr(self.data, table)[context][width].items()
            if not name[0].isdigit()
        }

    @cached_property
    def own_months(self) -> dict[str, int]:
        return {name.rstrip("."): number for name, number in self._calendar_names("months").items()}

    @cached_property
    def months(self) -> dict[str, int]:
        """Each name's number. An English name gives way to a weekday's: in French, mar. is Tuesday."""
        english = {name: n for n, month in enumerate(MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}
        weekdays = set(map(bare, self._calendar_names("days")))
        return {name: number for name, number in english.items() if name not in weekdays} | self.own_months

    @cached_property
    def day_periods(self) -> dict[str, str]:
        """Words such as 午後 or शाम, each with `am`, `pm` or `night`."""
        halves = {"am": "am", "morning": "am", "pm": "pm", "afternoon": "pm", "evening": "pm", "night": "night"}
        periods: dict[str, str] = {}
        for width in ("abbreviated", "wide") if self.language != "en" else ():
            for period, name in self.data.day_periods["format"][width].items():
                if (half := halves.get(period.rstrip("12"))) and bare(fold(name)) not in ("am", "pm"):
                    periods.setdefault(fold(name), half)
        return periods

    @cached_property
    def scales(self) -> dict[str, int]:
        """The power of ten that each word of a compact number stands for: 6 for Mio."""
        if self.language == "en":
            return {}
        scales = {fold(word): power for word, power in SCALES.get(self.language, {}).items()}
        for formats in (self.data.compact_decimal_formats[width] for width in ("short", "long")):
            for size, form in (item for plural in formats.values() for item in plural.items()):
                if match := re.fullmatch(r"(0+) ?([^0;]+)", fold(form.pattern).replace("'", "")):
                    scales.setdefault(match[2], len(size) - len(match[1]))
        return {word: power for word, power in scales.items() if power <= _LARGEST_SCALE}

    def unit_names(self, unit: str) -> list[str]:
        """What follows a number of this CLDR unit, such as `duration-hour`, in the language."""
        return [] if self.language == "en" else _unit_names(self.data, unit)

    @cached_property
    def _unit_spellings(self) -> dict[str, list[str]]:
        if self.language == "en":
            return {}
        owners: dict[str, str] = {}
        spellings: dict[str, list[str]] = {}
        for unit in _UNITS:
            names = [*self.unit_names(unit), *_unit_names(ENGLISH.data, unit)]
            spellings[unit] = [name for name in names if owners.setdefault(bare(name), unit) == unit]
        return spellings

    @cached_property
    def units(self) -> dict[str, list[str]]:
        """For each bare spelling of a unit, all of its spellings."""
        return {bare(name): names for names in self._unit_spellings.values() for name in names}

    @cached_property
    def calendar_words(self) -> dict[str, list[str]]:
        """For each bare name of a weekday or a month, all of its names. One of a single character is in brackets."""
        groups: dict[tuple[str, int], list[str]] = {}
        for table in ("days", "months"):
            for name, number in self._calendar_names(table).items():
                groups.setdefault((table, number), []).append(name if len(name) > 1 else f"({name})")
        return {bare(name): names for names in groups.values() for name in names}


def _unit_names(data: "babel.Locale", unit: str) -> list[str]:
    # Babel has no public way to list a unit's plural forms.
    widths = data._data["unit_patterns"].get(unit, {})
    forms = [form for width in widths.values() for plural, form in width.items() if plural != "per"]
    names = (fold(form[3:]).strip() for form in forms if isinstance(form, str) and form.startswith("{0}"))
    return [name for name in dict.fromkeys(names) if re.search(r"[^\W\d]", name)]


@cache
def locale_of(tag: str | None) -> Locale:
    return Locale(tag)


ENGLISH = locale_of(None)
