"""The encoder that needs no picture: turns each segment into features of what it holds, where, and in what order.

It sees no wording or colour. Whatever goes into a matrix product is a whole number, so that every sum is exact on any
machine.
"""

import numpy as np

from pytest_dcb.browser.renderer import Rendering
from pytest_dcb.similarity.marks import Kind
from pytest_dcb.similarity.segments import Layout
from pytest_dcb.similarity.signature import Floats, Indices, product

_UNIT = 256
_FINE, _COARSE, _SLOTS = 6, 3, 4


def _soft_bins(values: Floats, low: float, high: float, count: int) -> Floats:
    """Each value split between the two nearest of `count` evenly spaced bins."""
    place = np.clip((values - low) / (high - low), 0, 1) * (count - 1)
    return np.asarray(np.maximum(1 - np.abs(place[..., None] - np.arange(count)), 0))


def _running_cover(cells: int) -> Floats:
    """Row k: how much of each blurred cell lies before k / 256 of the way along."""
    points = (np.arange(_UNIT) + 0.5) / _UNIT
    bells = np.exp(-0.5 * ((points[:, None] * cells - np.arange(cells) - 0.5) / 0.55) ** 2)
    return _whole(np.vstack([np.zeros(cells), (bells / bells.sum(axis=0)).cumsum(axis=0)]))


def _whole(fractions: Floats) -> Floats:
    return np.rint(fractions * _UNIT)


_COVER = np.hstack([_running_cover(_FINE), _running_cover(_COARSE)])


class GeometryEncoder:
    """Encodes segments from the layout alone, so it needs no screenshot and costs nothing."""

    spec = "geometry"
    version = 1
    """Raise it, and train the map again, with any change to the features or to how segments are found."""
    needs_screenshot = paid = False

    async def encode(self, rendering: Rendering, layout: Layout) -> Floats:
        return encode(layout)


class LayoutEncoder(GeometryEncoder):
    """The default: the same segments, and with them a view of the page as a whole."""

    spec = "layout"
    version = 1
    """Raise it, and train the map again, with any change to the segments, maps, traits or parts."""


def encode(layout: Layout) -> Floats:
    """A row of features for each of the layout's segments."""
    nodes = _Nodes(layout)
    starts, ends = np.array(layout.spans).T
    blocks = [_grids(nodes, starts, ends), _arrangement(nodes, starts), _contents(nodes, starts, ends)]
    return np.hstack([*blocks, _frame(nodes, starts)])


class _Nodes:
    """The layout's nodes as columns, with what each one is in soft terms that do not jump at a threshold."""

    def __init__(self, layout: Layout) -> None:
        self.page_width = layout.page_width
        table = np.array(layout.nodes, np.float64)
        self.edges, (kind, size, parent, self.share, alike, across, height) = table[:, :4], table[:, 4:].T
        self.parent, self.across = parent.astype(int), across
        self.sizes = np.maximum(self.edges[:, 2:] - self.edges[:, :2], 1)
        self.is_kind = is_kind = (kind[:, None] == np.arange(len(Kind))).astype(np.float64)
        self.solid = 1 - is_kind[:, Kind.RULE]
        # Repeated siblings share their weight, so that a long list counts no more than a short one.
        self.weight = self.solid * np.minimum(1, 2.5 / alike)
        self.parts = np.bincount(self.parent[1:], self.weight[1:], len(table))
        heading = is_kind[:, Kind.TEXT] * np.clip(np.log2(np.maximum(size, 1) / layout.body_size) * 1.25 - 0.1, 0, 1)
        self.channels = np.column_stack([is_kind[:, Kind.TEXT] - heading, heading, is_kind[:, Kind.MEDIA : Kind.GROUP]])
        holds = (is_kind[:, Kind.PANEL] + is_kind[:, Kind.GROUP]) * (self.parts > 1)
        self.width_class = _soft_bins(np.log2(self.sizes[:, 0]), 5.5, 10.3, 6)
        self.height_class = _soft_bins(np.log2(np.maximum(height, 1)), 3.5, 9.5, 6)
        self.traits = np.column_stack(
            [
                self.channels,
                holds * across,
                holds * (1 - across),
                holds[:, None] * _soft_bins(np.log2(np.maximum(self.parts, 1)), 1, 3, 3),
                np.clip(alike - 1, 0, 2) / 2,
                _soft_bins(np.log2(np.maximum(height, 1)), 4, 9, 4),
            ]
        )


