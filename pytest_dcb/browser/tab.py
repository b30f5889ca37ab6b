"""One browser tab: loads a design, lets it settle, measures it and takes its screenshot."""

from __future__ import annotations

import asyncio
import base64
import json
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import msgspec
from playwright.async_api import Error

from pytest_dcb.browser.capture import Capture
from pytest_dcb.browser.links import linked_page
from pytest_dcb.browser.network import PROBE_URL, Reply, Router
from pytest_dcb.browser.profile import RenderProfile
from pytest_dcb.browser.scripts import FIX_ZOOM, MEASURE, MEASURE_IN_PLACE, MEASURE_VIEW, SETTLE
from pytest_dcb.browser.views import View, add_views
from pytest_dcb.browser.zoom import zoomed
from pytest_dcb.design import ORIGIN, Design, PageRequest
from pytest_dcb.display import is_phone

if TYPE_CHECKING:
    from playwright import async_api

MAX_SCREENSHOT_HEIGHT = 12_000
_MAX_ERRORS = 10
_REST_OF_LIST = "the end of a very long or endless page"
_STORAGE = "cookies,indexeddb,cache_storage,file_systems,service_workers,storage_buckets"
_PHONE_AGENT = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{} Mobile Safari/537.36"
)
_RESTORE_STORAGE = """(saved) => window === top && location.protocol === "https:" &&
  [localStorage, sessionStorage].forEach((storage, n) => {
    storage.clear();
    for (const [key, value] of saved[n]) storage.setItem(key, value);
  })"""


class ScriptError(Exception):
    """One of our scripts threw inside the page."""


def _kind_of(request: async_api.Request) -> str:
    """Chromium gives no type to a worker's scripts. Unlike a picture or a prefetch, they accept any content."""
    headers = request.headers
    is_for_worker = request.resource_type == "other" and headers.get("accept") == "*/*" and "sec-purpose" not in headers
    return "script" if is_for_worker else request.resource_type


