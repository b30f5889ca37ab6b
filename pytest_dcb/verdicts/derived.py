"""The `derived` rule: a value that follows from the brief need not be shown, but must be right if it is."""

import re
from decimal import Decimal
from itertools import permutations

from pytest_dcb.suite.model import Check, listed
from pytest_dcb.verdicts.binding import Binding, hints_of
from pytest_dcb.verdicts.mentions import Mention
from pytest_dcb.verdicts.page_text import MAX_PLACES, PageText
from pytest_dcb.verdicts.proximity import clause_around, is_captioned
from pytest_dcb.verdicts.ties import CAPTION
from pytest_dcb.verdicts.values import figure_of
from pytest_dcb.verdicts.verdict import Verdict
from pytest_dcb.verdicts.words import LETTERS, UNSPACED, Span, fold, stem

# A wrong figure within this factor counts as an attempt at the value: beside a whole label, or one word of it.
_MISS, _NEAR_MISS = Decimal(4) / 3, Decimal("1.25")
# The more firmly the labels hold a figure, the further out it may be: the least hold, and the factor.
_HELD_MISSES = ((0.45, Decimal("1.7")), (0.3, _MISS), (0.19, _NEAR_MISS))
_SAME_SIZE, _RECORDS = Decimal(2), 3
_CAPTION_WORDS = 20
# Below this, some two numbers nearby add up to a figure by chance.
_COINCIDENCE = 100
# Under a label of the first kind a minus sign reverses the meaning, and one of the second stands for a minus sign.
_GAIN = "profit gain growth increase rise surplus income earnings margin".split()
_LOSS = "loss lost deficit down decrease fall fell drop decline reduction short shortfall".split()
_OWN_NOUN = re.compile(rf"(?: (of the\b|[{LETTERS}]{{3,}})|([{UNSPACED}]))(?:(?<=ed) ([{LETTERS}]+))?")


def _rounds(figure: Mention, wanted: Mention) -> bool:
    """Whether the figure is the wanted value, rounded by no more than 5%."""
    return figure.step > wanted.step and abs(figure.value - wanted.value) <= figure.step / 2 <= wanted.value / 20


def _is_beside(page: PageText, value: Span, word: Span) -> bool:
    """In one line or one small box, or alone on the line after the word's."""
    line, words_line = page.line_around(value), page.line_around(word)
    follows = line[0] == words_line[1] + 1 and page.words.count(line) <= page.words.count(value) + 1
    return line == words_line or follows or page.words.count(page.group_of(value, word)) <= _CAPTION_WORDS


def _is_worked_out(page: PageText, figure: Mention) -> bool:
    """Whether two figures nearby give this one, as in 6 nights at €245. It is then some other value."""
    near = [
        other
        for other in page.mentions_around(figure.span)
        if other.value > 1 and other.value != figure.value and other.kind in ("number", figure.kind)
    ]
    for a, b in permutations(near, 2):
        results = [a.value * b.value] if (a.kind, b.kind) == (figure.kind, "number") else []
        if a.kind == b.kind == figure.kind and figure.value >= _COINCIDENCE * figure.step:
            results += [a.value + b.value, a.value - b.value]
        if figure.kind == "percent" and a.kind == b.kind == "number" and 0 < b.span[0] - a.span[1] <= len(" out of "):
            results.append(100 * a.value / b.value)
        if any(abs(result - figure.value) <= figure.step / 2 for result in results):
            return True
    return False


def _counts_something_else(page: PageText, figure: Mention, words: list[str]) -> bool:
    """A number with a noun of its own, as in "14 minutes", or a part, as in "5 of the remaining lessons"."""
    after, language = _OWN_NOUN.match(page.text, figure.span[1]), page.locale.language
    if figure.kind != "number" or after is None:
        return False
    # In "268 reported items", the noun is the second word.
    nouns = [after[1] or after[2], *filter(None, [after[3]])]
    return {stem(noun, language) for noun in nouns}.isdisjoint(stem(word, language) for word in words)


def _is_of_kind(page: PageText, figure: Mention, kind: str) -> bool:
    """A bare number passes for an amount only with its cents, as in a price field."""
    return figure.kind == kind or (figure.step * 100 == 1 and page.is_kind(figure, kind))


def _is_within(factor: Decimal, figure: Mention, wanted: Mention) -> bool:
    return wanted.value / factor <= figure.value <= wanted.value * factor


