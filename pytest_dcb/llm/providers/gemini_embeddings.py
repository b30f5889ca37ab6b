"""Gemini's endpoint for image embeddings. The reply's text is a JSON list of vectors."""

import base64
import json
from urllib.parse import quote

import numpy as np

from pytest_dcb.llm.messages import Json, Reply
from pytest_dcb.llm.providers.gemini import Gemini

_DIMENSIONS = 768


class GeminiEmbeddings(Gemini):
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
