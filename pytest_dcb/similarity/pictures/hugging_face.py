"""Any vision model on Hugging Face, or in a local folder, run on this machine."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np
from PIL import Image

from pytest_dcb.errors import FatalError, UsageError
from pytest_dcb.similarity.pictures.base import PictureEncoder
from pytest_dcb.similarity.signature import Floats
from pytest_dcb.store import Store


class HuggingFaceEncoder(PictureEncoder):
    side = 224
    batch = 8

    def __init__(self, model: str, store: Store) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise UsageError(f"the encoder hf:{model} needs torch and transformers: pip install 'pytest-dcb[vision]'")
        super().__init__(f"hf:{model}", store)
        self._name = model
        self._worker = ThreadPoolExecutor(1)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoImageProcessor, AutoModel

        try:
            model = AutoModel.from_pretrained(self._name, trust_remote_code=False).eval()
            return AutoImageProcessor.from_pretrained(self._name, trust_remote_code=False), model
        except (OSError, ValueError) as error:
            raise FatalError(f"cannot load the vision model {self._name}: {str(error).splitlines()[0]}") from error

    async def embed(self, pictures: list[Image.Image]) -> Floats:
        # On the event loop, the model would use up the time limit of the pages that are loading.
        return await asyncio.get_running_loop().run_in_executor(self._worker, self._embed, pictures)

    def _embed(self, pictures: list[Image.Image]) -> Floats:
        import torch

        processor, model = self._loaded
        whole = {}
        if getattr(processor, "do_center_crop", False):
            # The edges of a segment are part of its design.
            whole = {"size": {side: processor.crop_size[side] for side in ("height", "width")}}
        pixels = processor(images=pictures, return_tensors="pt", **whole)["pixel_values"]
        with torch.inference_mode():
            # A model of both text and images, such as CLIP, has a method for its image half.
            found = getattr(model, "get_image_features", model)(pixel_values=pixels)
        if not torch.is_tensor(found):
            pooled = found.get("pooler_output")
            found = found.last_hidden_state[:, 0] if pooled is None else pooled
        return np.asarray(found.flatten(1).float().numpy(), np.float64)
