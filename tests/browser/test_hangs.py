"""A hang is judged by the page's own processor time. Pausing the test's own renderer stands in for a busy machine."""

import asyncio
import os
import signal

import pytest

from pytest_dcb.browser import chromium
from pytest_dcb.browser.profile import BrowserOptions
from pytest_dcb.browser.renderer import Renderer
from pytest_dcb.design import Design
from pytest_dcb.errors import BrokenDesignError, IncompleteError
from pytest_dcb.store import Store

LIMIT = 2


def text_after_a_pause(store, seconds):
    async def run():
        async with Renderer(Store(store), BrowserOptions(page_seconds=LIMIT)) as renderer:
            session = await (await renderer.chromium.browser()).new_browser_cdp_session()

            async def work(tab):
                await tab.load(renderer.router(Design("<p>Sound")))
                processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
                renderers = [process["id"] for process in processes if process["type"] == "renderer"]
                for pid in renderers:
                    os.kill(pid, signal.SIGSTOP)
                try:
                    await asyncio.sleep(seconds)
                finally:
                    for pid in renderers:
                        os.kill(pid, signal.SIGCONT)
                return (await tab.measure()).text

            return await renderer.chromium.use(work)

    return asyncio.run(run())


def test_a_starved_page_gets_more_time(tmp_path):
    assert text_after_a_pause(tmp_path, LIMIT * 1.2) == "Sound"


def test_a_page_that_stays_starved_is_an_error_and_not_broken(tmp_path, monkeypatch):
    monkeypatch.setattr(chromium, "PATIENCE", 1.2)
    with pytest.raises(IncompleteError, match="quieter machine"):
        text_after_a_pause(tmp_path, 60)


def test_a_page_that_idles_for_ever_is_broken(tmp_path):
    font = "{status: 'loading', loaded: new Promise(() => {})}"

    async def run():
        async with Renderer(Store(tmp_path), BrowserOptions(page_seconds=LIMIT)) as renderer:
            await renderer.render(
                Design(f"<p>Stuck<script>Object.defineProperty(document, 'fonts', {{value: [{font}]}})</script>")
            )

    with pytest.raises(BrokenDesignError, match="hangs"):
        asyncio.run(run())
