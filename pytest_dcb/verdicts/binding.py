"""Decides whether a figure that a page shows has lost its place: its labels name another, or others' labels name it.

A design may word a label its own way, so a figure is never misplaced just because none of its labels is near.
"""

import re
from bisect import bisect
from decimal import Decimal
from functools import cached_property, lru_cache
from math import log2
from statistics import median
from typing import NamedTuple

from pytest_dcb.suite.model import Brief, Check, listed
from pytest_dcb.verdicts.locales import Locale
from pytest_dcb.verdicts.mentions import Mention
from pytest_dcb.verdicts.page_text import MAX_PLACES, PageText
from pytest_dcb.verdicts.proximity import is_captioned
from pytest_dcb.verdicts.ties import CAPTION, PROSE_WORDS, SAME_CARD, Ties
from pytest_dcb.verdicts.values import Values, parts_of
from pytest_dcb.verdicts.verdict import Verdict
from pytest_dcb.verdicts.words import UNSPACED, Span, fold

# The weights were tuned on the example designs, with `benchmarks.rule_accuracy failures` and `moved`.
_SYNONYM, _HINT = 0.35, 0.3
"""What a label after the first counts, and a word that only suggests a derived value."""
_SURE = 2
"""A figure that its labels hold this strongly is in its place, and no other figure counts for more against it."""
_MARGIN, _FIRMNESS, _BENEFIT = 1.15, 0.25, 0.38
"""The evidence against a figure must outweigh these shares of its labels' hold and of their firmest tie, and the
benefit of the doubt."""
_IN_PASSING, _WRONG_UNIT, _PROMINENCE = 0.3, 0.35, 0.15
_AT_HOME, _DISPLACED, _PULL = 0.3, 0.5, 1.2
"""What the other figures of the brief count. See `_doubt`."""
_CLEAR_LEAD = 0.6
_SMALL_PRINT_PX, _SMALL_PRINT_SHARE = 12, 0.8
_FILLER = frozenset("a an and at by for in of on or over per than the this to with your".split())
_SHARE_OF = r"% (?:of@of) (?:the )?\Z"
_NOUN = re.compile(r" [a-z]{3,}s\b")
_NO_WORD = re.compile(rf"[\d+#{UNSPACED}]")


def leading_figure(value: str, locale: Locale) -> Mention | None:
    """The figure that a value begins with. A code such as INV-2041 has none."""
    first = parts_of(value, locale)[0]
    return first if isinstance(first, Mention) else None


def is_name(label: str, locale: Locale) -> bool:
    """A label with a capital, such as Cardiology or 418 Juniper, is a name, which no design words differently.

    German gives every noun a capital, so there a name has two words or more, each with one.
    """
    if locale.language == "de":
        return " " in label and all(word[0].isupper() or word[0].isdigit() for word in label.split())
    return label.lstrip("0123456789 ")[:1].isupper()


def hints_of(check: Check, locale: Locale) -> list[str]:
    """Single words that suggest a derived value: those of its labels, and its `about`."""
    filler = _FILLER.union(locale.words("small"))
    # "Left to raise" does not make "raised" a hint: that names the opposite part.
    tokens = [token for label in listed(check.by) for token in locale.phrase(label.partition(" to ")[0]).tokens]
    words = [token for token in tokens if not _NO_WORD.match(token) and token not in filler]
    # "Month" and "monthly" find the same places, which count once.
    return list({locale.phrase(word).stems.text: word for word in words + listed(check.about)}.values())


@lru_cache(maxsize=256)
def _values_in(text: str, locale: Locale) -> Values:
    """A brief is read once for all of its designs."""
    return Values(fold(text), locale)


class _Subject(NamedTuple):
    """A figure that a rule asks for."""

    figure: Mention
    places: list[Span]
    labels: dict[str, float]
    """The weight of each."""


class _Claim(NamedTuple):
    """A figure's best tie to one label."""

    tie: float
    figure: Span
    label: Span


