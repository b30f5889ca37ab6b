"""Sends one request over HTTP and reads its event stream, with no retry. Only this module uses httpx."""

import asyncio
import json
import logging
import socket
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from contextvars import ContextVar
from typing import Any
from urllib.parse import urlsplit

import httpx
from httpx_sse import EventSource

from pytest_dcb.errors import FatalError
from pytest_dcb.llm.activity import Activity, SilenceError
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.failures import RequestError, error_from
from pytest_dcb.llm.messages import Reply
from pytest_dcb.llm.providers import adapter_for
from pytest_dcb.llm.providers.base import Adapter

_CONNECT_SECONDS = 15
# A stream spends a few hundred bytes on each token.
_SPARE_BYTES, _BYTES_A_TOKEN, _MAX_BYTES = 16_000_000, 1_000, 500_000_000
# What Linux and Windows call TCP_KEEPIDLE, macOS calls TCP_KEEPALIVE.
_KEEP_ALIVE = {"TCP_KEEPIDLE": 60, "TCP_KEEPALIVE": 60, "TCP_KEEPINTVL": 15, "TCP_KEEPCNT": 4}
NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.LocalProtocolError)

# httpx logs each request's whole address, with any password or key in it. Only the lines on our requests are dropped.
_sending = ContextVar("sending", default=False)
logging.getLogger("httpx").addFilter(lambda _: not _sending.get())


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _feed(adapter: Adapter, event: Any) -> None:
    if isinstance(event, dict):
        if event.get("error") or "error" in (event.get("type"), event.get("object")):
            raise error_from(event)
        adapter.feed(event)


async def _keep_alive(event: str, details: dict[str, Any]) -> None:
    """Turn on TCP keep-alive as soon as a connection is made, since a model may think before the first header.

    It stops a router from dropping a quiet connection, and finds out within two minutes if one has.
    """
    if event.endswith(".connect_tcp.complete"):
        connection = details["return_value"].get_extra_info("socket")
        with suppress(OSError, AttributeError):
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _KEEP_ALIVE.items():
            with suppress(OSError, AttributeError):
                connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


async def _bounded(response: httpx.Response, endpoint: Endpoint, hear: Callable[[], None]) -> AsyncGenerator[bytes]:
    """The body as it arrives, unpacked. It is measured here, since a parser would wait for the end of a line."""
    size, limit = 0, min(_SPARE_BYTES + _BYTES_A_TOKEN * endpoint.output_cap, _MAX_BYTES)
    async for chunk in response.aiter_bytes():
        hear()
        if (size := size + len(chunk)) > limit:
            raise RequestError("final", f"the answer is longer than {limit:,} bytes", remedy="Check the base URL")
        yield chunk


def _says_html(response: httpx.Response) -> bool:
    return "html" in response.headers.get("content-type", "")


async def _read(adapter: Adapter, response: httpx.Response, chunks: AsyncGenerator[bytes]) -> None:
    body = httpx.Response(200, headers={"content-type": "text/event-stream"}, content=chunks)
    if response.status_code != 200 or "json" in response.headers.get("content-type", ""):
        await body.aread()
        if response.status_code != 200:
            raise error_from(_parsed(body.text), response.status_code, response.headers)
        # Some servers answer in one piece, although they were asked to stream.
        _feed(adapter, _parsed(body.text))
        return
    # Some servers call their stream HTML too, so only a lack of events tells.
    web_page = _says_html(response)
    async with aclosing(EventSource(body).aiter_sse()) as events:
        async for event in events:
            web_page = False
            if event.data.strip() == "[DONE]":
                return
            # An event that is broken, and not merely unknown, may have held a part of the page.
            _feed(adapter, json.loads(event.data) if event.data.lstrip().startswith("{") else None)
            if adapter.ended:
                return
    if web_page:
        raise RequestError("passing", "the answer is a web page. Check the base URL", billed=False)


