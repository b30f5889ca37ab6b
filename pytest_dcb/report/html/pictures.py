"""Shrinks screenshots to fit in the HTML report, and draws a wireframe for a design that has none."""

import os
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from PIL import Image

from pytest_dcb.browser.renderer import stored_screenshot
from pytest_dcb.display import Viewport
from pytest_dcb.report.html.environment import TEMPLATES
from pytest_dcb.report.html.screenshots import KEY
from pytest_dcb.run import DesignResult
from pytest_dcb.similarity import Signature
from pytest_dcb.similarity.colour import DEFAULT_PALETTE
from pytest_dcb.store import Store, write_atomically

MAX_INLINE_BYTES = 10_000_000
"""As base64 they take a third more, which leaves room for the rest of the page under 15 MB."""


class _Grade(NamedTuple):
    shrink: int
    quality: int


_AS_TAKEN, _USUAL = _Grade(1, 0), _Grade(2, 70)
_GRADES = (_AS_TAKEN, _USUAL, _Grade(2, 40), _Grade(3, 40))
_SAMPLED = 12
_NARROWEST_PX = 400
"""A phone's picture is not shrunk."""


class _Screenshot(NamedTuple):
    key: str
    page_width: int


class _Encoded(NamedTuple):
    data: bytes
    kind: str
    height: int


class Picture(NamedTuple):
    src: str
    height: int
    """Of the page that it shows, in the page's pixels."""
    wireframe: bool = False


def _encode(store: Store, grade: _Grade, screenshot: _Screenshot) -> _Encoded:
    width, taken = screenshot.page_width, stored_screenshot(store, screenshot.key, half=True) or b""
    with Image.open(BytesIO(taken), formats=["JPEG"]) as image:
        height = image.height * width // image.width
        if grade == _AS_TAKEN:
            return _Encoded(taken, "jpeg", height)
        small_width = max(width // grade.shrink, min(width, _NARROWEST_PX))
        size = small_width, max(height * small_width // width, 1)
        image.draft("RGB", size)
        image.thumbnail((size[0], height), Image.Resampling.BILINEAR)
        image.save(small := BytesIO(), "WEBP", quality=grade.quality, method=0)
    return _Encoded(small.getvalue(), "webp", height)


def _encode_all(store: Store, screenshots: list[_Screenshot]) -> tuple[list[_Encoded], bool]:
    """Encode at the best quality that fits in the page, and say whether any does. A sample is tried first."""
    sample = screenshots[:: len(screenshots) // _SAMPLED + 1]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for grade in _GRADES:
            encode = partial(_encode, store, grade)
            if sum(len(one.data) for one in pool.map(encode, sample)) * len(screenshots) <= MAX_INLINE_BYTES * len(
                sample
            ):
                encoded = list(pool.map(encode, screenshots))
                if sum(len(one.data) for one in encoded) <= MAX_INLINE_BYTES:
                    return encoded, True
        return list(pool.map(partial(_encode, store, _USUAL), screenshots)), False


def _wireframe(signature: Signature) -> _Encoded:
    width, screen_height = signature.viewport
    height = max([screen_height, *(segment.rect[1] + segment.rect[3] for segment in signature.segments)])
    drawing = TEMPLATES.get_template("wireframe.svg").render(
        width=width, height=height, segments=signature.segments, palette=DEFAULT_PALETTE | signature.palette
    )
    return _Encoded(drawing.encode(), "svg+xml", height)


def _inline(encoded: _Encoded) -> str:
    return f"data:image/{encoded.kind};base64,{b64encode(encoded.data).decode()}"


def _file_in(folder: Path, key: str, encoded: _Encoded) -> str:
    write_atomically(folder / f"{key}.webp", encoded.data)
    return f"./{quote(os.fsencode(folder.name))}/{key}.webp"


@dataclass(frozen=True)
class PictureSet:
    """All the pictures of one report. Designs with the same screenshot share one."""

    pictures: list[Picture]
    of_design: list[int | None]
    """An index into the pictures. A design that never rendered has none."""
    folder: Path | None
    """Where the pictures are, if they do not fit in the page."""

    @classmethod
    def of(
        cls, designs: list[DesignResult], viewports: list[Viewport], keys: list[str], store: Store, report: Path
    ) -> "PictureSet":
        number = {key: index for index, key in enumerate(dict.fromkeys(filter(None, keys)))}
        widths = {key: width for key, (width, _) in zip(keys, viewports, strict=True)}
        encoded, inline = _encode_all(store, [_Screenshot(key, widths[key]) for key in number])
        folder = report.with_name(f"{report.stem}-pictures")
        pictures = [
            Picture(_inline(one) if inline else _file_in(folder, key, one), one.height)
            for key, one in zip(number, encoded, strict=True)
        ]
        for old in folder.glob("*.webp"):
            if KEY.fullmatch(old.stem) and (inline or old.stem not in number):
                old.unlink()
        of_design = [number.get(key) for key in keys]
        for index, design in enumerate(designs):
            if of_design[index] is None and design.signature:
                of_design[index], drawn = len(pictures), _wireframe(design.signature)
                pictures.append(Picture(_inline(drawn), drawn.height, wireframe=True))
        return cls(pictures, of_design, None if inline else folder)

    @property
    def wireframes(self) -> int:
        return sum(picture.wireframe for picture in self.pictures)
