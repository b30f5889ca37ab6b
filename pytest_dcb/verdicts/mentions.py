"""Parses the numbers, amounts, dates, times and durations in a text that `words.fold` has normalised."""

from pytest_dcb.verdicts.dates import dates_in
from pytest_dcb.verdicts.locales import ENGLISH, Locale
from pytest_dcb.verdicts.mention import Mention
from pytest_dcb.verdicts.numbers import numbers_in
from pytest_dcb.verdicts.times import durations_in, times_in

__all__ = ["Mention", "mentions_in"]


def mentions_in(text: str, locale: Locale = ENGLISH) -> list[Mention]:
    """Every reading of every value. The digits of a date or a time are not numbers as well."""
    moments = [*dates_in(text, locale), *times_in(text, locale)]
    taken = {offset for moment in moments if not moment.guess for offset in range(*moment.span)}
    figures = (*numbers_in(text, locale), *durations_in(text, locale))
    free = [mention for mention in figures if mention.span[0] not in taken]
    return sorted([*moments, *free], key=lambda mention: mention.span)
