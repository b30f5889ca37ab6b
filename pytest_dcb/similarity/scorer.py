"""Computes a rendered page's signature: its palette, its segments and their vectors."""

import shlex
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from pytest_dcb.browser.renderer import Rendering
from pytest_dcb.errors import UsageError
from pytest_dcb.llm.client import Client
from pytest_dcb.similarity.encoders import DEFAULT_ENCODER, Encoder, encoders_for, is_encoder_spec
from pytest_dcb.similarity.palette import palette_of
from pytest_dcb.similarity.parts import parts_of
from pytest_dcb.similarity.projection import TrainedMap, read_map
from pytest_dcb.similarity.segments import layout_of
from pytest_dcb.similarity.signature import Floats, Palette, Segment, Signature
from pytest_dcb.similarity.surfaces import scene_of
from pytest_dcb.store import Store, key_of

SHIPPED_MAP = Path(__file__).with_name("maps") / "geometry.dcbmap"

PageFeatures = tuple[Palette, list[Segment], list[Floats]]
"""A page before any map is applied. The features are one array for each encoder, or none if it has no segments."""


async def read(rendering: Rendering, encoders: list[Encoder]) -> PageFeatures:
    scene = scene_of(rendering.capture)
    layout = layout_of(scene)
    features = [(await encoder.encode(rendering, layout)).astype(np.float32) for encoder in encoders if layout.segments]
    return palette_of(scene), layout.segments, list(features)


class Scorer:
    def __init__(self, encoders: list[Encoder], trained: TrainedMap) -> None:
        self.encoders, self._trained = encoders, trained
        self.name = f"{trained.spec}@{key_of(trained)[:8]}"
        """The digest covers the map and the encoders' versions."""
        self.needs_screenshot = any(encoder.needs_screenshot for encoder in encoders)
        self.paid = any(encoder.paid for encoder in encoders)

    async def sign(self, rendering: Rendering) -> Signature:
        return replace(self.signature_of(await read(rendering, self.encoders)), parts=parts_of(rendering.capture))

    def signature_of(self, reading: PageFeatures) -> Signature:
        palette, segments, features = reading
        codes = [projection.codes(rows) for projection, rows in zip(self._trained.projections, features, strict=False)]
        vectors = np.hstack(codes).tobytes() if codes else b""
        return Signature(self.name, palette, segments, vectors, self._trained.calibration)


def load_scorer(spec: str | None, store: Store, client: Client) -> Scorer:
    """`spec` is `geometry`, or a file that `pytest-dcb train` wrote."""
    spec = spec or DEFAULT_ENCODER
    if spec == DEFAULT_ENCODER:
        path = SHIPPED_MAP
    elif is_encoder_spec(spec):
        encoders_for(spec, store, client)
        raise UsageError(f"the encoder `{spec}` has no map yet. {_how_to_train(spec)}")
    else:
        path = Path(spec)
    trained = read_map(path)
    encoders = encoders_for(trained.spec, store, client)
    if [encoder.version for encoder in encoders] != [projection.version for projection in trained.projections]:
        raise UsageError(f"{path} was trained for another version of {trained.spec}. {_how_to_train(trained.spec)}")
    return Scorer(encoders, trained)


def _how_to_train(spec: str) -> str:
    return (
        f"Run: pytest-dcb train FOLDER --encoder {shlex.quote(spec)} --output my.dcbmap, "
        "and then name my.dcbmap as the encoder."
    )
