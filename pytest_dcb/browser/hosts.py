"""The hosts that pages may load from: `--dcb-allow-host` and `--dcb-allow-cdns`."""

import ipaddress
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from msgspec import Struct

from pytest_dcb.cdns import CDN_HOSTS
from pytest_dcb.design import Response
from pytest_dcb.store import Store, key_of

_LOCAL_DOMAINS = (".localhost", ".local", ".internal", ".test", ".lan", ".home.arpa")
_MAX_REDIRECTS = 5


def hosts_to_allow(hosts: Iterable[str], cdns: bool) -> list[str]:
    return [*hosts, *(CDN_HOSTS if cdns else ())]


def is_public(url: str) -> bool:
    """False for a path, and for a server on this machine or its network, where files change as people work."""
    if not url.startswith(("http://", "https://")):
        return False
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(_LOCAL_DOMAINS)


class _StoredResponse(Struct):
    body: bytes
    headers: dict[str, str]


@dataclass(frozen=True)
class AllowedHosts:
    """Only GET is sent. A public host's answers are stored, so reruns see the same. A local server is always asked."""

    hosts: frozenset[str]
    store: Store

    @property
    def has_cdns(self) -> bool:
        return self.hosts.issuperset(CDN_HOSTS)

    def allow(self, url: str) -> bool:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and not self.hosts.isdisjoint({parts.hostname, parts.netloc})

    def stored(self, url: str) -> Response | None:
        if not (self.allow(url) and is_public(url)):
            return None
        found = self.store.get("responses", key_of(url), _StoredResponse)
        return Response(found.body, found.headers["content-type"]) if found else None

    async def fetch(self, url: str) -> Response | str:
        """The answer, which may be a failure, or else the address on another host that it redirects to."""
        import httpx

        if stored := self.stored(url):
            return stored
        target = url
        async with httpx.AsyncClient(timeout=10) as client:
            for _ in range(_MAX_REDIRECTS):
                if not self.allow(target):
                    return target
                try:
                    response = await client.get(target)
                except (httpx.HTTPError, httpx.InvalidURL) as error:
                    return Response.failed(f"could not be reached ({type(error).__name__})")
                if response.next_request is None:
                    break
                target = str(response.next_request.url)
            else:
                return Response.failed(f"redirects more than {_MAX_REDIRECTS} times")
        media_type = response.headers.get("content-type", "application/octet-stream")
        if response.is_success and is_public(url):
            self.store.put("responses", key_of(url), _StoredResponse(response.content, {"content-type": media_type}))
        return Response(response.content, media_type, response.status_code)
