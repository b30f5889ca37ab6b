"""Splits a page into segments, the regions that similarity compares. Only what is painted counts, not markup."""

from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from pytest_dcb.similarity.folding import fold_page
from pytest_dcb.similarity.grouping import group_page
from pytest_dcb.similarity.labels import label_of
from pytest_dcb.similarity.marks import Kind, Node, body_size, page_of
from pytest_dcb.similarity.signature import SCREEN_AREA, Place, Segment, balanced, raw_weights
from pytest_dcb.similarity.surfaces import Scene

MIN_AREA = 6000
MAX_SEGMENTS = 90
_FILLED = 0.9
_REPEATS_KEPT = 3


class Placed(NamedTuple):
    """A node on the folded page."""

    left: float
    top: float
    right: float
    bottom: float
    kind: Kind
    size: float
    parent: int
    share: float
    """What it counts for: each row of a long list counts for less."""
    alike: float
    across: bool
    height: float
    """Before folding."""


@dataclass(slots=True)
class Layout:
    """A page's segments and the nodes in them, which is what an encoder reads."""

    segments: list[Segment]
    nodes: list[Placed]
    """Parents first, each followed by all that it holds."""
    spans: list[tuple[int, int]]
    """For each segment, its node and the end of those that it holds."""
    body_size: float
    page_width: float


@dataclass(slots=True)
class _Found:
    node: Node
    start: int
    area: int
    place: Place
    end: int = 0


def layout_of(scene: Scene, page: Node | None = None) -> Layout:
    """`page` is the scene's marks, if they are at hand. They are grouped in place."""
    page = page or page_of(scene)
    if not page.children:
        return Layout([], [], [], 14, page.width)
    screen_width, screen_height = scene.viewport
    area_scale = SCREEN_AREA / (screen_width * screen_height)
    group_page(page, screen_height)
    fold_page(page, screen_height)
    nodes: list[Placed] = []
    found: list[_Found] = []

    def visit(node: Node, parent: int, top: float, scale: float, wanted: bool, over: bool) -> None:
        index = len(nodes)
        bottom = top + node.extent * scale
        nodes.append(
            Placed(
                node.left,
                top,
                node.right,
                bottom,
                node.kind,
                node.size,
                parent,
                scale,
                node.alike,
                node.across,
                node.height,
            )
        )
        if not (node.children or node.loose):
            return
        entry = None
        if parent < 0 or (wanted and _is_segment(node)):
            place: Place = "overlay" if over else "first" if top < screen_height else "below"
            found.append(entry := _Found(node, index, max(round(node.width * node.extent * area_scale), 1), place))
        for child in node.children + node.loose:
            kept = wanted and (node.across or child.rank < _REPEATS_KEPT)
            visit(child, index, top + child.offset * scale, scale * child.squeeze, kept, over or child.overlay)
        if entry:
            entry.end = len(nodes)

    visit(page, -1, 0, 1, True, False)
    found = sorted(sorted(found, key=lambda entry: -entry.area)[:MAX_SEGMENTS], key=lambda entry: entry.start)
    spans = [(entry.start, entry.end) for entry in found]
    return Layout(_segments(found, page), nodes, spans, body_size(scene), page.width)


def _is_segment(node: Node) -> bool:
    area = node.width * node.extent
    if area < MIN_AREA or len(node.children) + len(node.loose) < 2 or node.kind in (Kind.CONTROL, Kind.MEDIA):
        return False
    return max(child.width * child.extent * child.squeeze for child in node.children) < _FILLED * area


def _segments(found: list[_Found], page: Node) -> list[Segment]:
    segments = []
    around: list[int] = []
    for entry in found:
        node = entry.node
        around = [end for end in around if end > entry.start]
        rect = round(node.left), round(node.top), round(node.width), round(node.height)
        segments.append(Segment(rect, len(around), label_of(node, page), entry.area, entry.place))
        around.append(entry.end)
    weights = balanced(raw_weights(segments)).round(4).tolist()
    return [replace(segment, weight=weight) for segment, weight in zip(segments, weights, strict=True)]
