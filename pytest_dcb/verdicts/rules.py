"""The entry point of the rules: sends each `check` to its rule, and holds `shows`, `lacks`, `any` and `all`."""

from bisect import bisect_left

from pytest_dcb.browser.capture import Capture
from pytest_dcb.suite.model import Brief, Check, listed
from pytest_dcb.verdicts import sums
from pytest_dcb.verdicts.binding import Binding, is_name, leading_figure
from pytest_dcb.verdicts.controls import Controls
from pytest_dcb.verdicts.craft import Craft
from pytest_dcb.verdicts.derived import derived
from pytest_dcb.verdicts.design_system import decide_colours, decide_fonts
from pytest_dcb.verdicts.locales import locale_of
from pytest_dcb.verdicts.page_text import MAX_PLACES, PageText
from pytest_dcb.verdicts.proximity import has_words_by_it, stands_by
from pytest_dcb.verdicts.values import figure_of
from pytest_dcb.verdicts.verdict import Verdict
from pytest_dcb.verdicts.words import Span


def _each(verdicts: list[Verdict]) -> Verdict:
    deciding = [verdict for verdict in verdicts if not verdict.met] or verdicts
    evidence = "; ".join(verdict.evidence for verdict in deciding)
    places = tuple(place for verdict in deciding for place in verdict.places)
    return Verdict(deciding[0].met, evidence, place=deciding[0].place, places=places)


def _one_of(verdicts: list[Verdict]) -> Verdict:
    return next(filter(None, verdicts), _each(verdicts))


def _around(spans: list[Span], label: Span) -> list[Span]:
    middle = bisect_left(spans, label)
    return spans[max(0, middle - MAX_PLACES) : middle + MAX_PLACES]


class Rules:
    """Decides checks on one captured page. docs/rules.md describes each rule.

    With the page's brief, a figure also fails when the labels of another of the brief's figures claim it.
    """

    def __init__(self, capture: Capture, brief: Brief | None = None) -> None:
        locale = locale_of(brief.locale if brief else None)
        self.craft = Craft(capture, brief.prompt if brief else "", locale)
        self._page = PageText(capture, locale)
        self._binding = Binding(self._page, brief)
        self.controls = Controls(self._page)

    def decide(self, check: Check) -> Verdict:
        if check.shows:
            return _each([self._shows(value, check) for value in listed(check.shows)])
        if check.shows_any:
            return self._shows_any(check)
        if check.lacks:
            shown = [self._shows(value, check) for value in listed(check.lacks)]
            return _each([Verdict(not verdict.met, verdict.evidence, place=verdict.place) for verdict in shown])
        if check.derived:
            return derived(self._page, self._binding, check.derived, check)
        if check.craft:
            return self.craft.decide(check.craft)
        if check.colours:
            return decide_colours(self.craft.capture, listed(check.colours))
        if check.fonts:
            return decide_fonts(self.craft.capture, listed(check.fonts))
        if check.total:
            return sums.total(self._page, listed(check.total))
        if check.control:
            return self.controls.control(listed(check.control))
        if check.field:
            return self.controls.field(listed(check.field))
        return (_one_of if check.any else _each)([self.decide(inner) for inner in check.any or check.all or []])

    def _shows_any(self, check: Check) -> Verdict:
        values = listed(check.shows_any)
        verdicts = [self._shows(values[0], check)]
        # Another spelling, such as 85 for 85%, does not rescue a figure that is misplaced.
        misplaced = [] if verdicts[0] else self._page.places(values[0])
        for value in values[1:]:
            if verdicts[-1]:
                break
            places = self._page.places(value)
            if not places or not all(any(a < end and start < b for a, b in misplaced) for start, end in places):
                verdicts.append(self._shows(value, check))
        return _one_of(verdicts)

    def _shows(self, value: str, check: Check) -> Verdict:
        page, labels = self._page, listed(check.by)
        places, label_places = page.places(value), page.places_of_labels(labels)
        if not places:
            return Verdict(
                False, f'"{value}" is not shown', place=page.place(label_places[0]) if label_places else None
            )
        shown = Verdict(True, f'"{value}" is shown in {page.quote(places[0])}', place=page.place(places[0]))
        if not labels:
            return shown
        if (verdict := self._binding.verdict(value, check)) is not None:
            return verdict
        # A list of synonyms says that the wording is the designer's. A name, or a label with no synonym, is not.
        is_free = leading_figure(value, page.locale) and len(labels) > 1 and not is_name(labels[0], page.locale)
        if is_free and any(has_words_by_it(page, place) for place in places[:MAX_PLACES]):
            return shown
        figure = figure_of(value, page.locale)
        others = [
            mention.span
            for mention in page.mentions
            if figure and mention.value != figure.value and page.is_kind(mention, figure.kind)
        ]
        for place in places[:MAX_PLACES]:
            for label in sorted(label_places, key=lambda label: abs(label[0] - place[0]))[:MAX_PLACES]:
                if stands_by(page, place, label, _around(others, label)):
                    return Verdict(True, f'"{value}" stands by {page.quote(label)}', place=page.place(place))
        evidence = f'"{value}" is shown in {page.quote(places[0])}, but not by {" or ".join(labels)}'
        return Verdict(False, evidence, place=page.place(places[0]))
