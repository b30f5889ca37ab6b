"""Sends one request over HTTP and reads its event stream, with no retry. Only this module uses httpx."""

import asyncio
import json
import socket
from contextlib import aclosing, suppress
from typing import Any
from urllib.parse import urlsplit

import httpx
from httpx_sse import EventSource

from pytest_dcb.errors import FatalError
from pytest_dcb.llm.failures import RequestError, error_from
from pytest_dcb.llm.messages import Reply
from pytest_dcb.llm.providers.base import Adapter

_CONNECT_SECONDS = 15
_MAX_STREAM_BYTES = 500_000_000
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.LocalProtocolError)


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


def _keep_alive(response: httpx.Response) -> None:
    """Turn on TCP keep-alive, since a router may drop the connection while a model thinks in silence."""
    with suppress(OSError, AttributeError, KeyError):
        connection = response.extensions["network_stream"].get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 60)


def _says_html(response: httpx.Response) -> bool:
    return "html" in response.headers.get("content-type", "")


async def _read(adapter: Adapter, response: httpx.Response) -> None:
    if response.status_code != 200 or "json" in response.headers.get("content-type", ""):
        await response.aread()
        if response.status_code != 200:
            raise error_from(_parsed(response.text), response.status_code, response.headers)
        # Some servers answer in one piece, although they were asked to stream.
        _feed(adapter, _parsed(response.text))
        return
    _keep_alive(response)
    # Some servers call their stream HTML too, so only a lack of events tells.
    web_page = _says_html(response)
    response.headers["content-type"] = "text/event-stream"
    async with aclosing(EventSource(response).aiter_sse()) as events:
        async for event in events:
            web_page = False
            if event.data.strip() == "[DONE]":
                return
            # An event that is broken, and not merely unknown, may have held a part of the page.
            _feed(adapter, json.loads(event.data) if event.data.lstrip().startswith("{") else None)
            if adapter.ended:
                return
            if response.num_bytes_downloaded > _MAX_STREAM_BYTES:
                raise RequestError("final", f"the stream is longer than {_MAX_STREAM_BYTES:,} bytes")
    if web_page:
        raise RequestError("passing", "the answer is a web page. Check the base URL", billed=False)


class Transport:
    """The pool of HTTP connections that all requests share."""

    def __init__(self) -> None:
        timeout = httpx.Timeout(None, connect=_CONNECT_SECONDS)
        try:
            self._http = httpx.AsyncClient(timeout=timeout, limits=httpx.Limits(max_connections=None))
        except OSError as error:
            raise FatalError(f"cannot load certificates: {error}. Check SSL_CERT_FILE and SSL_CERT_DIR.") from None
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            # Only the first kind's message is sure not to quote a proxy's password.
            cause = str(error) if isinstance(error, ImportError) else "An address in them is not valid."
            raise FatalError(f"cannot use HTTPS_PROXY, HTTP_PROXY, ALL_PROXY or NO_PROXY. {cause}") from None
        self.answering: set[str] = set()
        """The identities of the endpoints that have accepted a request."""

    async def close(self) -> None:
        await self._http.aclose()

    async def send(self, adapter: Adapter) -> Reply:
        """Raises `RequestError`, whose message may quote the key."""
        endpoint, base, own = adapter.endpoint, urlsplit(adapter.endpoint.address), urlsplit(adapter.path())
        url = base._replace(
            path=base.path.rstrip("/") + own.path, query="&".join(filter(None, [base.query, own.query]))
        ).geturl()
        headers = {"content-type": "application/json", "user-agent": "pytest-dcb", **adapter.headers(endpoint.key())}
        request = self._http.stream("POST", url, headers=headers, content=json.dumps(adapter.body(), default=str))
        try:
            try:
                # Keep-alive events would put off a read timeout for ever.
                async with asyncio.timeout(endpoint.timeout), request as response:
                    if response.status_code == 200 and not _says_html(response):
                        self.answering.add(endpoint.identity)
                    await _read(adapter, response)
            except httpx.RequestError as error:
                if not adapter.reason:
                    what = f"the connection to {endpoint.host} failed ({type(error).__name__}: {error})"
                    raise RequestError("passing", what, billed=not isinstance(error, _NEVER_SENT)) from None
            except httpx.InvalidURL:
                raise RequestError("model", f"its address at {endpoint.host} is not valid", billed=False) from None
            except TimeoutError:
                if not adapter.reason:
                    late = f"no answer within {endpoint.timeout:g} s. Raise the variant's `timeout`"
                    raise RequestError("final", late) from None
            reply = adapter.reply()
            self.answering.add(endpoint.identity)
            return reply
        except (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError) as error:
            raise RequestError("passing", f"the stream cannot be read ({type(error).__name__}: {error})") from None
