"""Joins a capture's text into one searchable string, and maps offsets in it back to boxes and positions."""

import re
from bisect import bisect_right
from functools import cached_property

from pytest_dcb.browser.capture import Capture, Rect, Text
from pytest_dcb.verdicts.locales import ENGLISH, Locale
from pytest_dcb.verdicts.mentions import Mention
from pytest_dcb.verdicts.values import Values
from pytest_dcb.verdicts.words import Span, fold

MAX_PLACES = 40
"""Bounds the work on a page that repeats a value or a label thousands of times."""
_NEARBY_CHARACTERS = 160


def _joint(before: Text, run: Text, locale: Locale) -> str:
    """The separator between two runs of text. Small digits after large ones are cents, as in $49⁹⁹, or a footnote."""
    if not run.joint and before.text[-1:].isdigit() and run.text[:1].isdigit() and run.size < 0.85 * before.size:
        return ("," if locale.has_decimal_comma else ".") if re.match(r"\d\d\b", run.text) else " "
    if run.joint == " " and before.text[-1:].isdigit() and re.match(r"[.,]\d\d\b", run.text):
        return ""
    return run.joint


class PageText(Values):
    """A page's visible text, normalised. A span is a pair of offsets into it, and a run is one captured `Text`."""

    def __init__(self, capture: Capture, locale: Locale = ENGLISH) -> None:
        self.capture = capture
        self.runs = capture.texts
        self.run_spans: list[Span] = []
        pieces, end = [], 0
        for index, run in enumerate(self.runs):
            joint = _joint(self.runs[index - 1], run, locale) if index else ""
            words = fold(run.text).replace("  ", " ")
            pieces += [joint, words]
            self.run_spans.append((end + len(joint), end := end + len(joint) + len(words)))
        self._starts = [start for start, _ in self.run_spans]
        super().__init__("".join(pieces), locale)
        self._found: dict[str, list[Span]] = {}
        self._labels: dict[str, list[Span]] = {}
        self._holders: dict[Span, list[Span]] = {}

    def places(self, value: str) -> list[Span]:
        """As `find`, but each value is searched for once."""
        if value not in self._found:
            self._found[value] = self.find(value)
        return self._found[value]

    def label_places(self, label: str) -> list[Span]:
        """As `find_label`, but each label is searched for once."""
        if label not in self._labels:
            self._labels[label] = self.find_label([label])
        return self._labels[label]

    def places_of_labels(self, labels: list[str]) -> list[Span]:
        return sorted({place for label in labels for place in self.label_places(label)})

    def run_index(self, span: Span) -> int:
        return max(0, bisect_right(self._starts, span[0]) - 1)

    def run_at(self, span: Span) -> Text:
        return self.runs[self.run_index(span)]

    def place(self, span: Span) -> Rect:
        return self.run_at(span).rect

    def line_around(self, span: Span) -> Span:
        end = self.text.find("\n", span[1])
        return self.text.rfind("\n", 0, span[0]) + 1, len(self.text) if end < 0 else end

    def quote(self, span: Span) -> str:
        """The page's own words around a span."""
        start, end = self.line_around(span)
        first = self.run_index((max(start, span[0] - 40), 0))
        last = self.run_index((min(end - 1, span[1] + 40), 0))
        words = " ".join("".join(run.joint + run.text for run in self.runs[first : last + 1]).split())
        offset = max(0, span[0] - self._starts[first] - 40) if len(words) > 100 else 0
        before = "…" if offset else ""
        after = "…" if len(words) > offset + 100 else ""
        return f'"{before}{words[offset : offset + 100]}{after}"'

    @cached_property
    def extents(self) -> list[Span]:
        """The part of the text that each box holds."""
        extents = [(len(self.text), 0)] * len(self.capture.boxes)
        for run, (start, end) in zip(self.runs, self.run_spans, strict=True):
            extents[run.box] = (min(extents[run.box][0], start), end)
        for index in range(len(extents) - 1, 0, -1):
            parent = self.capture.boxes[index].parent
            extents[parent] = (min(extents[parent][0], extents[index][0]), max(extents[parent][1], extents[index][1]))
        return extents

    def mentions_around(self, span: Span) -> list[Mention]:
        """The values that are near enough in the text to be what these words name."""
        first, last = (
            bisect_right(self.mentions, offset, key=lambda mention: mention.span[0])
            for offset in (span[0] - _NEARBY_CHARACTERS, span[1] + _NEARBY_CHARACTERS)
        )
        return self.mentions[first:last]

    def ancestors(self, box: int) -> list[int]:
        """The box and those around it, innermost first."""
        chain = []
        while box >= 0:
            chain.append(box)
            box = self.capture.boxes[box].parent
        return chain

    def group_of(self, a: Span, b: Span) -> Span:
        """The text of the smallest box that holds both."""
        start, end = min(a[0], b[0]), max(a[1], b[1])
        if a not in self._holders:
            self._holders[a] = [self.extents[box] for box in self.ancestors(self.run_at(a).box)]
        for extent in self._holders[a]:
            if extent[0] <= start and end <= extent[1]:
                return extent
        return 0, len(self.text)
