"""From a shot to a signature."""

import numpy as np

from pytest_dcb.browser.camera import Shot
from pytest_dcb.errors import UsageError
from pytest_dcb.similarity import geometry
from pytest_dcb.similarity.palette import palette_of
from pytest_dcb.similarity.segments import layout_of
from pytest_dcb.similarity.signature import DIMENSIONS, Signature
from pytest_dcb.similarity.surfaces import scene_of
from pytest_dcb.store import Store


class Scorer:
    name = "geometry-0-untrained"
    needs_screenshot = False

    async def sign(self, shot: Shot) -> Signature:
        scene = scene_of(shot.capture)
        layout = layout_of(scene)
        if not layout.segments:
            return Signature(self.name, palette_of(scene), [], b"")
        features = geometry.encode(layout)
        features -= features.mean(axis=1, keepdims=True)
        vectors = features @ np.random.default_rng(0).normal(size=(features.shape[1], DIMENSIONS))
        codes = (127 * vectors / np.abs(vectors).max(axis=1, keepdims=True).clip(1e-9)).round().astype(np.int8)
        return Signature(self.name, palette_of(scene), layout.segments, codes.tobytes())


def load_scorer(spec: str | None, store: Store) -> Scorer:
    if spec not in (None, "geometry"):
        raise UsageError(f"unknown encoder {spec!r}")
    return Scorer()