class Transport:
    """The pool of HTTP connections that all requests share."""

    def __init__(self, activity: Activity) -> None:
        timeout = httpx.Timeout(None, connect=_CONNECT_SECONDS)
        try:
            self._http = httpx.AsyncClient(timeout=timeout, limits=httpx.Limits(max_connections=None))
        except OSError as error:
            raise FatalError(f"cannot load certificates: {error}. Check SSL_CERT_FILE and SSL_CERT_DIR.") from None
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            # Only the first kind's message is sure not to quote a proxy's password.
            cause = str(error) if isinstance(error, ImportError) else "An address in them is not valid."
            raise FatalError(f"cannot use HTTPS_PROXY, HTTP_PROXY, ALL_PROXY or NO_PROXY. {cause}") from None
        self._activity = activity
        self._unsupported: dict[str, set[str]] = defaultdict(set)
        """By endpoint, the request fields that its server has refused."""

    async def close(self) -> None:
        await self._http.aclose()

    @asynccontextmanager
    async def open(self, adapter: Adapter, method: str, path: str, **options: Any) -> AsyncIterator[httpx.Response]:
        """Any call to the adapter's endpoint, with its headers. The options are httpx's, and `content` is JSON."""
        endpoint, base, own = adapter.endpoint, urlsplit(adapter.endpoint.address), urlsplit(path)
        url = base._replace(
            path=base.path.rstrip("/") + own.path, query="&".join(filter(None, [base.query, own.query]))
        ).geturl()
        kind = {"content-type": "application/json"} if "content" in options else {}
        headers = {**kind, "user-agent": "pytest-dcb", **adapter.headers(endpoint.key())}
        request = self._http.stream(method, url, headers=headers, extensions={"trace": _keep_alive}, **options)
        token = _sending.set(True)
        try:
            async with request as response:
                yield response
        finally:
            _sending.reset(token)

    async def send(self, adapter: Adapter) -> Reply:
        """Raises `RequestError`, whose message may quote the key.

        If the server refuses a field that we can do without, the request is sent again at once without it.
        """
        unsupported = self._unsupported[adapter.endpoint.identity]
        adapter.unsupported = frozenset(unsupported)
        try:
            return await self._send(adapter)
        except RequestError as error:
            if error.kind == "tool" and not adapter.ask.tool:
                error.kind = "rejected"
            if error.kind != "rejected" or not (refused := adapter.fields_refused_in(str(error))):
                raise
        unsupported |= refused
        return await self.send(adapter_for(adapter.endpoint, adapter.ask))

    async def _send(self, adapter: Adapter) -> Reply:
        endpoint, activity = adapter.endpoint, self._activity.of(adapter.endpoint)
        request = self.open(adapter, "POST", adapter.path(), content=json.dumps(adapter.body(), default=str))
        try:
            try:
                # Keep-alive events would put off a read timeout for ever.
                async with asyncio.timeout(endpoint.timeout), activity.watching() as hear, request as response:
                    if response.status_code == 200 and not _says_html(response):
                        activity.accepted = True
                    async with aclosing(_bounded(response, endpoint, hear)) as chunks:
                        await _read(adapter, response, chunks)
            except httpx.RequestError as error:
                if not adapter.reason:
                    what = f"the connection to {endpoint.host} failed ({type(error).__name__}: {error})"
                    raise RequestError("passing", what, billed=not isinstance(error, NEVER_SENT)) from None
            except httpx.InvalidURL:
                raise RequestError("model", f"its address at {endpoint.host} is not valid", billed=False) from None
            except TimeoutError:
                if not adapter.reason:
                    late = f"no answer within {endpoint.timeout:g} s. Raise the variant's `timeout`"
                    raise RequestError("final", late) from None
            except SilenceError:
                # Some servers send no end marker and leave the connection open.
                if not adapter.reason:
                    raise
            reply = adapter.reply()
            activity.note_reply()
            return reply
        except (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError) as error:
            raise RequestError("passing", f"the stream cannot be read ({type(error).__name__}: {error})") from None
