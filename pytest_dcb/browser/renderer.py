"""Renders a design to a capture and a screenshot, and caches both in the store."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self
from weakref import WeakValueDictionary

from pytest_dcb.browser.actions import Actions, Interaction
from pytest_dcb.browser.blocked import ruinous_loss
from pytest_dcb.browser.capture import Capture
from pytest_dcb.browser.executable import find_chromium, version_of
from pytest_dcb.browser.hosts import AllowedHosts, is_public
from pytest_dcb.browser.network import Router, known_content
from pytest_dcb.browser.profile import BrowserOptions, RenderProfile, installed_fonts
from pytest_dcb.code_version import code_version
from pytest_dcb.components.builder import Builder
from pytest_dcb.design import Design, Response, file_digest
from pytest_dcb.display import DEFAULT_DISPLAY, Display, is_phone
from pytest_dcb.errors import BrokenDesignError, IncompleteError
from pytest_dcb.store import Store, key_of

if TYPE_CHECKING:
    from pytest_dcb.browser.chromium import Chromium
    from pytest_dcb.browser.tab import Tab

logger = logging.getLogger(__name__)

MAX_FULL_SIZE_DESIGNS = 100
"""A report of more has no room for full-size pictures, and half-size ones take a third of the work to draw."""


def _screenshot_keys(key: str, half: bool) -> list[str]:
    """The store keys of the screenshots that are large enough. A new screenshot goes under the last."""
    return [key, f"{key}-half"] if half else [key]


def has_screenshot(store: Store, key: str, *, half: bool) -> bool:
    return any(store.path("screenshots", name).is_file() for name in _screenshot_keys(key, half))


def stored_screenshot(store: Store, key: str, *, half: bool) -> bytes | None:
    """`half` says that one of half the size is enough."""
    return next(filter(None, (store.get("screenshots", name, bytes) for name in _screenshot_keys(key, half))), None)


class Identity(NamedTuple):
    """A design with the files that its page loads, and the keys that follow from them."""

    design: Design
    capture_key: str
    """Covers all that determines a capture: the page, the files that it loads, the render profile and our code."""
    content_key: str
    """Covers the page, its files, the display and any steps. Paid results under it outlive a browser update."""


@dataclass(frozen=True)
class Rendering:
    key: str
    capture: Capture
    screenshot: bytes | None = None
    identity: Identity | None = None

    def require_scorable(self) -> None:
        """Raises `BrokenDesignError` for the model's fault, and `IncompleteError` for a blocked request."""
        if self.capture.excess:
            raise BrokenDesignError(f"the page {self.capture.excess}")
        if loss := ruinous_loss(self.capture, self.identity.design if self.identity else None):
            raise IncompleteError(loss)
        if self.capture.scrambled:
            raise BrokenDesignError("the page is scrambled: most of its text is printed over other text")
        if self.capture.blank:
            thrown = f" It threw {self.capture.errors[0]}" if self.capture.errors else ""
            raise BrokenDesignError(f"the page is blank: it shows no text, control or media.{thrown}")


