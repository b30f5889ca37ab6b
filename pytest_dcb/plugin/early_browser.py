"""Starts the browser while pytest is still importing the plugin and collecting, if the run is sure to need one."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pytest

from pytest_dcb.browser.hosts import hosts_to_allow
from pytest_dcb.browser.profile import DEFAULT_PAGE_SECONDS, BrowserOptions
from pytest_dcb.browser.renderer import Renderer
from pytest_dcb.concurrency import BackgroundLoop
from pytest_dcb.errors import DcbError
from pytest_dcb.store import Store

if TYPE_CHECKING:
    from pytest_dcb.browser.chromium import Chromium


class EarlyBrowser(NamedTuple):
    """The run's renderer, and the event loop that it works on."""

    renderer: Renderer
    loop: BackgroundLoop


async def _keep_ready(chromium: "Chromium") -> None:
    """Errors are dropped, since the run meets them again when it first needs the browser, and reports them."""
    try:
        with suppress(Exception):
            await chromium.open_idle_tab()
        await asyncio.Event().wait()
    finally:
        await chromium.close()


def early_browser(config: pytest.Config, options: dict[str, Any]) -> EarlyBrowser:
    """`options` are the run's settings, by name. All is closed when pytest ends."""
    store, hosts = (
        Store(Path(options["store"])),
        hosts_to_allow(options.get("allow_host", ()), bool(options.get("allow_cdns"))),
    )
    browser = BrowserOptions(options.get("browser"), hosts, options.get("page_timeout", DEFAULT_PAGE_SECONDS))
    renderer, loop = Renderer(store, browser), BackgroundLoop("dcb-scheduler")
    config.add_cleanup(loop.close)
    runs_nothing = config.option.collectonly or config.option.setupplan or options.get("dry_run")
    if not (runs_nothing or renderer.has_captures):
        with suppress(DcbError):
            loop.submit(_keep_ready(renderer.chromium))
    return EarlyBrowser(renderer, loop)