def _near_misses(
    page: PageText, binding: Binding, check: Check, wanted: Mention, figures: list[Mention]
) -> list[tuple[Span, Mention]]:
    """Those of the figures that have about the right size and that the labels claim, each with its label."""
    held = binding.stand_ins(check, [figure for figure in figures if _is_within(_SAME_SIZE, figure, wanted)])
    return [
        (label, figure)
        for hold, figure, label in held
        if any(hold >= least and _is_within(factor, figure, wanted) for least, factor in _HELD_MISSES)
        # Labels that hold several figures as firmly belong to a list of records.
        if len({other.value for other_hold, other, _ in held if other_hold >= hold}) < _RECORDS
        if hold >= CAPTION or not _is_worked_out(page, figure)
    ]


def _has_opposite_sign(page: PageText, label: Span, figure: Mention, wanted: Mention) -> bool:
    """As for any value, but a word such as "loss" stands for a minus, and a gain may not stand as a deduction."""
    if not wanted.value or figure.negative == wanted.negative:
        return False
    if not (figure.value == wanted.value or _rounds(figure, wanted)):
        return False
    said = f"{page.text[slice(*clause_around(page, label))]} {page.text[slice(*clause_around(page, figure.span))]}"
    words, locale = page.locale.phrase(said), page.locale

    def says(names: list[str]) -> bool:
        return any(words.find(locale.phrase(name), inflected=True) for name in names)

    if wanted.negative:
        is_marked = re.search(r"[(▼↓▾] ?\Z", page.text[max(0, figure.span[0] - 2) : figure.span[0]])
        return not is_marked and not says(_LOSS + locale.words("loss"))
    return not page.has_sign(figure, wanted) or says(_GAIN + locale.words("gain"))


def derived(page: PageText, binding: Binding, value: str, check: Check) -> Verdict:
    """Unmet only if the value is misplaced, or the page shows a wrong figure that is clearly meant as it."""
    if (placed := binding.verdict(value, check)) is not None and not placed.met:
        return placed
    labels, hints = listed(check.by), hints_of(check, page.locale)
    shown, wanted = page.places(value), figure_of(value, page.locale)
    known = {figure.value for other in listed(check.besides) if (figure := figure_of(other, page.locale))}

    def figures_around(words: list[str]) -> list[tuple[Span, Mention]]:
        return [
            (label, figure)
            for label in page.places_of_labels(words)[: 5 * MAX_PLACES]
            for figure in page.mentions_around(label)
            if wanted and _is_of_kind(page, figure, wanted.kind) and not figure.guess and figure.value not in known
        ]

    stated = [(label, figure) for label, figure in figures_around(labels) if is_captioned(page, figure.span, label)]
    # Designers word a label freely, so one of its words is enough for a figure that is nearly the right one.
    close = [
        (word, figure)
        for names, factor in ((labels, _MISS), (hints, _NEAR_MISS))
        for word, figure in figures_around(names)
        if wanted and _is_within(factor, figure, wanted) and _is_beside(page, figure.span, word)
    ]
    named = [pair for pair in close if pair in stated or page.text[slice(*pair[0])] in map(fold, labels)]
    flipped = [(label, figure) for label, figure in named if wanted and _has_opposite_sign(page, label, figure, wanted)]
    if flipped:
        label, figure = flipped[0]
        return Verdict(False, f"{page.quote(label)} has the opposite sign to {value}", place=page.place(figure.span))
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
    # A label that captions several figures belongs to a list of records, most of which are not the one asked about.
    suspects = [*stated] if len({figure.value for _, figure in stated}) == 1 else []
    own_words = page.locale.phrase(" ".join([value, *labels, *listed(check.about)])).tokens
    suspects = [pair for pair in suspects if not _counts_something_else(page, pair[1], own_words)]
    if wanted and not (shown or suspects):
        near = {figure for _, figure in figures_around(labels + hints)}
        near = {figure for figure in near if not _counts_something_else(page, figure, own_words)}
        suspects = _near_misses(page, binding, check, wanted, sorted(near, key=lambda figure: figure.span))
    if suspects:
        label, figure = suspects[0]
        evidence = f"{page.quote(label)} has {page.text[slice(*figure.span)]}, not {value}"
        return Verdict(False, evidence, place=page.place(figure.span))
    return Verdict(True, f"no value stands by {' or '.join(labels)}")