class Renderer:
    """Looks for the browser only when its profile is needed, and starts it only on a cache miss.

    It serves one event loop at a time. Leaving `async with` closes the browser, and it can then be used again.
    """

    def __init__(self, store: Store, options: BrowserOptions | None = None) -> None:
        self.store, self.options = store, options or BrowserOptions()
        self._allowed = AllowedHosts(frozenset(host.lower() for host in self.options.allow_hosts), store)
        self._chromium: Chromium | None = None
        self._builder = Builder(store)
        self._loading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        chromium, self._chromium = self._chromium, None
        if chromium:
            await chromium.close()
        self._builder.reset()

    @cached_property
    def _executable(self) -> Path:
        return find_chromium(self.options.executable, self.store)

    @cached_property
    def profile(self) -> RenderProfile:
        """With the default display. Raises `UsageError` if there is no browser."""
        version = version_of(self._executable, self.store)
        return RenderProfile(version, installed_fonts(), tuple(sorted(self._allowed.hosts)))

    @cached_property
    def _environment_key(self) -> str:
        return key_of(self.profile, code_version())

    @property
    def chromium(self) -> Chromium:
        if self._chromium is None:
            # Playwright is slow to import, and a cached run never needs it.
            from pytest_dcb.browser.chromium import Chromium

            self._chromium = Chromium(self._executable, self.profile, self.options.page_seconds)
        return self._chromium

    @property
    def allows_cdns(self) -> bool:
        return self._allowed.has_cdns

    def router(self, design: Design) -> Router:
        return Router(design, self._allowed)

    def identify(
        self, design: Design, display: Display = DEFAULT_DISPLAY, interaction: Interaction | None = None
    ) -> Identity:
        """Uses the list of files that the page asked for when it was last loaded, so it needs no browser."""
        names = self.store.get("needs", self._page_key(design, display, interaction), list[str]) or []
        return self._identity(
            design, display, interaction, {name: known_content(design, self._allowed, name) for name in names}
        )

    async def render(
        self,
        design: Design,
        display: Display = DEFAULT_DISPLAY,
        interaction: Interaction | None = None,
        *,
        screenshot: bool = False,
        half: bool = False,
    ) -> Rendering:
        """Load the page, unless the store has it. Raises `BrokenDesignError` if it hangs or crashes."""
        async with self._loading.setdefault(design.html_digest, asyncio.Lock()):
            identity = self.identify(design, display, interaction)
            key = identity.capture_key
            picture = stored_screenshot(self.store, key, half=half) if screenshot else None
            if (picture or not screenshot) and (capture := self.store.get("captures", key, Capture)):
                logger.debug("cache hit: capture of %s", design.path or design.digest)
                return Rendering(key, capture, picture, identity)
            return await self.load(design, display, interaction, screenshot, half)

    def _page_key(self, design: Design, display: Display, interaction: Interaction | None) -> str:
        return key_of(
            design.html_digest,
            design.route,
            design.served,
            display,
            interaction and interaction.key,
            self._environment_key,
        )

    def _identity(
        self,
        design: Design,
        display: Display,
        interaction: Interaction | None,
        requested: Mapping[str, bytes | Response | None],
    ) -> Identity:
        digests = {name: file_digest(content) for name, content in requested.items()}
        # A public host's files are taken not to change, so a new store does not pay for verdicts again.
        found = {name: digest for name, digest in digests.items() if digest and not is_public(name)}
        content: list[object] = [design.html_digest, found, self.profile.allowed_hosts]
        if design.route != "/":
            content.append(design.route)
        if display != DEFAULT_DISPLAY:
            content.append(display)
        if interaction:
            content.append(interaction.key)
        return Identity(
            design.including(requested), key_of(self._page_key(design, display, interaction), digests), key_of(*content)
        )

    async def load(
        self, design: Design, display: Display, interaction: Interaction | None, screenshot: bool, half: bool = False
    ) -> Rendering:
        """As `render`, whatever the store has."""
        router, start = self.router(design), time.monotonic()
        # A phone's picture is small already.
        scale = 0.5 if half and not is_phone(display.viewport) else 1
        sources = router.files

        async def work(tab: Tab) -> tuple[Capture, bytes | None]:
            nonlocal router
            router = self.router(page)
            router.files.update(sources)
            if interaction:
                await tab.load_for_input(router)
                await interaction.perform(Actions(tab))
            else:
                await tab.load(router)
            capture = await tab.measure()
            wanted = screenshot and not capture.excess
            return capture, await tab.screenshot(capture, scale) if wanted else None

        try:
            page = await self._builder.page_of(design, sources)
            capture, picture = await self.chromium.use(work, display)
        finally:
            # Also for a page that hangs, whose files are still part of the design.
            if router.files:
                self.store.put("needs", self._page_key(design, display, interaction), sorted(router.files))
        logger.info("loaded %s in %.2f s", design.path or design.digest, time.monotonic() - start)
        identity = self._identity(design, display, interaction, router.files)
        # An outage passes, so what it did to the page is not stored where the next run looks.
        key = key_of(identity.capture_key, capture.digest) if router.allowed_host_failed else identity.capture_key
        if picture:
            self.store.put("screenshots", _screenshot_keys(key, half)[-1], picture)
        self.store.put("captures", key, capture)
        return Rendering(key, capture, picture, identity)
