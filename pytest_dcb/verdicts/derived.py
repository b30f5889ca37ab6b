"""The rule for a value that follows from the brief: it need not be shown, but must be right if it is."""

from decimal import Decimal

from pytest_dcb.suite.model import Check, listed
from pytest_dcb.verdicts.mentions import Mention
from pytest_dcb.verdicts.nearness import is_captioned
from pytest_dcb.verdicts.reading import MAX_PLACES, Reading
from pytest_dcb.verdicts.values import figure_of
from pytest_dcb.verdicts.verdict import Verdict
from pytest_dcb.verdicts.words import Span, phrase

_NEAR_MISS = Decimal("1.25")
_CAPTION_WORDS = 20
_FILLER = frozenset("a an and at by for in of on or over per than the this to with".split())


def _rounds(figure: Mention, wanted: Mention) -> bool:
    return figure.step > wanted.step and abs(figure.value - wanted.value) <= figure.step / 2 <= wanted.value / 20


def _is_beside(page: Reading, value: Span, word: Span) -> bool:
    return (
        page.line_around(value) == page.line_around(word)
        or page.words.count(page.group_of(value, word)) <= _CAPTION_WORDS
    )


def derived(page: Reading, value: str, check: Check) -> Verdict:
    labels = listed(check.by)
    shown, wanted = page.find(value), figure_of(value)
    known = {figure.value for figure in map(figure_of, listed(check.besides)) if figure}

    def figures_around(words: list[str]) -> list[tuple[Span, Mention]]:
        return [
            (label, figure)
            for label in page.find_label(words)[: 5 * MAX_PLACES]
            for figure in page.mentions_around(label)
            if wanted and figure.kind == wanted.kind and not figure.guess and figure.value not in known
        ]

    stated = [(label, figure) for label, figure in figures_around(labels) if is_captioned(page, figure.span, label)]
    # Designers word a label freely, so one of its words is enough for a figure that is nearly the right one.
    words = [word for label in labels for word in phrase(label).tokens if word.isalpha() and word not in _FILLER]
    close = [
        (word, figure)
        for word, figure in figures_around(words + listed(check.about))
        if wanted
        and wanted.value / _NEAR_MISS <= figure.value <= wanted.value * _NEAR_MISS
        and _is_beside(page, figure.span, word)
    ]
    right = [
        figure for _, figure in stated + close if wanted and (figure.value == wanted.value or _rounds(figure, wanted))
    ]
    # The right value in some unrelated place does not excuse the one figure that carries the label.
    contradicted = (
        not right
        and len({figure.value for _, figure in stated}) == 1
        and any(stated[0][1] == pair[1] for pair in close)
    )
    if shown and not contradicted:
        place = next((figure.span for figure in right if figure.span in shown), shown[0])
        return Verdict(True, f"{value} is shown in {page.quote(place)}", place=page.place(place))
    if right:
        return Verdict(True, f"{value} is rounded in {page.quote(right[0].span)}", place=page.place(right[0].span))
    for label, figure in stated + close:
        evidence = f"{page.quote(label)} has {page.text[slice(*figure.span)]}, not {value}"
        return Verdict(False, evidence, place=page.place(figure.span))
    return Verdict(True, f"no value stands by {' or '.join(labels)}")
