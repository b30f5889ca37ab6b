"""What the image encoders share: cutting out the segments, and never embedding one picture twice."""

import asyncio
import io
from abc import ABC, abstractmethod

import numpy as np
from PIL import Image

from pytest_dcb.browser.renderer import Rendering
from pytest_dcb.errors import IncompleteError
from pytest_dcb.similarity.geometry import GeometryEncoder
from pytest_dcb.similarity.segments import Layout
from pytest_dcb.similarity.signature import Floats, unit
from pytest_dcb.store import Store, key_of

_PAGES_AT_ONCE = 4


class PictureEncoder(ABC):
    version = GeometryEncoder.version
    """The segments are the geometric encoder's."""
    needs_screenshot = True
    paid = False
    side: int
    """Each picture is scaled to a square of this side, so that none of it is cropped away."""
    batch: int

    def __init__(self, spec: str, store: Store, server: str = "") -> None:
        self.spec, self._store, self._server = spec, store, server
        self._turn = asyncio.Semaphore(_PAGES_AT_ONCE)

    @abstractmethod
    async def embed(self, pictures: list[Image.Image]) -> Floats:
        """A vector for each of at most `batch` pictures."""

    async def encode(self, rendering: Rendering, layout: Layout) -> Floats:
        if rendering.screenshot is None:
            raise IncompleteError(f"{self.spec} needs a screenshot, and none was taken")
        async with self._turn:
            return await self._encode(Image.open(io.BytesIO(rendering.screenshot)).convert("RGB"), layout)

    async def _encode(self, page: Image.Image, layout: Layout) -> Floats:
        crops = [self._crop(page, segment.rect) for segment in layout.segments]
        keys = [key_of(self.spec, self._server, crop.tobytes()) for crop in crops]
        known = {key: self._store.get("embeddings", key, bytes) for key in keys}
        missing = [key for key, vector in known.items() if vector is None]
        for start in range(0, len(missing), self.batch):
            some = missing[start : start + self.batch]
            vectors = unit(await self.embed([crops[keys.index(key)] for key in some]))
            for key, vector in zip(some, vectors, strict=True):
                known[key] = vector.astype("<f2").tobytes()
                self._store.put("embeddings", key, known[key])
        sizes = np.log2(np.maximum([segment.rect[2:] for segment in layout.segments], 1)) / 16
        return np.hstack([np.array([np.frombuffer(known[key] or b"", "<f2") for key in keys]), sizes])

    def _crop(self, page: Image.Image, rect: tuple[int, int, int, int]) -> Image.Image:
        x, y, width, height = rect
        # A very long page's screenshot stops short of its foot.
        left, top = min(max(x, 0), page.width - 1), min(max(y, 0), page.height - 1)
        right, bottom = min(max(x + width, left + 1), page.width), min(max(y + height, top + 1), page.height)
        return page.crop((left, top, right, bottom)).resize((self.side, self.side), Image.Resampling.BICUBIC)