def _grids(nodes: _Nodes, starts: Indices, ends: Indices) -> Floats:
    """Blurred coverage, fine and coarse, by each kind of mark and by the segment's own parts."""
    counts = ends - starts - 1
    firsts = counts.cumsum() - counts
    frame = np.repeat(starts, counts)
    inner = np.arange(counts.sum()) - np.repeat(firsts, counts) + frame + 1
    edges = nodes.edges.copy()
    # A rule is drawn thick enough to count.
    edges += nodes.is_kind[:, Kind.RULE, None] * [-3, -3, 3, 3] * np.tile(np.minimum(nodes.share, 1), (4, 1)).T
    at = (edges[inner].reshape(-1, 2, 2) - nodes.edges[frame, None, :2]) / nodes.sizes[frame, None]
    cover = _COVER[_whole(at.clip(0, 1)).astype(int)]
    along, down = (cover[:, 1] - cover[:, 0]).swapaxes(0, 1)
    channels = _whole(np.column_stack([nodes.channels[inner], nodes.parent[inner] == frame]))
    rows = (channels[:, :, None] * down[:, None]).reshape(len(inner), -1)
    grids = np.array([product(rows[a : a + n].T, along[a : a + n]) for a, n in zip(firsts, counts, strict=True)])
    grids = np.sqrt(np.minimum(grids / _UNIT**3, 1)).reshape(len(starts), channels.shape[1], _FINE + _COARSE, -1)
    fine, coarse = grids[..., :_FINE, :_FINE], grids[..., _FINE:, _FINE:]
    return np.hstack([fine.reshape(len(starts), -1), coarse.reshape(len(starts), -1)])


def _arrangement(nodes: _Nodes, starts: Indices) -> Floats:
    """What the segment's parts are, from first to last, and how much of it each takes."""
    slot = np.full(len(nodes.parent) + 1, -1)
    slot[starts] = np.arange(len(starts))
    parts = np.flatnonzero((slot[nodes.parent] >= 0) & (nodes.weight > 0))
    parts = parts[np.argsort(nodes.parent[parts], kind="stable")]
    parent, weight = nodes.parent[parts], nodes.weight[parts]
    owner = (slot[parent] == np.arange(len(starts))[:, None]).astype(np.float64)
    reached = weight.cumsum() - (nodes.parts[starts].cumsum() - nodes.parts[starts])[slot[parent]] - weight
    order = _soft_bins(reached / np.maximum(nodes.parts[parent] - weight, 1e-3), 0, 1, _SLOTS) * weight[:, None]
    fractions = np.minimum(nodes.sizes[parts] / nodes.sizes[parent], 1)
    across = nodes.across[parent]
    length = np.where(across, fractions[:, 0], fractions[:, 1])
    traits = np.column_stack([nodes.traits[parts], _soft_bins(length, 0.05, 0.8, 4)])
    placed = np.hstack([order * across[:, None], order * (1 - across[:, None])])
    by_order = product(
        owner, _whole((placed[:, :, None] * traits[:, None]).reshape(len(parts), placed.shape[1] * traits.shape[1]))
    )
    by_length = product(owner, _whole(traits * length[:, None]))
    scale = np.maximum(nodes.parts[starts, None] / _SLOTS, 1) * _UNIT
    return np.hstack([np.sqrt(by_order / scale) / 2, np.sqrt(by_length / _UNIT)])


def _contents(nodes: _Nodes, starts: Indices, ends: Indices) -> Floats:
    """How many marks and groups of each kind and size it holds, wherever they are."""
    share = np.minimum(nodes.share, 1)[:, None]
    kinds = nodes.traits[:, :10]
    sized = np.hstack([nodes.width_class, nodes.height_class])
    rows = np.hstack([nodes.traits, (kinds[:, :, None] * sized[:, None]).reshape(len(kinds), -1)]) * share
    running = _whole(rows).cumsum(axis=0)
    return np.asarray(np.log1p((running[ends - 1] - running[starts]) / _UNIT) / 4)


def _frame(nodes: _Nodes, starts: Indices) -> Floats:
    """Its own shape, its place across the page, and its number of parts."""
    counted = _soft_bins(np.log2(np.maximum(nodes.parts[starts], 1)), 1, 3.6, 7)
    across = nodes.across[starts, None]
    middle = (nodes.edges[starts, 0] + nodes.edges[starts, 2]) / 2 / nodes.page_width
    height = _soft_bins(np.log2(nodes.sizes[starts, 1]), 4.5, 12, 7)
    shape = [nodes.width_class[starts], height, _soft_bins(middle, 0.1, 0.9, 5), nodes.is_kind[starts, Kind.PANEL]]
    return np.column_stack([counted * across, counted * (1 - across), *shape, starts == 0])