class Tab:
    def __init__(
        self, page: async_api.Page, session: async_api.CDPSession, frame_id: str, profile: RenderProfile
    ) -> None:
        self.display, self._viewport = profile.display, profile.display.viewport
        self._is_phone = is_phone(self._viewport)
        self._zoom = 1.0
        self.page, self._session, self._frame_id = page, session, frame_id
        self._router = Router(Design(""))
        self._errors: list[str] = []
        self._is_loading = False
        self._script_turn = asyncio.Lock()
        self._answering: set[asyncio.Task[None]] = set()
        self._views: list[View] = []
        self._unread: list[str] = []
        self._width = 0
        self._linked_page: bytes | None = None
        self.loads = 0
        self.takes_input = False
        """Such a tab is not used again, since its pointer and its history would affect the next page."""

    @classmethod
    async def open(cls, browser: async_api.Browser, profile: RenderProfile, settle_script: str = SETTLE) -> Tab:
        phone = is_phone(profile.display.viewport)
        context = await browser.new_context(
            no_viewport=True,
            has_touch=phone,
            user_agent=_PHONE_AGENT.format(browser.version) if phone else None,
            locale=profile.display.locale,
            timezone_id=profile.time_zone,
            service_workers="block",
            accept_downloads=False,
        )
        page = await context.new_page()
        session = await context.new_cdp_session(page)
        tab = cls(page, session, (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"], profile)
        page.on("pageerror", tab._note_error)
        await context.route("**/*", tab._route)
        await context.add_init_script(settle_script)
        return tab

    async def close(self) -> None:
        with suppress(Exception):
            await self.page.context.close()

    async def load(self, router: Router) -> None:
        """Show the router's page, and let it settle."""
        self._views, self._unread = [], []
        settled = await self._show(router)
        if settled.get("endless"):
            self._unread = [_REST_OF_LIST]
        if settled.get("hasViews") and await self._read_views() != "intact":
            router.allow_reload()
            await self._show(router)

    async def load_for_input(self, router: Router) -> None:
        """As `load`, for a page that is then clicked on. Its forms can be submitted."""
        self._views, self._unread, self._width, self.takes_input = [], [], 0, True
        await self._show(router)
        router.in_steps = True

    async def follow(self, url: str, storage: str, form: str | None = None) -> bool:
        """Go on to the design's page at this address, with the storage of the last. False if there is none."""
        if (linked := await linked_page(self._router, url, form)) is None:
            return False
        url, self._linked_page = linked
        await self.page.add_init_script(f"({_RESTORE_STORAGE})(JSON.parse({json.dumps(storage)}))")
        # The page's own guard cancels a reload, and an address that differs only after the # is no new load.
        await self.page.goto("about:blank")
        self._router.allow_reload()
        await self._go_to(url)
        return True

    async def _read_views(self) -> object:
        """Measure each screen of a page whose words change as it is scrolled. Returns how views.js left the page."""
        step = None
        with suppress(ScriptError):
            while isinstance(step := await self.evaluate("__dcbNextView()"), list):
                self._views.append(View(msgspec.json.decode(await self.run(MEASURE_VIEW), type=Capture), tuple(step)))
        if step == "unfinished":
            self._unread = [_REST_OF_LIST]
        return step

    async def _show(self, router: Router) -> dict[str, bool]:
        """Returns what the settling script found."""
        if self.loads:
            await self._session.send("Storage.clearDataForOrigin", {"origin": ORIGIN, "storageTypes": _STORAGE})
        if "#" in router.design.route:
            # Otherwise the browser would keep the last page, and only scroll.
            await self.page.goto("about:blank")
        self.loads += 1
        await self.resize(self._viewport[0])
        self._router, self._errors = router, []
        return await self._go_to(ORIGIN + router.design.route)

    async def _go_to(self, url: str) -> dict[str, bool]:
        self._is_loading, self._script_turn = True, asyncio.Lock()
        await self.page.goto(url, timeout=0)
        settled = None
        # A page that sabotages the settling is measured as it stands.
        with suppress(ScriptError):
            settled = await self.evaluate("__dcbSettle()")
        self._is_loading = False
        await asyncio.gather(*self._answering)
        if self._is_phone:
            self._zoom = self._width / await self.run(f"{FIX_ZOOM}({self._width})")
        return settled or {}

    async def count_processor_time(self) -> None:
        await self._session.send("Performance.enable")

    async def processor_seconds(self) -> float:
        """What the tab's process has used. Chromium interrupts a running script to answer."""
        metrics = (await self._session.send("Performance.getMetrics"))["metrics"]
        return next((float(metric["value"]) for metric in metrics if metric["name"] == "ProcessTime"), 0.0)

    async def is_waiting(self, within: float) -> bool:
        """Whether the page is still loading, yet is owed no answer and is free to run a script within that time."""
        if self._is_loading and not self._answering:
            with suppress(TimeoutError, Error):
                await asyncio.wait_for(self.evaluate("0"), within)
                return True
        return False

    async def resize(self, width: int) -> None:
        if width == self._width:
            return
        self._width = width
        screen_width, height = self._viewport
        size = {"width": width, "height": height, "screenWidth": screen_width, "screenHeight": height}
        # The layout is full size whatever the scale, and drawing a speck costs far less than drawing the page.
        device = {"deviceScaleFactor": 1, "mobile": self._is_phone, "scale": 1 if self.takes_input else 0.02}
        await self._session.send("Emulation.setDeviceMetricsOverride", size | device)

    async def run(self, script: str) -> Any:
        """Evaluate a script where the page's globals cannot reach it."""
        world = await self._session.send("Page.createIsolatedWorld", {"frameId": self._frame_id, "worldName": "dcb"})
        return await self.evaluate(script, contextId=world["executionContextId"])

    async def measure(self) -> Capture:
        """Unrolls the page's scroll areas, and leaves them so."""
        capture = await self._measure(MEASURE)
        if capture.probed:
            from pytest_dcb.browser.obscured import find_obscured  # Slow to import.

            capture.obscured = await find_obscured(self, capture)
        return capture

    async def measure_in_place(self) -> Capture:
        return await self._measure(MEASURE_IN_PLACE)

    async def _measure(self, script: str) -> Capture:
        capture = msgspec.json.decode(await self.run(script), type=Capture)
        capture.errors, capture.blocked = list(self._errors), sorted(self._router.blocked)
        capture.viewport, capture.zoom = self._viewport, self._zoom
        if not capture.excess:
            capture.unread += self._unread
            add_views(capture, self._views)
        return capture if self._zoom == 1 else zoomed(capture, self._zoom)

    async def screenshot(self, capture: Capture, scale: float = 1) -> bytes:
        """A JPEG of the measured page, `scale` pixels to a CSS pixel, cut at `MAX_SCREENSHOT_HEIGHT`."""
        width, height = round(self._width / self._zoom), min(capture.height, MAX_SCREENSHOT_HEIGHT) / self._zoom
        clip = {"x": 0, "y": 0, "width": width, "height": height, "scale": scale * self._zoom}
        rendering = await self._session.send(
            "Page.captureScreenshot", {"format": "jpeg", "quality": 80, "optimizeForSpeed": True, "clip": clip}
        )
        return base64.b64decode(rendering["data"])

    async def evaluate(self, expression: str, **options: Any) -> Any:
        """Evaluate a script beside the page's own."""
        answer = await self._session.send(
            "Runtime.evaluate", {"expression": expression, "awaitPromise": True, "returnByValue": True, **options}
        )
        if failure := answer.get("exceptionDetails"):
            raise ScriptError(failure.get("exception", {}).get("description", failure["text"]))
        return answer["result"].get("value")

    def _note_error(self, error: Error) -> None:
        message = f"{error.name}: {error.message}"[:300].encode(errors="replace").decode()
        if message not in self._errors and len(self._errors) < _MAX_ERRORS:
            self._errors.append(message)

    async def _route(self, route: async_api.Route) -> None:
        if route.request.url == PROBE_URL:
            await asyncio.gather(*self._answering)
            with suppress(Error):
                await route.fulfill(status=204)
            return
        task = asyncio.ensure_future(self._answer_in_turn(route))
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)
        await task

    async def _answer_in_turn(self, route: async_api.Route) -> None:
        """A script runs as soon as it arrives, so scripts are sent one at a time, in the order of asking."""
        if route.request.resource_type != "script":
            await self._answer(route)
            return
        async with self._script_turn:
            await self._answer(route)
            with suppress(Error):
                await route.request.response()

    async def _answer(self, route: async_api.Route) -> None:
        request = route.request
        with suppress(Error):
            is_page = request.is_navigation_request() and request.frame.parent_frame is None
            body = request.post_data_buffer or b""
            asked = PageRequest(request.url, _kind_of(request), request.method, request.headers, body)
            reply = await self._router.answer(asked, is_page)
            if reply is None:
                await route.abort()
                return
            if is_page and self.takes_input and reply.status == 200:
                reply = self._for_input(reply)
            await route.fulfill(status=reply.status, headers=reply.headers, body=reply.body)

    def _for_input(self, page: Reply) -> Reply:
        """Without `allow-forms` no submit handler runs. The submission itself is stopped like any navigation."""
        policy = {
            "content-security-policy": page.headers["content-security-policy"].replace("sandbox", "sandbox allow-forms")
        }
        return Reply(self._linked_page or page.body, page.headers | policy)
