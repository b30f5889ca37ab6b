"""The interface of an encoder, which turns a page's segments into features, and the names that choose one."""

from typing import Protocol

from pytest_dcb.browser.renderer import Rendering
from pytest_dcb.errors import UsageError
from pytest_dcb.llm.client import Client
from pytest_dcb.similarity.geometry import GeometryEncoder, LayoutEncoder
from pytest_dcb.similarity.segments import Layout
from pytest_dcb.similarity.signature import Floats
from pytest_dcb.store import Store

DEFAULT_ENCODER = LayoutEncoder.spec


class Encoder(Protocol):
    spec: str
    version: int
    """Changes when the features do, which makes the maps trained on them useless."""
    needs_screenshot: bool
    paid: bool

    async def encode(self, rendering: Rendering, layout: Layout) -> Floats:
        """A row for each segment, of numbers that are seldom beyond 1 either way."""


def is_encoder_spec(spec: str) -> bool:
    return spec.split("+")[0] in (DEFAULT_ENCODER, GeometryEncoder.spec) or spec.startswith(("hf:", "gemini:"))


def encoders_for(spec: str, store: Store, client: Client) -> list[Encoder]:
    """The one encoder that is named, or the two of a blend `A+B`."""
    if spec == DEFAULT_ENCODER:
        return [LayoutEncoder()]
    if len(parts := spec.split("+")) > 2:
        raise UsageError(f"the encoder `{spec}` blends {len(parts)} encoders. A blend is of two: A+B.")
    return [_encoder_for(part, store, client) for part in parts]


def _encoder_for(spec: str, store: Store, client: Client) -> Encoder:
    kind, _, model = spec.partition(":")
    if spec == GeometryEncoder.spec:
        return GeometryEncoder()
    if kind == "hf" and model:
        from pytest_dcb.similarity.pictures.hugging_face import HuggingFaceEncoder

        return HuggingFaceEncoder(model, store)
    if kind == "gemini" and model:
        from pytest_dcb.similarity.pictures.gemini import GeminiEncoder

        return GeminiEncoder(model, store, client)
    raise UsageError(
        f"there is no encoder `{spec}`. Use layout alone, or geometry, hf:MODEL, gemini:MODEL, or two as A+B."
    )
