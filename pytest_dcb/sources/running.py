"""Designs that a running app serves: `url:TEMPLATE`, and the address that an agent or the API's caller gives."""

from __future__ import annotations

import asyncio
import logging
import re
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, urlsplit

from w3lib.encoding import html_to_unicode

from pytest_dcb.design import MAX_FOLDER_BYTES, MAX_PAGE_BYTES, ORIGIN, Design, PageRequest, Response
from pytest_dcb.errors import IncompleteError, UsageError
from pytest_dcb.sources.base import DesignSpec, SourceOutput
from pytest_dcb.sources.url_secrets import UrlSecrets

if TYPE_CHECKING:
    from ssl import SSLContext

    import httpx

ANSWER_SECONDS = 60
"""A dev server compiles a page when it is first asked for."""
_MAX_REDIRECTS = 10
# These describe the browser's own connection, or the address at which the browser believes the page to be.
_NOT_PASSED_ON = {"host", "origin", "referer", "cookie", "content-length", "accept-encoding", "connection"}
# Headers that pages read: totals and paging, and those of htmx, Inertia and Next. Others differ with each request.
_DATA_HEADER = re.compile(r"content-range|link|x-total.*|x-(?:\w+-)?pag(?:e|ination).*|hx-.+|x-inertia.*|x-action-.+")
_SIGN_IN = re.compile(r"/(?:log[_-]?in|sign[_-]?in|auth|sso)\b", re.IGNORECASE)
_URL = re.compile(r"\s*https?://[^\s<>]+\s*", re.IGNORECASE)

# httpcore logs each response's headers, where a redirect or a cookie can hold the address's secret.
_asking_an_app = ContextVar("asking_an_app", default=False)
logging.getLogger("httpcore.http11").addFilter(lambda _: not _asking_an_app.get())


@dataclass(frozen=True)
class Url:
    """The address of a running app, as a design."""

    address: str = field(repr=False)


def is_url(text: str) -> bool:
    return bool(_URL.fullmatch(text))


def _parts_of(address: str) -> SplitResult:
    """The message never quotes the address, which may hold a secret."""
    try:
        parts = urlsplit(address.strip())
        if is_url(address) and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise UsageError("the app's URL is not a web address. Write one such as http://127.0.0.1:5173/")


@cache
def _ssl_context() -> SSLContext:
    import httpx

    return httpx.create_ssl_context()


class AppServer:
    """Asks one origin on a page's behalf. Each request is sent once, and its answer is kept for the design."""

    def __init__(self, parts: SplitResult, secrets: UrlSecrets) -> None:
        import httpx

        self.responses: dict[str, Response] = {}
        self._secrets, self._cookies = secrets, httpx.Cookies()
        try:
            url = httpx.URL(parts.geturl())
        except httpx.InvalidURL:
            raise IncompleteError("the app's URL holds a character that no web address can") from None
        self._place = url.scheme, url.host, url.port
        self.origin = f"{url.scheme}://{url.netloc.decode()}"
        self._own_address = re.compile(re.escape(self.origin).encode() + rb"(?![\w.:@-])")
        self._login = httpx.BasicAuth(url.username, url.password) if url.userinfo else httpx.Auth()
        self._asked: dict[str, asyncio.Future[Response]] = {}
        self._size = 0

    async def fetch(self, request: PageRequest) -> Response:
        if request.name not in self._asked:
            self._asked[request.name] = asyncio.ensure_future(self.ask(request))
        # A load that is tried again in a new tab goes on waiting for the same answer.
        self.responses[request.name] = await asyncio.shield(self._asked[request.name])
        return self.responses[request.name]

    async def ask(self, request: PageRequest) -> Response:
        """The answer, after any redirects. A failure is an answer too."""
        import httpx

        asking = _asking_an_app.set(True)
        try:
            async with asyncio.timeout(ANSWER_SECONDS), httpx.AsyncHTTPTransport(verify=_ssl_context()) as transport:
                return await self._follow(transport, request)
        except TimeoutError:
            failure = f"gave no answer within {ANSWER_SECONDS} s"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            failure = f"could not be reached ({type(error).__name__})"
        except IncompleteError as error:
            failure = str(error)
        finally:
            _asking_an_app.reset(asking)
        return Response.failed(failure)

    async def _follow(self, transport: httpx.AsyncHTTPTransport, asked: PageRequest) -> Response:
        """Uses the bare transport, since httpx's client logs each address with its secrets."""
        import httpx

        reveal = self._secrets.reveal
        headers = {name: reveal(value.encode()) for name, value in asked.headers.items() if name not in _NOT_PASSED_ON}
        url = httpx.URL(self.origin + reveal(asked.target.encode()).decode())
        method, body = asked.method, reveal(asked.body)
        for redirects in range(_MAX_REDIRECTS):
            pairs = [(name.encode(), value) for name, value in {"accept-encoding": b"gzip", **headers}.items()]
            request = next(self._login.auth_flow(httpx.Request(method, url, headers=pairs, content=body)))
            self._cookies.set_cookie_header(request)
            response = await transport.handle_async_request(request)
            response.request = request
            self._cookies.extract_cookies(response)
            if not response.has_redirect_location:
                return await self._read(response, url.raw_path.decode() if redirects else "")
            await response.aclose()
            url = url.join(response.headers["location"])
            if (url.scheme, url.host, url.port) != self._place:
                raise IncompleteError(f"redirects to another origin, {url.scheme}://{url.netloc.decode()}")
            if response.status_code not in (307, 308):
                method, body = "GET", b""
        raise IncompleteError(f"redirects more than {_MAX_REDIRECTS} times")

    async def _read(self, response: httpx.Response, redirected_to: str) -> Response:
        media_type, body = response.headers.get("content-type", "application/octet-stream"), bytearray()
        if media_type.startswith("text/event-stream"):
            # It never ends.
            return Response(b"", media_type, 204)
        async for piece in response.aiter_bytes():
            body += piece
            self._size += len(piece)
            if len(body) > MAX_PAGE_BYTES or self._size > MAX_FOLDER_BYTES:
                raise IncompleteError(f"passes the limit of {MAX_PAGE_BYTES:,} bytes a file or {MAX_FOLDER_BYTES:,}")
        if "javascript" in media_type:
            self._secrets.add_environment_in(bytes(body))
        headers = {
            name: self._for_the_page(value.encode()).decode()
            for name, value in response.headers.items()
            if _DATA_HEADER.fullmatch(name)
        }
        if redirected_to:
            headers["content-location"] = self._secrets.hide_in_route(redirected_to)
        return Response(self._for_the_page(bytes(body)), media_type, response.status_code, headers)

    def _for_the_page(self, content: bytes) -> bytes:
        """The app's links to itself must lead to the frozen copy."""
        return self._own_address.sub(ORIGIN.encode(), self._secrets.hide(content))


