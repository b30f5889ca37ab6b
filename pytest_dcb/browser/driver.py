"""Starts Playwright's driver, a Node.js program that takes a quarter of a second, on demand or ahead of need."""

import asyncio
from contextlib import suppress

from playwright.async_api import Playwright, async_playwright

_spares: dict[asyncio.AbstractEventLoop, asyncio.Future[Playwright]] = {}


def start_driver() -> asyncio.Future[Playwright]:
    """This event loop's spare driver, or else a new one. The caller must stop it."""
    return _spares.pop(asyncio.get_running_loop(), None) or asyncio.ensure_future(async_playwright().start())


async def stop_driver(driver: asyncio.Future[Playwright]) -> None:
    """Ends its browser too, and does not wait for a hung page. A driver that has died is no error."""
    with suppress(Exception):
        await (await driver).stop()


async def keep_spare_driver() -> None:
    """Runs until it is cancelled, and then stops the driver if nothing took it."""
    loop = asyncio.get_running_loop()
    _spares[loop] = start_driver()
    try:
        await asyncio.Event().wait()
    finally:
        if spare := _spares.pop(loop, None):
            await stop_driver(spare)
