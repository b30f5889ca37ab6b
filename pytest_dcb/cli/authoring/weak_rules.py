"""Finds where a criterion's rule asks for less than its text says."""

from collections.abc import Iterator

from pytest_dcb.suite.model import Check, listed
from pytest_dcb.verdicts.locales import Locale
from pytest_dcb.verdicts.mentions import Mention
from pytest_dcb.verdicts.values import Values, parts_of
from pytest_dcb.verdicts.words import fold


def _is_bare_figure(value: str, locale: Locale) -> bool:
    """A figure with words of its own, such as 640 kg or INV-2041, is not mistaken for another."""
    parts = parts_of(value, locale)
    return len(parts) == 1 and isinstance(parts[0], Mention)


def unlabelled_figures(rule: Check, locale: Locale) -> Iterator[str]:
    """Figures that would meet the rule wherever on the page they stood."""
    for leaf in rule.leaves:
        if not leaf.by:
            values = listed(leaf.shows) or listed(leaf.shows_any)[:1]
            yield from (value for value in values if _is_bare_figure(value, locale))


def omitted_figures(rule: Check, figures: list[str], locale: Locale, of_text: Locale) -> Iterator[str]:
    """Those of the text's figures that a rule about values has nowhere."""
    if not any(leaf.shows or leaf.shows_any or leaf.derived for leaf in rule.leaves):
        return
    fields = [(leaf.shows, leaf.shows_any, leaf.derived, leaf.by, leaf.besides) for leaf in rule.leaves]
    said = Values(fold(" ;\n".join(value for leaf in fields for field in leaf for value in listed(field))), locale)
    values = {mention.value for mention in said.mentions}
    for figure in figures:
        is_spelled = of_text is locale and said.find(figure)
        if not is_spelled and values.isdisjoint(mention.value for mention in Values(figure, of_text).mentions):
            yield figure