def _with_route(parts: SplitResult, route: str | None) -> SplitResult:
    """A brief's route is added to the app's address, unless the address already ends with it."""
    if not route:
        return parts
    added, path = urlsplit(route), parts.path
    if not path.rstrip("/").endswith(added.path.rstrip("/")):
        path = path.rstrip("/") + added.path
    query = "&".join(filter(None, [parts.query, added.query]))
    return parts._replace(path=path, query=query, fragment=added.fragment or parts.fragment)


async def open_app(address: str, route: str | None = None, secrets: UrlSecrets | None = None) -> Design:
    """The page at an address, as a design that asks the server for all else that it loads.

    Raises `IncompleteError` unless the server answers with a page.
    """
    parts = _parts_of(address)
    secrets, parts = secrets or UrlSecrets(parts), _with_route(parts, route)
    server = AppServer(parts, secrets)
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    page = await server.ask(PageRequest(ORIGIN + target, headers={"accept": "text/html,*/*"}))
    target = page.headers.get("content-location", target)
    route = secrets.hide_in_route(target + (f"#{parts.fragment}" if parts.fragment else ""))
    where = server.origin + re.split("[?#]", route)[0]
    if page.problem:
        raise IncompleteError(f"{where} {page.problem}. Check that the app runs and compiles")
    if _SIGN_IN.search(urlsplit(route).path) and not _SIGN_IN.search(parts.path):
        raise IncompleteError(
            f"the app redirects to its sign-in page, {where}. Put a token in the URL, or turn sign-in off. "
            "To score that page, give its own address"
        )
    if "html" not in page.media_type:
        raise IncompleteError(f"{where} is {page.media_type[:60]}, not a page")
    return Design(html_to_unicode(page.media_type, page.body)[1], route=route, served=True, server=server)


class RunningSource:
    """Opens an app once a run for each design. `{brief}` and `{sample}` in the address stand for its id and number."""

    hosted = False

    def __init__(self, template: str) -> None:
        self._template, self._secrets = template, UrlSecrets(_parts_of(template.replace("{sample}", "1")))
        if re.search(r"\{(?!brief\}|sample\})\w*\}", template):
            raise UsageError("`url:` fills in only {brief} and {sample}. Remove the other name in braces.")
        self._opened: dict[tuple[str, int], Design] = {}

    async def lookup(self, spec: DesignSpec) -> SourceOutput:
        if spec.sample > 1 and "{sample}" not in self._template:
            raise IncompleteError("the app has one design a brief. For more samples, put {sample} in its URL")
        key = spec.brief.id, spec.sample
        if key not in self._opened:
            address = self._template.replace("{brief}", spec.brief.id).replace("{sample}", str(spec.sample))
            self._opened[key] = await open_app(address, spec.brief.route, self._secrets)
        return SourceOutput(self._opened[key])
