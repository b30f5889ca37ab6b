"""An encoder that asks Gemini for each picture's embedding, through the run's one client."""

import io
import json

import numpy as np
from PIL import Image

from pytest_dcb.errors import IncompleteError
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.endpoint import Endpoint, Parameters
from pytest_dcb.llm.messages import Request
from pytest_dcb.similarity.pictures.base import PictureEncoder
from pytest_dcb.similarity.signature import Floats
from pytest_dcb.store import Store

_TIMEOUT_SECONDS = 120


class GeminiEncoder(PictureEncoder):
    paid = True
    side = 448
    batch = 6

    def __init__(self, model: str, store: Store, client: Client) -> None:
        self._client = client
        self._endpoint = Endpoint("gemini", model, Parameters(), timeout=_TIMEOUT_SECONDS)
        super().__init__(f"gemini:{model}", store, self._endpoint.address)
        self._endpoint.require_usable()

    async def embed(self, pictures: list[Image.Image]) -> Floats:
        files = [io.BytesIO() for _ in pictures]
        for picture, file in zip(pictures, files, strict=True):
            picture.save(file, "PNG")
        reply = await self._client.ask(self._endpoint, Request("", images=[f.getvalue() for f in files], embed=True))
        if reply.stop != "done":
            raise IncompleteError(f"{self.spec} refused a picture: {reply.detail}")
        return np.array(json.loads(reply.text))
