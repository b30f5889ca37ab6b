"""The `control` and `field` rules: whether the page has a button, link or input with a given purpose."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from pytest_dcb.browser.capture import FIELD_ROLES, Control
from pytest_dcb.verdicts.locales import Locale
from pytest_dcb.verdicts.page_text import MAX_PLACES, PageText
from pytest_dcb.verdicts.proximity import gaps, on_one_line
from pytest_dcb.verdicts.verdict import Verdict
from pytest_dcb.verdicts.wording import PARTICIPLES, PLURALS
from pytest_dcb.verdicts.words import Span, Words, fold, length_of

_ENTRIES = ("input", "select", "slider")
# More words than this on something clickable are a row's or a card's content, not the name of an action.
_NAME_WORDS = 12
_TITLE_WORDS = 5
_SHORT_LABEL_WORDS = 3
_LIST_ROWS = 5
_CLOSE_PX = 32
_CHIP_SET_WORDS = 20
_CAPTION_WORDS = 40
_SECTION_WORDS = 120
_NOT_OFFERED = r"\b(?:no|if|without|awaiting|needs?@denial) \Z"
# Japanese puts it after the word: 承認済み is "approved", and 返信なし "no reply".
_STATUS_FOLLOWS = re.compile("済|なし|不可|待ち|完了")
# Nor has it plurals: 予約履歴 and 予約一覧 are "Bookings".
_SECTION_ENDING = re.compile("(?:履歴|一覧)$")
# What each symbol says in English, and its topic in `wording.py`.
_SYMBOLS = (
    {"+": ("add", "add"), "＋": ("add", "add"), "🗑": ("delete", "delete")}
    | dict.fromkeys("🔍🔎⌕", ("search", "search"))
    | dict.fromkeys("✎✏", ("edit", "edit"))
    | dict.fromkeys("×✕✖", ("remove close", "close"))
    | dict.fromkeys("♡♥❤☆★", ("favourite save", ""))
)
# Fields that name many things while doing one: how each is known, and the purposes that it does serve.
_SINGLE_PURPOSE = [
    (FIELD_ROLES, r"^\W*(search|find@search)\b", "search find lookup keyword query filter"),
    (("select",), r"^(filter|sort|all)\b|\bstatus\b", "filter sort order rank status state type category"),
    (("choice",), r"^select \w", "select choose pick"),
    (("choice",), r"^i (confirm|have|understand)\b", "agree accept acknowledge declare consent certify"),
]


def _in_words(symbols: str, locale: Locale) -> str:
    words = {symbol: " ".join(["", said, *locale.words(topic), ""]) for symbol, (said, topic) in _SYMBOLS.items()}
    return symbols.translate(str.maketrans(words))


def _is_for_something_else(control: Control, purposes: list[str], locale: Locale) -> bool:
    """A search box that hints at "notes" adds no note, and a status filter with "Released" releases nothing."""
    asked = locale.phrase(" ".join(purposes))
    # In another language, only a search box is known by its words.
    if locale.language == "en":
        kinds = _SINGLE_PURPOSE
    elif any(asked.find(locale.phrase(word), inflected=True) for word in locale.words("search")):
        kinds = []
    else:
        kinds = _SINGLE_PURPOSE[:1]
    return any(
        control.role in roles
        and any(locale.pattern(sign).search(fold(name)) for name in (control.text, *control.names))
        and set(served.split()).isdisjoint(asked.tokens)
        for roles, sign, served in kinds
    )


def _option_name(control: Control) -> str:
    """The words of a button or a checkbox. A box to type in, a menu, a slider and a bare switch have none."""
    name = control.text or next(iter(control.names), "")
    return name if control.role not in _ENTRIES and any(map(str.isalnum, name)) else ""


def _action_in(text: str) -> list[str]:
    """A whole row or card can be one control. It names its action first or last, if at all."""
    words = text.split()
    if length_of(text) <= _NAME_WORDS:
        return [text]
    # A script without spaces has too few of them to cut at.
    return [" ".join(words[:5]), " ".join(words[-3:])] if len(words) > _NAME_WORDS else [text[:14], text[-10:]]


def _is_navigation_link(control: Control, name: Words, purposes: list[str], locale: Locale) -> bool:
    """A link to "Reports" or "Approvals" leads to another screen, and offers no way to report or approve."""
    if control.role == "link" and (section := _SECTION_ENDING.search(name.text)):
        return not any(section[0] in purpose for purpose in purposes)
    plural = PLURALS.get(locale.language, r"[^s]s[\W\d]*$")
    is_plural = control.role == "link" and len(name.tokens) <= 2 and re.search(plural, name.text)
    is_one_word = sum(token.isalpha() for token in name.tokens) == 1
    return bool(is_plural and is_one_word) and not any(name.find(locale.phrase(purpose)) for purpose in purposes)


def _is_status(name: str, purposes: list[str], locale: Locale) -> bool:
    """Only its accent tells "Annulé" from a command, so this reads the name as it is printed."""
    participle = PARTICIPLES.get(locale.language)
    if not (participle and re.fullmatch(participle, name)):
        return False
    return not any(locale.phrase(name).find(locale.phrase(purpose)) for purpose in purposes)


def _may_contain(name: Words, purpose: Words) -> bool:
    """A quick test that rules out most pairs before the search."""
    return name.language != "en" or purpose.stems.text in name.stems.text or purpose.exact.text in name.exact.text


def _names_a_purpose(name: Words, purposes: list[str], locale: Locale) -> bool:
    """Whether the name says one of the purposes. A past participle is a status, so "Approved" is not "approve".

    Nor do "No reply yet" and "Reason, if rejecting" offer to reply or reject.
    """
    return any(
        name.text[start:end].endswith("ed") == fold(purpose).endswith("ed")
        and not locale.pattern(_NOT_OFFERED).search(name.text, 0, start)
        and not _STATUS_FOLLOWS.match(name.text, end)
        for purpose in purposes
        if _may_contain(name, locale.phrase(purpose))
        for start, end in name.find(locale.phrase(purpose), inflected=True)
    )


class Controls:
    """Finds one page's controls by their own names, or by the labels next to them."""

    def __init__(self, page: PageText) -> None:
        self._page, self._locale = page, page.locale
        self._all = page.capture.controls

    def _column_of(self, control: Control) -> tuple[str, int, int]:
        left, _, width, _ = self._page.capture.boxes[control.box].rect
        return control.role, round(left), round(width)

    @cached_property
    def _columns(self) -> Counter[tuple[str, int, int]]:
        return Counter(map(self._column_of, self._all))

    def _is_in_a_list(self, control: Control) -> bool:
        return self._columns[self._column_of(control)] >= _LIST_ROWS

    def _is_a_stepper(self, control: Control) -> bool:
        """A plus that has a name and a minus beside it changes a quantity, and adds nothing."""
        parent = self._page.capture.boxes[control.box].parent
        return control.text in ("+", "＋") and bool(control.names) and parent in self._holders_of_a_minus

    @cached_property
    def _holders_of_a_minus(self) -> set[int]:
        return {self._page.capture.boxes[control.box].parent for control in self._all if fold(control.text) == "-"}

    def _title(self, control: Control) -> str:
        """Its first line with a word in it."""
        lines = self._page.text[slice(*self._page.extents[control.box])].split("\n")
        return next((line for line in lines if any(map(str.isalpha, line))), "")

    def _is_a_record(self, control: Control) -> bool:
        """Whether it is one of a list's rows that open on a click. Its cells are content, not the names of actions."""
        return control.role == "clickable" and length_of(control.text) > _TITLE_WORDS and self._is_in_a_list(control)

    @cached_property
    def _own_names(self) -> list[tuple[Control, str, Words]]:
        named = []
        for control in self._all:
            is_symbol = len(control.text) <= 2 and not self._is_a_stepper(control)
            printed = _in_words(control.text, self._locale) if is_symbol else control.text
            own = [printed] if control.role in FIELD_ROLES else _action_in(printed)
            if control.role == "input" and control.names and length_of(printed) > _NAME_WORDS:
                own = []  # A message that is typed in a box does not say what the box is for.
            if printed != control.text:
                own.append(control.text)
            if control.role == "input" and re.match(r"\d{4}-\d\d-\d\d", printed):
                own.append("date")
            for name in filter(None, [*own, *control.names, *control.options]):
                named.append((control, name, self._locale.phrase(name)))
        return named

    @cached_property
    def _pickers(self) -> list[Control]:
        """Fields, and buttons that stand in a group, as chips and steppers do."""
        parents = [self._page.capture.boxes[control.box].parent for control in self._all]
        crowded = {parent for parent, following in pairwise(parents) if parent == following}
        return [
            control
            for control, parent in zip(self._all, parents, strict=True)
            if control.role in FIELD_ROLES
            or (parent in crowded and control.role != "link" and not self._is_a_record(control))
        ]

    def _captions(self, purposes: list[str]) -> Iterator[tuple[Control, str]]:
        """Pickers that stand under one of these labels, though no markup ties the two."""
        page = self._page
        labels = [
            span
            for span in page.places_of_labels(purposes)
            if page.words.count(page.line_around(span)) <= 16
            and self.is_named(page.text[slice(*span)], purposes)
            and not self._locale.pattern(_NOT_OFFERED).search(page.text, page.line_around(span)[0], span[0])
        ]
        # Words printed on one control are not the label of another.
        labels = [label for label in labels if not self._is_on_a_control(page.run_at(label).box)][:MAX_PLACES]
        pickers = [control for control in self._pickers if not _is_for_something_else(control, purposes, self._locale)]
        for control in pickers:
            if control.group and self.is_named(control.group, purposes):
                yield control, control.group
        for label in labels:
            under = [control for control in pickers if self._is_label_of(control, label)]
            under = [control for control in under if not self._is_labelled_otherwise(control, label)]
            # An option with words of its own answers a label only as one of several.
            options = {_option_name(control) for control in under} - {""}
            for control in under:
                heads_a_column = control.role == "choice" and self._is_in_a_list(control)
                if len(options) > 1 or heads_a_column or not _option_name(control):
                    yield control, page.quote(label).strip('"')

    def _is_labelled_otherwise(self, control: Control, label: Span) -> bool:
        """Whether the page prints another name for the control or its group, so that this label is not its own.

        A short label, such as "From", still leans on the heading of its container.
        """
        page, line = self._page, self._page.line_around(label)

        def is_printed(name: str) -> bool:
            places = [place for place in page.label_places(name) if page.run_at(place).box != control.box]
            return bool(places) and not any(line[0] <= start < line[1] for start, _ in places)

        is_near = max(gaps(page.place(label), page.capture.boxes[control.box].rect)) <= _CLOSE_PX
        if control.group and (is_printed(control.group) or not is_near or page.words.count(line) > _TITLE_WORDS):
            return True
        names = [name.removesuffix(control.text) for name in control.names] if control.role in _ENTRIES else []
        heads = line[0] == next((a for a, b in self._holders(control) if a <= label[0] < b), -1)
        return any(is_printed(name) for name in names if name and (not heads or length_of(name) > _SHORT_LABEL_WORDS))

    def _holders(self, control: Control) -> list[Span]:
        return [self._page.extents[box] for box in self._page.ancestors(control.box)]

    def _is_label_of(self, control: Control, label: Span) -> bool:
        page = self._page
        place, rect, line = page.place(label), page.capture.boxes[control.box].rect, page.line_around(label)
        close = max(gaps(place, rect)) <= _CLOSE_PX
        if close and on_one_line(place, rect) and not _option_name(control):
            return True
        holders = self._holders(control)
        group = next((extent for extent in holders if extent[0] <= label[0] < extent[1]), holders[-1])
        is_title = page.words.count(line) <= _TITLE_WORDS or page.text[line[1] - 1] == "?"
        heads = is_title and line[0] == group[0]
        reach = _SECTION_WORDS if heads and control.role in ("select", "choice", "slider") else _CAPTION_WORDS
        if not close and page.words.count(group) > reach:
            return False
        is_unnamed = control.role in FIELD_ROLES and not (control.names or control.group)
        # The buttons on a card with much else in it are its actions, not options of its title.
        is_headed = heads and (control.role in FIELD_ROLES or page.words.count(group) <= _CHIP_SET_WORDS)
        if is_headed or (is_unnamed and (is_title or control.role != "choice")):
            return True
        # Words that happen to be near do not rename what has a name: they must lead straight to it.
        leads = any(line[1] <= start <= line[1] + 1 for start, _ in holders)
        is_over = close and control.role in FIELD_ROLES and place[1] < rect[1] and gaps(place, rect)[0] < 0
        return (leads or is_over) and (is_title or (control.role in FIELD_ROLES and not control.names))

    @cached_property
    def _worded_boxes(self) -> set[int]:
        return {control.box for control in self._all if control.role != "clickable" or length_of(control.text) <= 3}

    def _is_on_a_control(self, box: int) -> bool:
        return not self._worded_boxes.isdisjoint(self._page.ancestors(box))

    def _verdict(self, found: Iterator[tuple[Control, str]], what: str, purposes: list[str]) -> Verdict:
        if first := next(found, None):
            control, name = first
            return Verdict(True, f'{control.role} "{name[:80]}"', place=self._page.capture.boxes[control.box].rect)
        names = list(dict.fromkeys(name[:30] for _, name, _ in self._own_names))
        more = ", …" if len(names) > 15 else ""
        present = f"The controls are: {', '.join(names[:15])}{more}" if names else "There are none"
        return Verdict(False, f"no {what} is named {' or '.join(purposes)}. {present}")

    def control(self, purposes: list[str]) -> Verdict:
        """Met if any control is named by one of these words."""
        found = (
            (control, name)
            for control, name in self.controls_named(purposes)
            # A row is named by its title, not by a status such as "Order today" in a later cell.
            if not self._is_a_record(control) or name in control.names or self.is_named(self._title(control), purposes)
        )
        return self._verdict(found, "control", purposes)

    def field(self, purposes: list[str]) -> Verdict:
        """Met if something that takes input is named by one of these words."""
        return self._verdict(self.fields_named(purposes), "field", purposes)

    def is_named(self, name: str, purposes: list[str]) -> bool:
        return _names_a_purpose(self._locale.phrase(name), purposes, self._locale)

    def controls_named(self, purposes: list[str]) -> Iterator[tuple[Control, str]]:
        for control, name, words in self._own_names:
            if _names_a_purpose(words, purposes, self._locale) and not (
                _is_for_something_else(control, purposes, self._locale)
                or _is_navigation_link(control, words, purposes, self._locale)
                or _is_status(name, purposes, self._locale)
            ):
                yield control, name
        # A switch or a box with no words of its own is named by the words beside it.
        for control, caption in self._captions(purposes):
            # A choice that has a name does not start an action that a sentence over it speaks of.
            is_option = control.role == "choice" and length_of(caption) >= _TITLE_WORDS
            is_bare = not (control.text or control.names) and length_of(caption) < _TITLE_WORDS
            if (control.role in FIELD_ROLES or is_bare) and not is_option:
                yield control, caption

    def fields_named(self, purposes: list[str]) -> Iterator[tuple[Control, str]]:
        for control, name, words in self._own_names:
            if control.role in FIELD_ROLES and _names_a_purpose(words, purposes, self._locale):
                yield control, name
        yield from self._captions(purposes)
