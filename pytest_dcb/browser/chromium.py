"""Keeps one Chromium warm, restarts it after a crash, and decides whether a page or the machine is at fault."""

from __future__ import annotations

import asyncio
import logging
import os
import time
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace
from playwright.async_api import Browser, Error, Playwright

from pytest_dcb.browser.driver import start_driver, stop_driver
from pytest_dcb.browser.network import Router
from pytest_dcb.browser.profile import RenderProfile
from pytest_dcb.browser.tab import ScriptError, Tab
from pytest_dcb.browser.watchdog import watch
from pytest_dcb.design import Design
from pytest_dcb.display import DEFAULT_DISPLAY, Display
from pytest_dcb.errors import BrokenDesignError, FatalError, IncompleteError

logger = logging.getLogger(__name__)

T = TypeVar("T")

PATIENCE = 10
"""How many times its limit a page may take by the wall clock, when the machine gives it little processor time."""

NO_SANDBOX_REMEDY = (
    "On Ubuntu 24.04 or later, run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, or set "
    "DCB_BROWSER=google-chrome. In a container, allow user namespaces."
)

_PLAIN_PAGE = Design("<!doctype html>" + "<p>A plain page that any machine shows at once.</p>" * 200)
_PROMPT_SECONDS = 1.5
# Playwright and the page's process keep a little of every load until the tab is closed.
_LOADS_A_TAB = 200
_MACHINE_FAULT = (
    "the browser is too slow or unwell to tell whether this page works. "
    "Run again on a quieter machine, or raise --dcb-page-timeout"
)


def default_tabs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores + 1, 12)


class Chromium:
    def __init__(self, executable: Path, profile: RenderProfile, page_seconds: float) -> None:
        self._executable, self._profile, self._page_seconds = executable, profile, page_seconds
        self._driver: asyncio.Future[Playwright] | None = None
        self._browser: Browser | None = None
        self._starting = asyncio.Lock()
        self._opening = asyncio.Lock()
        self._after_a_crash = asyncio.Lock()
        self._slots = asyncio.Semaphore(default_tabs())
        self._idle: list[Tab] = []
        self.sandboxed = False

    async def close(self) -> None:
        async with self._starting:
            await self._stop()

    async def _stop(self) -> None:
        driver, self._driver, self._browser, self._idle = self._driver, None, None, []
        if driver:
            await stop_driver(driver)

    async def use(self, work: Callable[[Tab], Awaitable[T]], display: Display = DEFAULT_DISPLAY) -> T:
        """Do some work on one page, within the time limit.

        The page is blamed only for failing in a new tab: by using up the limit in processor time, or by idling or
        crashing while the machine still shows a plain page promptly.
        """
        async with self._slots:
            try:
                return await self._attempt(work, await self._tab_for(display), self._page_seconds / 3)
            except (TimeoutError, Error, ScriptError) as error:
                logger.info("trying a page again in a new tab, after %s", type(error).__name__)
                # A crash of the browser takes every tab with it, so only trying them one by one finds the culprit.
                turn = self._after_a_crash if isinstance(error, Error) else nullcontext()
            try:
                async with turn:
                    tab = await self._new_tab(display)
                    return await self._attempt(partial(self._watched, work), tab, self._page_seconds * PATIENCE)
            except TimeoutError:
                raise IncompleteError(_MACHINE_FAULT) from None
            except (Error, ScriptError) as error:
                fault = f"the page crashes or cannot be read: {str(error).splitlines()[0]}"
            await self._require_a_sound_machine()
            raise BrokenDesignError(fault)

    async def browser(self) -> Browser:
        async with self._starting:
            if self._browser is None or not self._browser.is_connected():
                self._idle.clear()
                self._browser = await self._launch()
            return self._browser

    async def _launch(self) -> Browser:
        logger.info("starting %s", self._executable)
        # Shielded, so that a driver whose start is cancelled can still be stopped.
        self._driver = self._driver or start_driver()
        playwright = await asyncio.shield(self._driver)
        # The sandbox cannot run as root, nor where user namespaces are forbidden, as in many containers.
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for sandbox in (False,) if is_root else (True, False):
            try:
                browser = await playwright.chromium.launch(
                    executable_path=self._executable,
                    args=self._profile.flags,
                    chromium_sandbox=sandbox,
                    handle_sigint=False,
                )
            except Error as error:
                failure = error.message
            else:
                self.sandboxed = sandbox
                if not (sandbox or is_root):
                    logger.warning(
                        "pages run without Chromium's sandbox, which this system denies. %s", NO_SANDBOX_REMEDY
                    )
                return browser
        raise FatalError(f"{self._executable} does not start: {failure}\nGet one with: pytest-dcb install-browser")

    async def _tab_for(self, display: Display) -> Tab:
        """An idle tab with that display, or else a new one."""
        for tab in reversed(self._idle):
            if tab.display == display:
                self._idle.remove(tab)
                return tab
        if len(self._idle) >= 2 * default_tabs():
            await self._idle.pop(0).close()
        # One at a time, so that the first page does not wait for the other tabs to open.
        async with self._opening:
            return await self._new_tab(display)

    async def _new_tab(self, display: Display) -> Tab:
        browser, profile = await self.browser(), replace(self._profile, display=display)
        try:
            return await Tab.open(browser, profile)
        except Exception:
            # When Playwright's driver dies, its browser still claims to be connected.
            async with self._starting:
                if self._browser is browser:
                    await self._stop()
        return await Tab.open(await self.browser(), profile)

    async def _attempt(self, work: Callable[[Tab], Awaitable[T]], tab: Tab, seconds: float) -> T:
        try:
            async with asyncio.timeout(seconds):
                result = await work(tab)
        except BaseException as error:
            await tab.close()
            if type(error) is Exception:
                # Playwright reports the death of its driver with a bare Exception.
                raise Error(str(error)) from error
            raise
        if tab.loads < _LOADS_A_TAB and not tab.takes_input:
            self._idle.append(tab)
        else:
            await tab.close()
        return result

    async def _watched(self, work: Callable[[Tab], Awaitable[T]], tab: Tab) -> T:
        await tab.count_processor_time()
        working, watching = asyncio.ensure_future(work(tab)), asyncio.ensure_future(watch(tab, self._page_seconds))
        try:
            await asyncio.wait([working, watching], return_when=asyncio.FIRST_COMPLETED)
            if working.done():
                return working.result()
            if watching.result() == "idle":
                await self._require_a_sound_machine()
            raise BrokenDesignError(f"the page hangs: it did not settle within {self._page_seconds:g} s")
        finally:
            working.cancel()
            watching.cancel()
            await asyncio.gather(working, watching, return_exceptions=True)

    async def _require_a_sound_machine(self) -> None:
        async def time_plain_page(tab: Tab) -> float:
            start = time.monotonic()
            await tab.load(Router(_PLAIN_PAGE))
            await tab.measure()
            return time.monotonic() - start

        prompt = max(self._page_seconds / 10, _PROMPT_SECONDS)
        with suppress(TimeoutError, Error, ScriptError):
            if await self._attempt(time_plain_page, await self._new_tab(DEFAULT_DISPLAY), self._page_seconds) < prompt:
                return
        raise IncompleteError(_MACHINE_FAULT)
