"""Computes a rendered page's signature: its palette, its segments and their vectors."""

import shlex
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pytest_dcb.browser.renderer import Rendering
from pytest_dcb.errors import UsageError
from pytest_dcb.llm.client import Client
from pytest_dcb.similarity.encoders import DEFAULT_ENCODER, Encoder, encoders_for, is_encoder_spec
from pytest_dcb.similarity.geometry import LayoutEncoder
from pytest_dcb.similarity.marks import page_of
from pytest_dcb.similarity.overview import WholePage, whole_page
from pytest_dcb.similarity.palette import palette_of
from pytest_dcb.similarity.parts import parts_of
from pytest_dcb.similarity.projection import TrainedMap, read_map
from pytest_dcb.similarity.segments import layout_of
from pytest_dcb.similarity.signature import Floats, Palette, Parts, Segment, Signature
from pytest_dcb.similarity.surfaces import scene_of, without_filler
from pytest_dcb.store import Store, key_of

SHIPPED_MAPS = {
    spec: Path(__file__).with_name("maps") / f"{spec}.dcbmap" for spec in ("layout", "layout-1", "geometry")
}


class PageFeatures(NamedTuple):
    """A page before any map is applied."""

    palette: Palette
    segments: list[Segment]
    features: list[Floats]
    """One array for each encoder, or none if the page has no segments."""
    whole: WholePage | None
    parts: Parts
    viewport: tuple[int, int]


async def read(rendering: Rendering, encoders: list[Encoder]) -> PageFeatures:
    scene = scene_of(rendering.capture)
    parts = parts_of(rendering.capture, scene)
    if sees_whole := isinstance(encoders[0], LayoutEncoder):
        scene = without_filler(scene)
    palette, page = palette_of(scene), page_of(scene)
    whole = whole_page(rendering.capture, scene, page, palette) if sees_whole else None
    layout = layout_of(scene, page)
    features = [(await encoder.encode(rendering, layout)).astype(np.float32) for encoder in encoders if layout.segments]
    return PageFeatures(palette, layout.segments, list(features), whole, parts, scene.viewport)


def _name_of(trained: TrainedMap) -> str:
    return f"{trained.spec}@{key_of(trained)[:8]}"


def encoder_of(scorer: str) -> str | None:
    """The `--dcb-encoder` that gives the scorer of this name, or None for a map of the user's own."""
    return next((spec for spec, path in SHIPPED_MAPS.items() if _name_of(read_map(path)) == scorer), None)


class Scorer:
    def __init__(self, encoders: list[Encoder], trained: TrainedMap) -> None:
        self.encoders, self._trained = encoders, trained
        self.name = _name_of(trained)
        """The digest covers the map and the encoders' versions."""
        self.needs_screenshot = any(encoder.needs_screenshot for encoder in encoders)
        self.paid = any(encoder.paid for encoder in encoders)

    async def sign(self, rendering: Rendering) -> Signature:
        return self.signature_of(await read(rendering, self.encoders))

    def signature_of(self, reading: PageFeatures) -> Signature:
        palette, segments, features, whole, parts, viewport = reading
        codes = [projection.codes(rows) for projection, rows in zip(self._trained.projections, features, strict=False)]
        vectors = np.hstack(codes).tobytes() if codes else b""
        model = self._trained.layout
        overview = model.overview_of(whole, segments, parts) if model and whole else None
        return Signature(self.name, palette, segments, vectors, self._trained.calibration, parts, overview, viewport)


def load_scorer(spec: str | None, store: Store, client: Client) -> Scorer:
    """`spec` is `layout`, `layout-1`, `geometry`, or a file that `pytest-dcb train` wrote."""
    spec = spec or DEFAULT_ENCODER
    if spec in SHIPPED_MAPS:
        path = SHIPPED_MAPS[spec]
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
