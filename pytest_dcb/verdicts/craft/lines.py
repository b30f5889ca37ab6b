"""Groups runs of text: into lines that a reader takes as one, such as a paragraph or a cell, and by their boxes."""

from collections.abc import Iterable
from typing import NamedTuple

from pytest_dcb.browser.capture import Capture, Rect, Text


class Line(NamedTuple):
    text: str
    rect: Rect
    """Of its first run."""
    size: float
    box: int
    """That holds its first run."""


def lines_of(runs: Iterable[Text]) -> list[Line]:
    groups: list[list[Text]] = []
    for run in runs:
        if run.joint == "\n" or not groups:
            groups.append([])
        groups[-1].append(run)
    return [
        Line(
            "".join(run.joint + run.text for run in group).strip(),
            group[0].rect,
            max(run.size for run in group),
            group[0].box,
        )
        for group in groups
    ]


def runs_by_box(capture: Capture, runs: Iterable[Text]) -> dict[int, list[Text]]:
    """The runs inside each box, at any depth."""
    held: dict[int, list[Text]] = {}
    for run in runs:
        box = run.box
        while box >= 0:
            held.setdefault(box, []).append(run)
            box = capture.boxes[box].parent
    return held
