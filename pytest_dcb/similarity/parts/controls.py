"""Recognises groups of controls: a form, and a row of tabs or filter chips."""

import re
from collections import Counter

from pytest_dcb.similarity.parts.drawing import Area, Drawing, Phrase, around

_SEARCH = re.compile(r"search|filter|sort", re.IGNORECASE)
_FIELD_GAP, _TAB_GAP = 220, 36


def _outside(area: Area, others: list[Area]) -> bool:
    return not any(other.holds(area) for other in others)


def form(page: Drawing, taken: list[Area]) -> Area | None:
    """Two or more fields near each other, other than those in `taken` and those that search or filter."""
    fields = [
        (area, control.role)
        for area, control in page.controls
        if control.role in ("input", "select") and area.width >= 40 and _outside(area, taken)
        if not _SEARCH.search(" ".join([control.text, *control.names]))
    ]
    groups: list[list[tuple[Area, str]]] = []
    for field in sorted(fields, key=lambda field: field[0].top):
        if not groups or field[0].top - groups[-1][-1][0].bottom > _FIELD_GAP:
            groups.append([])
        groups[-1].append(field)
    for group in sorted(groups, key=len, reverse=True):
        typed = sum(role == "input" for _, role in group)
        if typed >= 2 or (typed and len(group) >= 3):
            return around(area for area, _ in group)
    return None


def _tab_of(phrase: Phrase, buttons: list[Area]) -> Area | None:
    """The button or the small box that a few words stand in."""
    left, top, right, bottom = phrase.on.edges
    if bottom - top <= 64 and right - left <= 260:
        return Area(left, top, right, bottom)
    return next((button for button in buttons if button.holds(phrase)), None)


def _has_one_chosen(tabs: list[tuple[Area, Phrase]]) -> bool:
    """One that looks different at the end of a row is its main button, not a chosen tab."""
    looks = [(phrase.first_run.colour, phrase.first_run.weight, phrase.on.colour) for _, phrase in tabs]
    counts = Counter(looks)
    return len(looks) >= 3 and sorted(counts.values()) == [1, len(looks) - 1] and counts[looks[-1]] > 1


def tabs(page: Drawing, taken: list[Area]) -> Area | None:
    """Three or more short choices in a row, of which one is marked."""
    buttons = [area for area, _ in page.controls if area.width <= 260 and area.height <= 64]
    fields = [area for area, control in page.controls if control.role in ("input", "select")]
    for row in page.rows:
        if len(row) < 3:
            continue
        level = [area for area in buttons if area.top <= row[0].middle <= area.bottom]
        others = [area for area in (*taken, *fields) if area.top <= row[0].middle <= area.bottom]
        runs: list[list[tuple[Area, Phrase]]] = []
        for phrase in row:
            if len(phrase.text) > 24 or not _outside(phrase, others) or not (tab := _tab_of(phrase, level)):
                continue
            if runs and runs[-1][-1][0].left == tab.left:
                continue
            if not runs or tab.left - runs[-1][-1][0].right > _TAB_GAP:
                runs.append([])
            runs[-1].append((tab, phrase))
        for run in filter(_has_one_chosen, runs):
            return around(tab for tab, _ in run)
    return None