class Binding:
    """Weighs the claims of a brief's labels on one page's figures."""

    def __init__(self, page: PageText, brief: Brief | None) -> None:
        self._page, self._brief = page, brief
        self._ties: dict[str, Ties] = {}
        self._best_claims: dict[tuple[object, ...], _Claim | None] = {}
        self._claims: dict[tuple[str, str], dict[Decimal, _Claim]] = {}

    def _subject(self, value: str, check: Check) -> _Subject | None:
        if not (check.by and (figure := leading_figure(value, self._page.locale))):
            return None
        first, *synonyms = listed(check.by)
        hints = hints_of(check, self._page.locale) if check.derived else []
        labels = {first: 1.0} | dict.fromkeys(synonyms, _SYNONYM)
        labels |= {hint: _HINT for hint in hints if hint not in labels}
        return _Subject(figure, self._page.places(value)[:MAX_PLACES], labels)

    @cached_property
    def _subjects(self) -> list[_Subject]:
        return [
            subject
            for criterion in (self._brief.criteria if self._brief else [])
            for leaf in (criterion.rule.leaves if criterion.rule else [])
            for value in listed(leaf.shows or leaf.derived) or listed(leaf.shows_any)[:1]
            if (subject := self._subject(value, leaf))
        ]

    def _ties_of(self, kind: str) -> Ties:
        if kind not in self._ties:
            self._ties[kind] = Ties(self._page, kind)
        return self._ties[kind]

    def _claim(self, label: str, kind: str, places: list[Span]) -> _Claim | None:
        """The label's best claim on any of these places."""
        if not self._page.label_places(label):
            return None
        if (key := (label, kind, *places)) not in self._best_claims:
            self._best_claims[key] = self._find_claim(label, kind, places)
        return self._best_claims[key]

    def _find_claim(self, label: str, kind: str, places: list[Span]) -> _Claim | None:
        ties, named, best = self._ties_of(kind), is_name(label, self._page.locale), None
        for spot in self._spots_near(label, places):
            for place in places:
                if (tie := ties.between(place, spot, named)) > (best.tie if best else 0):
                    best = _Claim(tie, place, spot)
                    if tie == CAPTION:
                        return best
        return best

    def _spots_near(self, label: str, places: list[Span]) -> list[Span]:
        """The label's first places, and in a longer list those next to each figure."""
        spots = self._page.label_places(label)
        later = {n for place in places for n in range(bisect(spots, place) - 2, bisect(spots, place) + 2)}
        return spots[:MAX_PLACES] + [spots[n] for n in sorted(later) if MAX_PLACES <= n < len(spots)]

    def _hold(self, labels: dict[str, float], subject: _Subject) -> float:
        """How strongly these labels claim the subject."""
        claims = ((self._claim(label, subject.figure.kind, subject.places), weight) for label, weight in labels.items())
        return sum(claim.tie * weight for claim, weight in claims if claim)

    def _neighbours(self, label: str, kind: str) -> dict[Decimal, _Claim]:
        """The label's claims on the figures around it, by their values."""
        if (label, kind) not in self._claims:
            ties, claims = self._ties_of(kind), self._claims.setdefault((label, kind), {})
            for spot in self._page.label_places(label)[:MAX_PLACES]:
                weight = _IN_PASSING if self._is_in_passing(spot, kind) else 1
                for figure in ties.around(spot):
                    tie = ties.between(figure.span, spot, is_name(label, self._page.locale)) * weight
                    if tie > (claims[figure.value].tie if figure.value in claims else 0):
                        claims[figure.value] = _Claim(tie, figure.span, spot)
        return self._claims[label, kind]

    def _is_in_passing(self, label: Span, kind: str) -> bool:
        """A word in a sentence, or in "10% of the goal", is weaker evidence against a figure than a caption is."""
        page, line = self._page, self._page.line_around(label)
        is_share = kind != "percent" and page.locale.pattern(_SHARE_OF).search(page.text, line[0], label[0])
        return bool(is_share) or page.words.count(line) > PROSE_WORDS

    def _exceeds_its_whole(self, subject: _Subject) -> bool:
        return any(map(self._ties_of(subject.figure.kind).exceeds_its_whole, subject.places))

    def _is_small_print(self, span: Span) -> bool:
        return self._page.run_at(span).size <= self._small_print_px

    @cached_property
    def _small_print_px(self) -> float:
        return min(_SMALL_PRINT_PX, _SMALL_PRINT_SHARE * median(run.size for run in self._page.runs))

    def _contradiction(self, subject: _Subject) -> _Claim | None:
        """What the main text says instead, if only small print ties the subject to its first label."""
        page, kind, label = self._page, subject.figure.kind, next(iter(subject.labels))
        main = [place for place in subject.places if not self._is_small_print(place)]
        if len(main) == len(subject.places) or self._hold(subject.labels, subject._replace(places=main)) >= SAME_CARD:
            return None
        captioned = [
            claim
            for value, claim in self._neighbours(label, kind).items()
            if value != subject.figure.value and claim.tie == CAPTION and not self._is_small_print(claim.figure)
        ]
        # A label that captions several figures belongs to a list of records.
        return captioned[0] if len(captioned) == 1 and is_captioned(page, *captioned[0][1:]) else None

    def _best(self, labels: dict[str, float], subject: _Subject) -> _Claim | None:
        claims = [(self._claim(label, subject.figure.kind, subject.places), weight) for label, weight in labels.items()]
        return max(((claim.tie * weight, claim) for claim, weight in claims if claim), default=(0, None))[1]

    def _firmest_tie(self, subject: _Subject) -> float:
        claims = (self._claim(label, subject.figure.kind, subject.places) for label in subject.labels)
        return max((claim.tie for claim in claims if claim), default=0)

    def _unmet(self, value: str, subject: _Subject, other: _Claim | None) -> Verdict:
        page = self._page
        evidence = f'"{value}" is shown in {page.quote(subject.places[0])}, but not by {next(iter(subject.labels))}'
        if other:
            evidence += f": {page.quote(other.label)} has {page.text[slice(*other.figure)]}"
        return Verdict(False, evidence, place=page.place(other.figure if other else subject.places[0]))

    def verdict(self, value: str, check: Check) -> Verdict | None:
        """Unmet if the figure is misplaced, met if one of its labels claims it, and None if the page does not tell."""
        if not ((subject := self._subject(value, check)) and subject.places):
            return None
        if other := self._contradiction(subject):
            return self._unmet(value, subject, other)
        own = self._hold(subject.labels, subject)
        if own < _SURE:
            doubt, other = self._doubt(subject, own)
            if doubt > _MARGIN * own + _FIRMNESS * self._firmest_tie(subject) + _BENEFIT:
                return self._unmet(value, subject, other)
        if claim := self._best(subject.labels, subject):
            evidence = f'"{value}" stands by {self._page.quote(claim.label)}'
            return Verdict(True, evidence, place=self._page.place(claim.figure))
        return None

    def stand_ins(self, check: Check, figures: list[Mention]) -> list[tuple[float, Mention, Span]]:
        """Those of the figures that a derived value's labels claim, with hold and label, the most firmly held first.

        A figure that the brief gives is no attempt at the value, nor is one with the wrong kind of unit, or one
        that only lines up with the labels.
        """
        if not (check.derived and (subject := self._subject(check.derived, check))):
            return []
        given = {mention.value for mention in self._said.mentions}
        held = []
        for figure in figures:
            if figure.value not in given and not self._has_wrong_unit(subject, figure.span):
                stand_in = subject._replace(places=[figure.span])
                if (claim := self._best(subject.labels, stand_in)) and self._firmest_tie(stand_in) >= SAME_CARD:
                    held.append((self._hold(subject.labels, stand_in), figure, claim.label))
        return sorted(held, key=lambda entry: -entry[0])

    def _others(self, subject: _Subject) -> tuple[dict[Decimal, float], dict[Decimal, _Claim]]:
        """How strongly the subject's labels claim each other figure, and the firmest claim on it."""
        holds: dict[Decimal, float] = {}
        claims: dict[Decimal, _Claim] = {}
        ties = self._ties_of(subject.figure.kind)
        # A range by a label gives limits, so it does not take the place of a single reading.
        is_reading = subject.figure.kind == "number" and not any(map(ties.is_in_range, subject.places))
        for label, weight in subject.labels.items():
            for value, claim in self._neighbours(label, subject.figure.kind).items():
                if value == subject.figure.value or (is_reading and ties.is_in_range(claim.figure)):
                    continue
                if not self._has_wrong_unit(subject, claim.figure):
                    holds[value] = holds.get(value, 0) + weight * claim.tie
                    claims[value] = max(claim, claims.get(value, claim))
        return holds, claims

    def _has_wrong_unit(self, subject: _Subject, place: Span) -> bool:
        """Whether the page has a measurement where the brief has a count, as in "47 min", or the reverse."""
        page = self._page
        if subject.figure.kind != "number" or not (page.is_measured(place) or _NOUN.match(page.text, place[1])):
            return False
        stated = [mention.span for mention in self._said.mentions if mention.value == subject.figure.value]
        return bool(stated) and any(map(self._said.is_measured, stated)) != page.is_measured(place)

    @cached_property
    def _said(self) -> Values:
        texts = [self._brief.prompt, *(criterion.text for criterion in self._brief.criteria)] if self._brief else []
        return _values_in("\n".join(texts), self._page.locale)

    def _prominence(self, subject: _Subject, other: Span) -> float:
        """From -1 if the other figure is in print half as large as the subject's, to 1 if it is twice as large."""
        sizes = [self._page.run_at(place).size for place in subject.places]
        return log2(min(max(self._page.run_at(other).size / max(1, *sizes), 0.5), 2))

    def _doubt(self, subject: _Subject, own: float) -> tuple[float, _Claim | None]:
        """The weight of the evidence that the subject is misplaced, and the figure that stands in its place."""
        kind, (holds, claims) = subject.figure.kind, self._others(subject)
        rivals = [r for r in self._subjects if r.figure.kind == kind and r.figure.value != subject.figure.value]
        at_home: dict[Decimal, float] = {}
        for rival in rivals:
            if (value := rival.figure.value) in holds:
                at_home[value] = max(self._hold(rival.labels, rival), at_home.get(value, 0))
        # A figure that its own labels account for is less likely to stand in for this one.
        unexplained = [hold - _AT_HOME * min(hold, at_home.get(value, 0)) for value, hold in holds.items()]
        doubt = min(max(unexplained, default=0), _SURE)
        if self._exceeds_its_whole(subject):
            doubt += CAPTION
        # Other rules' labels cannot take a figure that its own label captions clearly better than any other.
        if own >= CAPTION and doubt < _CLEAR_LEAD * own:
            return 0, None
        if all(self._has_wrong_unit(subject, place) for place in subject.places):
            doubt += _WRONG_UNIT
        taken_by = claims[max(holds, key=holds.__getitem__)] if holds else None
        if taken_by:
            doubt *= 1 + _PROMINENCE * self._prominence(subject, taken_by.figure)
        # Another of the brief's figures fits these labels better than its own.
        doubt += _DISPLACED * max([0, *(holds[value] - hold for value, hold in at_home.items())])
        # Another figure's labels fit the subject better than they fit that figure.
        pulls = [(self._hold(rival.labels, subject), rival) for rival in rivals if rival.places]
        doubt += _PULL * max([0, *(pull - self._hold(rival.labels, rival) for pull, rival in pulls if pull)])
        return doubt, taken_by
