"""Rules about what can be operated."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from pytest_dcb.browser.capture import Control
from pytest_dcb.verdicts.nearness import gaps
from pytest_dcb.verdicts.reading import Reading
from pytest_dcb.verdicts.verdict import Verdict
from pytest_dcb.verdicts.words import Words, fold, phrase

_FIELDS = ("input", "select", "choice", "slider")
# More words than this on something clickable are a row's or a card's content, not the name of an action.
_NAME_WORDS = 12
_CAPTION_WORDS = 40
_SYMBOLS = str.maketrans(
    {"+": " add ", "🔍": " search ", "🔎": " search ", "⌕": " search ", "🗑": " delete ", "✎": " edit ", "✏": " edit "}
    | dict.fromkeys("×✕✖", " remove close ")
    | dict.fromkeys("♡♥❤☆★", " favourite save ")
)


def _names(name: Words, purposes: list[str]) -> bool:
    """A past participle is a status: "Approved" offers no way to approve."""
    return any(
        not name.text[start:end].endswith("ed") or fold(purpose).endswith("ed")
        for purpose in purposes
        for start, end in name.find(phrase(purpose), inflected=True)
    )


class Controls:
    def __init__(self, page: Reading) -> None:
        self._page = page
        self._all = page.capture.controls

    @cached_property
    def _own_names(self) -> list[tuple[Control, str, Words]]:
        named = []
        for control in self._all:
            printed = control.text.translate(_SYMBOLS) if len(control.text) <= 2 else control.text
            wordy = control.role == "clickable" and len(printed.split()) > _NAME_WORDS
            for name in filter(None, ["" if wordy else printed, *control.names, *control.options]):
                named.append((control, name, Words(fold(name))))
        return named

    @cached_property
    def _pickers(self) -> list[Control]:
        """Fields, and buttons that stand in a group, as chips and steppers do."""
        parents = [self._page.capture.boxes[control.box].parent for control in self._all]
        crowded = {parent for parent, following in pairwise(parents) if parent == following}
        return [
            control
            for control, parent in zip(self._all, parents, strict=True)
            if control.role in _FIELDS or (parent in crowded and control.role != "link")
        ]

    def _captions(self, purposes: list[str]) -> Iterator[tuple[Control, str]]:
        """Pickers that stand under one of these labels, though no markup ties the two."""
        page = self._page
        labels = [span for span in page.find_label(purposes) if page.words.count(page.line_around(span)) <= 16]
        for control in self._pickers:
            if control.group and _names(phrase(control.group), purposes):
                yield control, control.group
            holders = [page.extents[box] for box in page.ancestors(control.box)]
            for label in labels:
                group = next((extent for extent in holders if extent[0] <= label[0] < extent[1]), holders[-1])
                close = max(gaps(page.place(label), page.capture.boxes[control.box].rect)) <= 32
                is_own_text = control.role not in _FIELDS and self._is_on_a_control(page.run_at(label).box)
                if not is_own_text and (close or page.words.count(group) <= _CAPTION_WORDS):
                    yield control, page.quote(label).strip('"')

    def _is_on_a_control(self, box: int) -> bool:
        return not {control.box for control in self._all}.isdisjoint(self._page.ancestors(box))

    def _verdict(self, found: Iterator[tuple[Control, str]], what: str, purposes: list[str]) -> Verdict:
        for control, name in found:
            return Verdict(True, f'{control.role} "{name[:80]}"', place=self._page.capture.boxes[control.box].rect)
        names = list(dict.fromkeys(name[:30] for _, name, _ in self._own_names))
        present = f"The controls are: {', '.join(names[:15])}{', …' * (len(names) > 15)}" if names else "There are none"
        return Verdict(False, f"no {what} is named {' or '.join(purposes)}. {present}")

    def control(self, purposes: list[str]) -> Verdict:
        def found() -> Iterator[tuple[Control, str]]:
            yield from ((control, name) for control, name, words in self._own_names if _names(words, purposes))
            # A switch or a box with no words of its own is named by the words beside it.
            yield from (pair for pair in self._captions(purposes) if pair[0].role in _FIELDS or not pair[0].text)

        return self._verdict(found(), "control", purposes)

    def field(self, purposes: list[str]) -> Verdict:
        def found() -> Iterator[tuple[Control, str]]:
            for control, name, words in self._own_names:
                if control.role in _FIELDS and _names(words, purposes):
                    yield control, name
            yield from self._captions(purposes)

        return self._verdict(found(), "field", purposes)
