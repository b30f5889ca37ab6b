"""Finds the texts that a drawing, a picture, a filter or a mask makes hard to read, from two screenshots.

One has nothing in place of the letters, and the other has bars of their colour. Together they give the contrast that
a letter would have at each pixel, whatever lies over or under it.
"""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace
from PIL import Image

from pytest_dcb.browser.capture import Capture, Text

if TYPE_CHECKING:
    from pytest_dcb.browser.tab import Tab

FAINT_CONTRAST, LOST_SHARE = 2.2, 0.15
"""A text is obscured if its first line is all under this contrast ratio, or this share of it lost most of its own."""

_SCALE = 0.5
"""Of the page's own pixels, before a phone shrinks them."""
_LUMINANCE = (0.2126, 0.7152, 0.0722)


def _is_obscured(text: Text, pictures: list[Image.Image], scale: float) -> bool:
    x, y, width, height = (scale * length for length in text.lines[0])
    middle, reach = y + height / 2, 0.3 * scale * text.size
    patch = (x + 1, middle - reach, x + max(width - 1, 3), middle + reach + 1)
    ground, ink = ((np.asarray(picture.crop(patch)) / 255) ** 2.2 @ _LUMINANCE + 0.05 for picture in pictures)
    contrast = np.maximum(ground / ink, ink / ground)
    best = np.quantile(contrast, 0.9)
    return bool(best < FAINT_CONTRAST or np.mean(contrast < best**0.4) > LOST_SHARE)


async def find_obscured(tab: Tab, capture: Capture) -> list[int]:
    """Those of the capture's probed texts. The tab must still show the page as it was measured."""
    probed = {index: text for index in capture.probed or [] if (text := capture.texts[index]).lines}
    bottoms = [text.lines[0][1] + text.lines[0][3] for text in probed.values()]
    top_part = replace(capture, height=max([capture.viewport[1], *bottoms]))
    scale = _SCALE / capture.zoom
    pictures: list[Image.Image] = []
    for step in ("hide", "fill"):
        await tab.run(f"dcbProbe.{step}()")
        pictures.append(Image.open(io.BytesIO(await tab.screenshot(top_part, scale))))
    await tab.run("dcbProbe.restore()")
    return [index for index, text in probed.items() if _is_obscured(text, pictures, scale)]
