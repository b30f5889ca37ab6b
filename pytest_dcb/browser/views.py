"""Adds to a capture the words and controls that its page shows only part of the way through scrolling."""

from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from pytest_dcb.browser.capture import Box, Capture, Rect, Text


class View(NamedTuple):
    """The screen at one point of scrolling."""

    capture: Capture
    port: Rect
    """The part of the screen that scrolls."""

    def shows(self, rect: Rect) -> bool:
        x, y, width, height = self.port
        return x <= rect[0] + rect[2] / 2 <= x + width and y <= rect[1] + rect[3] / 2 <= y + height

    def texts(self) -> list[Text]:
        return [run for run in self.capture.texts if any(map(self.shows, run.lines)) and not _is_progress(run)]


def _is_progress(run: Text) -> bool:
    """A gauge of how far the page is scrolled passes through every percentage, and states none."""
    return run.fixed and run.text.endswith("%") and run.text[:-1].strip().isdigit() and run.size < 24


def _neighbours(runs: list[Text]) -> list[tuple[str, str]]:
    """Each run's words, after those of the run before."""
    return list(pairwise(["", *(run.text for run in runs)]))


def add_views(capture: Capture, views: list[View]) -> None:
    """Each view that has something new is placed below the page, with no lines or paint, so only rules read it."""
    screens = [view.texts() for view in views]
    whole = "\n".join(run.text for runs in [capture.texts, *screens] for run in runs if run.text == run.text.strip("…"))
    known, known_pairs = {run.text for run in capture.texts}, set(_neighbours(capture.texts))
    known_controls = {(control.text, *control.names) for control in capture.controls}
    top = capture.height
    for view, screen in zip(views, screens, strict=True):
        # What the screen's edge cuts in one view is usually whole in another.
        runs = [run for run in screen if run.text == run.text.strip("…") or run.text.strip("… ") not in whole]
        pairs = _neighbours(runs)
        new = {n for n, run in enumerate(runs) if run.text not in known}
        # A label that every row repeats is kept beside its new value.
        kept = [run for n, run in enumerate(runs) if new & {n - 1, n, n + 1} and pairs[n] not in known_pairs]
        known.update(run.text for run in runs)
        known_pairs.update(pairs)
        if not kept:
            continue
        first = len(capture.boxes)
        capture.boxes += [
            Box(box.parent + first if box.parent >= 0 else 0, _lowered(box.rect, top), None)
            for box in view.capture.boxes
        ]
        kept[0] = replace(kept[0], joint="\n")
        capture.texts += [replace(run, box=run.box + first, rect=_lowered(run.rect, top), lines=[]) for run in kept]
        for control in view.capture.controls:
            name = (control.text, *control.names)
            if name not in known_controls and view.shows(view.capture.boxes[control.box].rect):
                known_controls.add(name)
                capture.controls.append(replace(control, box=control.box + first))
        top += round(capture.viewport[1] / capture.zoom)


def _lowered(rect: Rect, by: float) -> Rect:
    return rect[0], rect[1] + by, rect[2], rect[3]
