"""Searches a text for a criterion's value, in any spelling of the numbers, dates and words in it."""

import re
from bisect import bisect_left
from functools import cached_property, lru_cache

from pytest_dcb.verdicts.mentions import CURRENCIES, Mention, mentions_in
from pytest_dcb.verdicts.words import Span, Words, fold, phrase

_UNIT_SIGNS = {**CURRENCIES, "percent": "%"}
_JOINS_PARTS = re.compile(r"[\W_]{0,4}(?:(?:at|on|of|per|a)\b[\W_]{0,2})?")


@lru_cache(maxsize=4096)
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
        is_minus = mention.negative and not text[:start].strip("- ")
        parts += [Words(text[position:start]), mention._replace(negative=is_minus)]
        position = end
    parts.append(Words(text[position:]))
    return tuple(part for part in parts if isinstance(part, Mention) or part.tokens) or (Words(text),)


def _is_spaced_number(mention: Mention, text: str) -> bool:
    return mention.kind not in ("date", "time", "duration") and mention.span == (0, len(text)) and text[-1].isdigit()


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

    def _figures(self, wanted: Mention) -> list[Span]:
        return [
            mention.span
            for mention in self._by_value.get(wanted.value, [])
            if (self.is_kind(mention, wanted.kind) or (wanted.kind == "number" and mention.kind in _UNIT_SIGNS))
            and (mention.negative or not wanted.negative)
            and (None in (mention.year, wanted.year) or mention.year == wanted.year)
        ]

    def _places(self, part: Mention | Words) -> list[Span]:
        return self._figures(part) if isinstance(part, Mention) else self.words.find(part)

    def _in_sequence(self, parts: tuple[Mention | Words, ...]) -> list[Span]:
        spans = self._places(parts[0])
        for part in parts[1:]:
            following = self._places(part) if spans else []
            spans = [
                (start, next_end)
                for start, end in spans
                for next_start, next_end in following[
                    bisect_left(following, (end,)) : bisect_left(following, (end + 10,))
                ]
                if _JOINS_PARTS.fullmatch(self.text, end, next_start)
            ]
        return spans

    def find(self, value: str) -> list[Span]:
        """Where the value stands, whole."""
        parts = parts_of(value)
        found = self._in_sequence(parts)
        figures = [part for part in parts if isinstance(part, Mention)]
        if len(parts) > 1 and all(figure.kind == "number" and not figure.negative for figure in figures):
            # A code such as INV-2041 may be written INV2041.
            found += self.words.find(phrase(value))
        return sorted(set(found))

    def find_label(self, labels: list[str]) -> list[Span]:
        """Where any of the labels occurs, in any inflection."""
        return sorted({span for label in labels for span in self.words.find(phrase(label), inflected=True)})
