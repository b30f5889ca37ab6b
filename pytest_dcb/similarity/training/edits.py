"""Edits any page in the browser and captures the result. One load serves several edits, each undone in turn."""

from __future__ import annotations

import io
import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from msgspec import Struct
from PIL import Image

from pytest_dcb.browser.capture import Capture
from pytest_dcb.browser.renderer import Renderer, Rendering
from pytest_dcb.design import Design
from pytest_dcb.display import DESKTOP
from pytest_dcb.store import key_of

if TYPE_CHECKING:
    from pytest_dcb.browser.tab import Tab

NUISANCES = ("viewport", "reflow", "copy", "theme", "spacing", "type", "icons", "wrappers", "zoom", "count")
STRUCTURAL = ("delete", "clone", "reorder", "first", "axis", "unlayout", "flatten", "reparent")

_WIDTHS = (1152, 1200, 1366, 1440)
_FILES = ("session", "unseen", "nuisance", "structural", "editor")
_SOURCE = "\n".join((Path(__file__).with_name("js") / f"{name}.js").read_text("utf-8") for name in _FILES)
_EDITOR = f"(() => {{\n{_SOURCE}\n}})()"
_EDITS_A_LOAD = 6
_UNSEEN_LEVELS = 12
# The DOM cannot tell whether an edit shows, so screenshots decide, and one that is not as it should be is discarded.
_MUST_SHOW: dict[tuple[str, ...], bool] = {("markup",): False, ("rearrange",): True}


class Edit(Struct, frozen=True):
    steps: tuple[str, ...] = ()
    """Families, or `structure` for a mix of the structural ones, `markup` for edits that change no pixel,
    and `restyle` and `rearrange` for a ladder. None leaves the page as it is."""
    seed: int = 0
    rung: int = 0
    """Above 0, it is made on top of the edit before it."""


class Target(Struct):
    """An element that was restructured."""

    family: str
    members: list[int]
    """The numbers of the elements in it."""


class Edited(Struct):
    changed: bool
    """False if the page had nothing for the edit to work on."""
    targets: list[Target]
    landmarks: list[tuple[int, float, float]] = []
    """The number and the middle of each of the original page's elements that shows content."""
    capture: Capture = msgspec.field(default_factory=Capture)
    screenshot: bytes | None = None


@dataclass(frozen=True)
class EditedPage:
    edit: Edit
    rendering: Rendering
    changed: bool
    targets: list[Target]
    landmarks: list[tuple[int, float, float]]


async def variants_of(
    page: Design, edits: list[Edit], renderer: Renderer, *, screenshots: bool = False
) -> list[EditedPage]:
    """The page after each edit, from the store if it is there."""
    loads: list[list[Edit]] = []
    for edit in edits:
        if not loads or (len(loads[-1]) >= _EDITS_A_LOAD and not edit.rung):
            loads.append([])
        loads[-1].append(edit)
    variants = []
    for batch in loads:
        key = key_of(renderer.identify(page).capture_key, batch, screenshots)
        if (results := renderer.store.get("edits", key, list[Edited])) is None:
            results = await renderer.chromium.use(partial(_edit, renderer, page, batch, screenshots))
            renderer.store.put("edits", key, results)
        for number, (edit, result) in enumerate(zip(batch, results, strict=True)):
            rendering = Rendering(key_of(key, number), result.capture, result.screenshot)
            changed = result.changed or "viewport" in edit.steps
            variants.append(EditedPage(edit, rendering, changed, result.targets, result.landmarks))
    return variants


async def _edit(renderer: Renderer, page: Design, edits: list[Edit], screenshots: bool, tab: Tab) -> list[Edited]:
    await tab.load(renderer.router(page))
    await tab.run(_EDITOR)
    results, before = [], b""
    for edit in edits:
        await tab.resize(_WIDTHS[edit.seed % len(_WIDTHS)] if "viewport" in edit.steps else DESKTOP[0])
        must_show = _MUST_SHOW.get(edit.steps)
        if must_show is not None and not edit.rung:
            before = await _unedited_screenshot(tab)
        applied = await tab.run(f"dcbEditor.apply({json.dumps(edit.steps)}, {edit.seed}, {edit.rung})")
        result = msgspec.convert(applied, Edited)
        result.capture = await tab.measure()
        result.landmarks = msgspec.json.decode(await tab.run("JSON.stringify(dcbEditor.landmarks())"))
        if (screenshots or must_show is not None) and not result.capture.excess:
            after = await tab.screenshot(result.capture)
            if must_show is not None and _look_alike(before, after) == must_show:
                result.changed, result.targets = False, []
            before, result.screenshot = after, after if screenshots else None
        results.append(result)
    return results


async def _unedited_screenshot(tab: Tab) -> bytes:
    await tab.run("dcbEditor.apply([], 0, 0)")
    return await tab.screenshot(await tab.measure())


def _look_alike(*screenshots: bytes) -> bool:
    """Averaged over small squares, since words in spans are smoothed a little differently."""
    first, second = (np.asarray(Image.open(io.BytesIO(jpeg)).reduce(8), np.int16) for jpeg in screenshots)
    return first.shape == second.shape and bool(np.abs(first - second).max() <= _UNSEEN_LEVELS)
