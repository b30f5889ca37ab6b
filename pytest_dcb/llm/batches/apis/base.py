"""The `BatchApi` base class: the calls that every provider's batch API has, and the HTTP that they share."""

import json
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import httpx

from pytest_dcb.llm.batches.records import BatchRecord
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.failures import RequestError, error_from
from pytest_dcb.llm.messages import Json, Request
from pytest_dcb.llm.providers import adapter_for
from pytest_dcb.llm.transport import NEVER_SENT, Transport

Outcome = Json | RequestError
"""What became of one request: the provider's whole response, or why there is none."""

_TIMEOUT = httpx.Timeout(300, connect=15)


@dataclass(frozen=True)
class Status:
    """How far a batch has come."""

    ended: bool
    answered: int
    """How many responses it has so far."""
    raw: Json
    """The provider's own description of the batch."""
    rest: RequestError | None = None
    """Why it ended without a result for every request, if it did."""


class QueueFullError(RequestError):
    """The batch was turned down because the account may not have so many tokens waiting."""


def unanswered(how: str, *, billed: bool = False) -> RequestError:
    return RequestError("final", f"the batch {how} before this request was answered", billed=billed)


@contextmanager
def reading() -> Iterator[None]:
    """Turns an answer of the wrong shape into a `RequestError`."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError) as error:
        raise RequestError("passing", f"the answer cannot be read ({type(error).__name__}: {error})") from None


class BatchApi(ABC):
    """No call is retried here. Each raises `RequestError`, whose `billed` says whether it may have taken effect."""

    max_bytes = 100_000_000
    """Of the request bodies in one batch. It is under the provider's limit, and keeps an upload short."""
    max_requests = 10_000

    def __init__(self, endpoint: Endpoint, transport: Transport) -> None:
        self.endpoint, self._transport = endpoint, transport

    async def upload(self, record: BatchRecord, bodies: list[bytes]) -> str:
        """The id of the file with the requests, or "" if they are sent with `create`."""
        return ""

    async def delete_upload(self, record: BatchRecord) -> None:
        return

    @abstractmethod
    async def create(self, record: BatchRecord, bodies: list[bytes]) -> str:
        """Start the batch, which is the call that costs money, and return its id."""

    @abstractmethod
    async def find(self, record: BatchRecord) -> list[str]:
        """The ids of the provider's batches that may be this one."""

    async def confirm(self, record: BatchRecord, id: str) -> bool | None:
        """Whether a batch that `find` gave is this one. None if that cannot be told yet."""
        return True

    @abstractmethod
    async def status(self, id: str) -> Status: ...

    @abstractmethod
    def results(self, record: BatchRecord, status: Status) -> AsyncGenerator[tuple[str, Outcome], None]:
        """Each custom id with its outcome, for a batch that has ended."""

    @staticmethod
    @abstractmethod
    def events(response: Json) -> list[Json]:
        """A whole response as the events of a stream, which the provider's adapter can read."""

    @asynccontextmanager
    async def _open(self, method: str, path: str, **content: Any) -> AsyncIterator[httpx.Response]:
        endpoint, adapter = self.endpoint, adapter_for(self.endpoint, Request(""))
        try:
            async with self._transport.open(adapter, method, path, timeout=_TIMEOUT, **content) as response:
                if not response.is_success:
                    raise await _error_in(response)
                yield response
        except httpx.RequestError as error:
            what = f"the connection to {endpoint.host} failed ({type(error).__name__}: {error})"
            raise RequestError("passing", what, billed=not isinstance(error, NEVER_SENT)) from None
        except httpx.InvalidURL:
            raise RequestError("model", f"its address at {endpoint.host} is not valid", billed=False) from None

    async def _call(self, method: str, path: str, **content: Any) -> Any:
        async with self._open(method, path, **content) as response:
            return json.loads(await response.aread())

    async def _download(self, path: str) -> AsyncGenerator[Json, None]:
        """The lines of a JSONL file. One that is cut short is left out, which the count of answers then shows."""
        # The key is in the `authorization` header, which httpx does not pass on to another host.
        async with self._open("GET", path, follow_redirects=True) as response:
            rest = b""
            # Not `aiter_lines`, which also splits at U+2028.
            async for chunk in response.aiter_bytes():
                *lines, rest = (rest + chunk).split(b"\n")
                for line in _readable(lines):
                    yield line
            for line in _readable([rest]):
                yield line


def _readable(lines: list[bytes]) -> list[Json]:
    parsed = []
    for line in lines:
        with suppress(ValueError):
            parsed.append(json.loads(line))
    return parsed


async def _error_in(response: httpx.Response) -> RequestError:
    await response.aread()
    try:
        body = response.json()
    except ValueError:
        body = response.text
    error = error_from(body, response.status_code, response.headers)
    if response.status_code in (405, 501):
        # As with 404, the server has no such call.
        error.kind = "model"
    elif response.is_server_error or response.status_code in (408, 409):
        error.billed = True
    return error
