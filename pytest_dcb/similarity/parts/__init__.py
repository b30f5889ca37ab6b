"""Recognises a page's parts, such as a top bar or a table, from what is drawn."""

import re

from pytest_dcb.browser.capture import Capture
from pytest_dcb.similarity.parts import content, controls, frame
from pytest_dcb.similarity.parts.drawing import drawing_of
from pytest_dcb.similarity.parts.table import tables
from pytest_dcb.similarity.signature import Parts, Segment
from pytest_dcb.similarity.surfaces import Scene

PART_NAMES = (
    *("top bar", "left sidebar", "right-hand panel", "centred hero", "left-aligned hero", "centred single card"),
    *("row of summary figures", "table", "grid of cards", "chart", "large picture or map", "form"),
    *("tabs or filter chips", "progress bars"),
)
"""The parts that the layout score compares, in the order in which signatures hold them."""


def parts_of(capture: Capture, scene: Scene) -> Parts:
    page = drawing_of(capture, scene)
    bar, grids, figures, hero = frame.top_bar(page), tables(page), content.summary_figures(page), frame.hero(page)
    taken = [bar, *grids] if bar else grids
    found = {
        "top bar": bar,
        "left sidebar": frame.left_sidebar(page),
        "right-hand panel": frame.right_panel(page),
        "centred hero": hero[0] if hero and hero[1] else None,
        "left-aligned hero": hero[0] if hero and not hero[1] else None,
        "centred single card": frame.centred_card(page),
        "row of summary figures": figures,
        "table": grids[0] if grids else None,
        "grid of cards": content.card_grid(page, figures),
        "chart": content.chart(page),
        "large picture or map": content.large_picture(page),
        "form": controls.form(page, taken),
        "tabs or filter chips": controls.tabs(page, taken),
        "progress bars": content.progress_bars(page),
    }
    return {name: (round(a.left), round(a.top), round(a.width), round(a.height)) for name, a in found.items() if a}


def _part_name(segment: Segment) -> str | None:
    x, y, width, height = segment.rect
    if (y < 8 and height <= 150 and width >= 1200) or (segment.label == "top bar" and y < 20):
        return "top bar"
    if segment.label == "sidebar":
        return "left sidebar" if x < 40 else "right-hand panel"
    if x >= 740 and y < 320 and 180 <= width <= 510 and height >= 400:
        return "right-hand panel"
    if segment.label in ("table of rows", "table row") and width >= 400:
        return "table"
    if height >= 120 and re.fullmatch(r"grid of cards|row of (?!2 )\d+ cards", segment.label):
        return "grid of cards"
    return "form" if segment.label == "form" else None


def parts_among(segments: list[Segment]) -> Parts:
    """The few parts that segments tell of, for a saved signature that has none."""
    found: Parts = {}
    for segment in segments:
        if name := _part_name(segment):
            found.setdefault(name, segment.rect)
    return found
