"""The default encoder: where each kind of mark lies within a segment. It sees no wording and no colour."""

import numpy as np

from pytest_dcb.similarity.marks import Kind
from pytest_dcb.similarity.segments import Layout
from pytest_dcb.similarity.signature import Floats

_STEPS, _CELLS = 256, 8


def _table() -> Floats:
    points = (np.arange(_STEPS) + 0.5) / _STEPS
    bells = np.exp(-0.5 * ((points[:, None] * _CELLS - np.arange(_CELLS) - 0.5) / 0.6) ** 2)
    return np.vstack([np.zeros(_CELLS), (bells / bells.sum(axis=0)).cumsum(axis=0)])


_TABLE = _table()


def encode(layout: Layout) -> Floats:
    nodes = np.array(layout.nodes, np.float64)
    rows = []
    for start, end in layout.spans:
        frame, inner = nodes[start], nodes[start + 1 : end]
        size = np.maximum(frame[2:4] - frame[:2], 1)
        at = np.clip((inner[:, :4] - np.tile(frame[:2], 2)) / np.tile(size, 2) * _STEPS, 0, _STEPS).round().astype(int)
        across, down = _TABLE[at[:, 2]] - _TABLE[at[:, 0]], _TABLE[at[:, 3]] - _TABLE[at[:, 1]]
        kinds = inner[:, 4:5] == np.arange(len(Kind))
        grid = (kinds[:, :, None] * down[:, None]).reshape(len(inner), -1).T @ across
        rows.append(np.sqrt(grid.clip(0, 1)).ravel())
    return np.array(rows)
