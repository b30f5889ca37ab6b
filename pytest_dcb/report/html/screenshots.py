"""Finding a design's screenshot in the store, or taking it again."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from pytest_dcb.browser.renderer import MAX_FULL_SIZE_DESIGNS, Renderer, stored_screenshot
from pytest_dcb.design import Design, read_design
from pytest_dcb.errors import DcbError
from pytest_dcb.run import DesignResult
from pytest_dcb.store import Store

KEY = re.compile(r"[0-9a-f]{32}")


def _page_of(design: DesignResult, pages: dict[str, str]) -> Design | None:
    """The file comes first, since it has the page's other files beside it."""
    with suppress(DcbError, OSError):
        if Path(design.path).is_file() and (page := read_design(Path(design.path))).digest == design.digest:
            return page
    return Design(pages[design.digest]) if design.digest in pages else None


async def _retake(pages: list[Design], renderer: Renderer, half: bool) -> list[str]:
    async def key_of(page: Design) -> str:
        with suppress(DcbError):
            shot = await renderer.render(page, screenshot=True, half=half)
            shot.require_scorable()
            return shot.key
        return ""

    async with renderer:
        return await asyncio.gather(*map(key_of, pages))


def find_screenshots(
    designs: list[DesignResult], pages: dict[str, str], store: Store, renderer: Callable[[], Renderer]
) -> tuple[list[str], str]:
    """Each design's key among the store's screenshots, or "" for none; and why no browser could help, if so."""
    keys = [d.shot if KEY.fullmatch(d.shot) and stored_screenshot(store, d.shot, half=True) else "" for d in designs]
    lost = {
        index: page
        for index, design in enumerate(designs)
        if design.signature and not keys[index] and (page := _page_of(design, pages))
    }
    if lost:
        try:
            work = _retake(list(lost.values()), renderer(), len(designs) > MAX_FULL_SIZE_DESIGNS)
        except DcbError as error:
            return keys, str(error)
        # The caller's thread may have an event loop running, as a notebook's has.
        with ThreadPoolExecutor(1) as thread:
            for index, key in zip(lost, thread.submit(asyncio.run, work).result(), strict=True):
                keys[index] = key
    return keys, ""
