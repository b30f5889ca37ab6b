"""Captures of pages, through the store."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec import Struct

from pytest_dcb.browser.blocked import ruinous_loss
from pytest_dcb.browser.capture import Capture
from pytest_dcb.browser.executable import find_chromium, version_of
from pytest_dcb.browser.network import AllowedHosts, Router, file_digest, local_file
from pytest_dcb.design import Design
from pytest_dcb.errors import BrokenDesignError, IncompleteError
from pytest_dcb.store import Store, key_of
from pytest_dcb.version import code_version

if TYPE_CHECKING:
    from pytest_dcb.browser.chromium import Chromium
    from pytest_dcb.browser.tab import Tab

DEFAULT_PAGE_SECONDS = 15.0
MAX_FULL_SIZE_DESIGNS = 100
"""A report of more has no room for full-size pictures, and half-size ones take a third of the work to draw."""


def _screenshot_keys(key: str, half: bool) -> list[str]:
    """The entries that would do, the one to take last."""
    return [key, f"{key}-half"] if half else [key]


def has_screenshot(store: Store, key: str, *, half: bool) -> bool:
    return any(store.path("screenshots", name).is_file() for name in _screenshot_keys(key, half))


def stored_screenshot(store: Store, key: str, *, half: bool) -> bytes | None:
    """`half` says that one of half the size will do."""
    return next(filter(None, (store.get("screenshots", name, bytes) for name in _screenshot_keys(key, half))), None)


@dataclass(frozen=True)
class Rendering:
    key: str
    """Stands for all that determined the capture: the page, its local files, the browser and our scripts."""
    capture: Capture
    screenshot: bytes | None = None
    content_key: str = ""
    """Stands for the page and its local files alone. Paid results hang on it, and so outlive a browser update."""

    def require_scorable(self) -> None:
        if self.capture.excess:
            raise BrokenDesignError(f"the page {self.capture.excess}")
        if loss := ruinous_loss(self.capture):
            raise IncompleteError(loss)
        if self.capture.scrambled:
            raise BrokenDesignError("the page is scrambled: most of its text is printed over other text")
        if self.capture.blank:
            thrown = f" It threw {self.capture.errors[0]}" if self.capture.errors else ""
            raise BrokenDesignError(f"the page is blank: it shows no text, control or media.{thrown}")


class _Needs(Struct):
    """The local files that a page asks for, which only loading it can tell."""

    files: list[str]


class Renderer:
    def __init__(
        self,
        store: Store,
        *,
        browser: str | None = None,
        allow_hosts: Iterable[str] = (),
        page_seconds: float = DEFAULT_PAGE_SECONDS,
    ) -> None:
        self.store = store
        self._executable: Path = find_chromium(browser)
        self.browser_version = version_of(self._executable, store)
        self._allowed = AllowedHosts(frozenset(host.lower() for host in allow_hosts), store)
        self._page_seconds = page_seconds
        self._chromium: Chromium | None = None
        self._loading: dict[str, asyncio.Lock] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._chromium:
            await self._chromium.close()

    @property
    def chromium(self) -> Chromium:
        if self._chromium is None:
            # Playwright is slow to import, and a cached run never needs it.
            from pytest_dcb.browser.chromium import Chromium

            self._chromium = Chromium(self._executable, self._page_seconds)
        return self._chromium

    def router(self, page: Design) -> Router:
        return Router(page, self._allowed)

    def known_keys(self, page: Design) -> tuple[str, str]:
        """The key and the content key that this page's shot has, if it has been taken. Needs no browser."""
        needs = self.store.get("needs", self._base_key(page), _Needs)
        return self._keys(page, {name: file_digest(local_file(page, name)) for name in needs.files} if needs else {})

    async def render(self, page: Design, *, screenshot: bool = False, half: bool = False) -> Rendering:
        """Load the page, unless the store has it. Raises `BrokenDesignError` if it hangs or crashes."""
        async with self._loading.setdefault(page.digest, asyncio.Lock()):
            key, content_key = self.known_keys(page)
            picture = stored_screenshot(self.store, key, half=half) if screenshot else None
            if (picture or not screenshot) and (capture := self.store.get("captures", key, Capture)):
                return Rendering(key, capture, picture, content_key)
            return await self._shoot_anew(page, screenshot, half)

    def _base_key(self, page: Design) -> str:
        return key_of(page.digest, self.browser_version, code_version(), sorted(self._allowed.hosts))

    def _keys(self, page: Design, files: dict[str, str]) -> tuple[str, str]:
        found = {name: digest for name, digest in files.items() if digest}
        return key_of(self._base_key(page), files), key_of(page.digest, found, sorted(self._allowed.hosts))

    async def _shoot_anew(self, page: Design, screenshot: bool, half: bool) -> Rendering:
        async def work(tab: Tab) -> tuple[Router, Capture, bytes | None]:
            router = self.router(page)
            await tab.load(router)
            capture = await tab.measure()
            wanted = screenshot and not capture.excess
            return router, capture, await tab.screenshot(capture, 0.5 if half else 1) if wanted else None

        router, capture, picture = await self.chromium.use(work)
        key, content_key = self._keys(page, router.files)
        if router.allowed_host_failed:
            # An outage passes, so what it did to the page is not filed where the next run looks.
            key = key_of(key, capture)
        elif router.files:
            self.store.put("needs", self._base_key(page), _Needs(sorted(router.files)))
        if picture:
            self.store.put("screenshots", _screenshot_keys(key, half)[-1], picture)
        self.store.put("captures", key, capture)
        return Rendering(key, capture, picture, content_key)
