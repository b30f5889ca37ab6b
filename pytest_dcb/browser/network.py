"""Answers a page's requests: the page itself, files in its folder, allowed hosts, and nothing else."""

import mimetypes
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from pytest_dcb.browser.blocked import ICON_LIBRARY_STAND_IN, ORIGIN, is_icon_library
from pytest_dcb.browser.capture import Blocked
from pytest_dcb.design import Design
from pytest_dcb.store import Store, key_of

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
_MAX_REDIRECTS = 5


class Response(Struct):
    body: bytes
    headers: dict[str, str]
    status: int = 200


@dataclass(frozen=True)
class AllowedHosts:
    """Hosts that pages may load from. Only GET is sent, and each answer is stored, so reruns see the same."""

    hosts: frozenset[str]
    store: Store

    def allow(self, url: str) -> bool:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and not self.hosts.isdisjoint({parts.hostname, parts.netloc})

    async def fetch(self, url: str) -> Response | str:
        """The answer, or the address that could not be loaded."""
        import httpx

        if reply := self.store.get("responses", key_of(url), Response):
            return reply
        target = url
        async with httpx.AsyncClient(timeout=10) as client:
            for _ in range(_MAX_REDIRECTS):
                try:
                    response = await client.get(target) if self.allow(target) else None
                except (httpx.HTTPError, httpx.InvalidURL):
                    break
                if response is not None and response.is_success:
                    kind = response.headers.get("content-type", "application/octet-stream")
                    reply = Response(response.content, {"content-type": kind, "access-control-allow-origin": "*"})
                    self.store.put("responses", key_of(url), reply)
                    return reply
                if response is None or response.next_request is None:
                    break
                target = str(response.next_request.url)
        return target


@dataclass
class Router:
    """The requests of one load."""

    design: Design
    allowed: AllowedHosts | None = None
    blocked: set[Blocked] = field(default_factory=set)
    files: dict[str, bytes | None] = field(default_factory=dict)
    """Each of the design's files that was asked for, or None if it is missing."""
    allowed_host_failed: bool = False
    _served: bool = False

    def allow_reload(self) -> None:
        self._served = False

    async def answer(self, url: str, kind: str, method: str, is_page: bool) -> Response | None:
        if is_page:
            # "No content" leaves the page where it is, wherever it tries to go.
            first, self._served = not self._served, True
            return (
                Response(self.design.html.encode(errors="replace"), _PAGE_HEADERS) if first else Response(b"", {}, 204)
            )
        if url.startswith(PAGE_URL):
            name = unquote(urlsplit(url).path).lstrip("/")
            content = self.files[name] = self.design.file(name)
            if content is not None:
                media_type = mimetypes.guess_type(Path(name).name)[0] or "application/octet-stream"
                return Response(content, {"content-type": media_type, "cache-control": "no-store"})
        elif self.allowed and method == "GET" and self.allowed.allow(url):
            fetched = await self.allowed.fetch(url)
            if isinstance(fetched, Response):
                return fetched
            url, self.allowed_host_failed = fetched, True
        self.blocked.add(Blocked(url[:500], kind))
        if kind == "script" and is_icon_library(url):
            return Response(
                ICON_LIBRARY_STAND_IN, {"content-type": "text/javascript", "access-control-allow-origin": "*"}
            )
        return None
