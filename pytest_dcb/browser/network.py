"""Answers a page's requests: the page itself, its own files or server, allowed hosts, and nothing else."""

import mimetypes
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from pytest_dcb.browser.blocked import ICON_LIBRARY_STAND_IN, is_icon_library, is_source_file
from pytest_dcb.browser.capture import Blocked
from pytest_dcb.browser.dev_servers import page_without_dev_tools, script_without_dev_tools
from pytest_dcb.browser.hosts import AllowedHosts
from pytest_dcb.browser.libraries import is_injected_by_host
from pytest_dcb.design import ORIGIN, Design, PageRequest, Response
from pytest_dcb.store import key_of

PAGE_URL = f"{ORIGIN}/"
PROBE_URL = f"{ORIGIN}/.dcb-probe"
"""The settling script asks for this to learn that its earlier requests have been answered."""

# No dialogs, pop-ups or downloads. Requests are left to the router, which has to see them to list them.
_PAGE_HEADERS = {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": "sandbox allow-scripts allow-same-origin",
    # Blocks nothing. Its reports tell the settling script of each request as it starts.
    "content-security-policy-report-only": "script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; "
    "img-src 'none'; font-src 'none'; connect-src 'none'",
    "x-dns-prefetch-control": "off",
    "cache-control": "no-store",
}


class Reply(Struct):
    """What the browser is sent."""

    body: bytes
    headers: dict[str, str]
    status: int = 200


def _page_of(design: Design) -> Reply:
    html = page_without_dev_tools(design.html) if design.served else design.html
    return Reply(html.encode(errors="replace"), _PAGE_HEADERS)


def _reply_of(response: Response) -> Reply:
    headers = {"content-type": response.media_type, "access-control-allow-origin": "*", "cache-control": "no-store"}
    return Reply(response.body, response.headers | headers, response.status)


def known_content(design: Design, allowed: AllowedHosts, name: str) -> bytes | Response | None:
    """What a name in `Router.files` would get now, as far as can be told without asking a server."""
    if name.startswith(("/", "http://", "https://")):
        return design.response(name) or allowed.stored(name)
    return design.file(name)


@dataclass
class Router:
    """The requests of one load."""

    design: Design
    allowed: AllowedHosts | None = None
    blocked: set[Blocked] = field(default_factory=set)
    files: dict[str, bytes | Response | None] = field(default_factory=dict)
    """Each file or response that was asked for, or None if there was none."""
    allowed_host_failed: bool = False
    in_steps: bool = False
    """The page has loaded, and a criterion's steps are being done on it."""
    _served: bool = False
    _sent: str = ""

    def allow_reload(self) -> None:
        self._served = False

    async def answer(self, request: PageRequest, is_page: bool) -> Reply | None:
        if is_page:
            # "No content" leaves the page where it is, wherever it tries to go.
            first, self._served = not self._served, True
            return _page_of(self.design) if first else Reply(b"", {}, 204)
        if not request.url.startswith(PAGE_URL):
            return await self._from_another_host(request)
        if self.design.served:
            return await self._from_its_server(request)
        return self._from_its_files(request)

    def _from_its_files(self, request: PageRequest) -> Reply | None:
        name = unquote(urlsplit(request.url).path).lstrip("/")
        content = self.files[name] = self.design.file(name)
        if content is None or (request.kind == "script" and is_source_file(name)):
            return self._block(request.url, request.kind)
        media_type = mimetypes.guess_type(Path(name).name)[0] or "application/octet-stream"
        return Reply(content, {"content-type": media_type, "cache-control": "no-store"})

    async def _from_its_server(self, request: PageRequest) -> Reply | None:
        # Many apps read their data with POST. The other methods only change things, which takes a user's step.
        if (request.method not in ("GET", "POST") and not self.in_steps) or is_injected_by_host(request.target):
            return self._block(request.url, request.kind)
        if self.in_steps and request.kind in ("fetch", "xhr", "document"):
            request = replace(request, after=self._sent)
            if request.method != "GET":
                self._sent = key_of(request.name)
        response = self.design.response(request.name)
        if response is None and self.design.server:
            response = await self.design.server.fetch(request)
        self.files[request.name] = response
        # A single-page app's server answers any unknown path with its page.
        if response is None or (request.kind in ("script", "stylesheet") and "html" in response.media_type):
            return self._block(request.url, request.kind)
        if response.problem:
            self._block(request.url, request.kind)
        return _reply_of(script_without_dev_tools(response) if request.kind == "script" else response)

    async def _from_another_host(self, request: PageRequest) -> Reply | None:
        url = request.url
        if request.method != "GET":
            return self._block(url, request.kind)
        response = self.design.response(url)
        if response is None and self.allowed and self.allowed.allow(url):
            fetched = await self.allowed.fetch(url)
            if isinstance(fetched, str):
                url, self.allowed_host_failed = fetched, True
            else:
                response = fetched
        self.files[request.url] = response
        return _reply_of(response) if response and not response.problem else self._block(url, request.kind)

    def _block(self, url: str, kind: str) -> Reply | None:
        """Notes the loss, and returns a stand-in if there is one."""
        self.blocked.add(Blocked(url[:500], kind))
        if kind == "script" and is_icon_library(url):
            return _reply_of(Response(ICON_LIBRARY_STAND_IN, "text/javascript"))
        return None
