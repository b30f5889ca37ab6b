"""Gemini's embedding endpoint. Keys, retries and errors are handled as for any other request to a model."""

import base64
import io
import json
from urllib.parse import quote

import numpy as np
from PIL import Image

from pytest_dcb.errors import IncompleteError
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.endpoint import Endpoint, Parameters
from pytest_dcb.llm.messages import Json, Reply, Request
from pytest_dcb.llm.providers.gemini import Gemini
from pytest_dcb.similarity.pictures.base import PictureEncoder
from pytest_dcb.similarity.signature import Floats
from pytest_dcb.store import Store

_DIMENSIONS = 768
_TIMEOUT_SECONDS = 120


class _EmbeddingAdapter(Gemini):
    _answer: Json

    def _model(self) -> str:
        return f"models/{self.endpoint.model.removeprefix('models/')}"

    def path(self) -> str:
        return f"/v1beta/{quote(self._model())}:batchEmbedContents"

    def body(self) -> Json:
        # The parts of one content would be merged into one vector.
        parts = [
            {"inlineData": {"mimeType": "image/png", "data": base64.b64encode(png).decode()}} for png in self.ask.images
        ]
        shared = {"model": self._model(), "outputDimensionality": _DIMENSIONS}
        return {"requests": [{**shared, "content": {"parts": [part]}} for part in parts]}

    def feed(self, event: Json) -> None:
        self._answer = event

    def reply(self) -> Reply:
        vectors = np.array([entry["values"] for entry in self._answer["embeddings"]], np.float64)
        if vectors.shape != (len(self.ask.images), _DIMENSIONS) or not np.isfinite(vectors).all():
            raise ValueError(f"it does not hold {len(self.ask.images)} vectors of {_DIMENSIONS} numbers")
        return Reply("done", json.dumps(vectors.tolist()))


class GeminiEncoder(PictureEncoder):
    paid = True
    side = 448
    batch = 6

    def __init__(self, model: str, store: Store) -> None:
        self._endpoint = Endpoint("gemini", model, Parameters(), timeout=_TIMEOUT_SECONDS)
        super().__init__(f"gemini:{model}", store, self._endpoint.address)
        self._endpoint.require_usable()

    async def embed(self, pictures: list[Image.Image]) -> Floats:
        files = [io.BytesIO() for _ in pictures]
        for picture, file in zip(pictures, files, strict=True):
            picture.save(file, "PNG")
        async with Client(adapter=_EmbeddingAdapter) as client:
            reply = await client.ask(self._endpoint, Request("", images=[file.getvalue() for file in files]))
        if reply.stop != "done":
            raise IncompleteError(f"{self.spec} refused a picture: {reply.detail}")
        return np.array(json.loads(reply.text))
