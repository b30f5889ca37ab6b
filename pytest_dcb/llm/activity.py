"""Tracks when each endpoint and each open request last sent anything, to tell a slow provider from a silent one."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from pytest_dcb.llm.endpoint import PROVIDERS, Endpoint
from pytest_dcb.llm.failures import RequestError

_MINUTE = 60
_SHORTEST_ANSWER_SECONDS = 10
"""A request that has been open for longer than this was not turned away."""
_NOTICEABLE_SILENCE_SECONDS = 60


class SilenceError(RequestError):
    """A request received nothing for too long."""


def _in_words(seconds: float) -> str:
    return f"{round(seconds, 1):g} s" if seconds < _MINUTE else f"{seconds / _MINUTE:.0f} min"


@dataclass(eq=False)
class _OpenRequest:
    opened: float
    heard: float


@dataclass
class EndpointActivity:
    """What one endpoint has sent in this run. Times are those of `time.monotonic`."""

    endpoint: Endpoint
    accepted: bool = False
    """Whether it has begun to answer any request."""
    heard: float = -math.inf
    replied: float = -math.inf
    open: set[_OpenRequest] = field(default_factory=set)

    @property
    def serving(self) -> bool:
        """Whether it has just finished a reply or is at work on one."""
        now = time.monotonic()
        at_work = any(now - request.opened > _SHORTEST_ANSWER_SECONDS for request in self.open)
        return now - self.replied < _MINUTE or (self.accepted and at_work)

    @property
    def silent_for(self) -> float:
        """For how long it has had requests to answer and has sent nothing."""
        now = time.monotonic()
        return now - max(self.heard, min((request.opened for request in self.open), default=now))

    def note_reply(self) -> None:
        self.accepted, self.replied = True, time.monotonic()

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[Callable[[], None]]:
        """Surrounds one request, and gives a function to call whenever bytes arrive.

        Raises `SilenceError` once none have for the endpoint's idle timeout.
        """
        loop, limit = asyncio.get_running_loop(), self.endpoint.idle_seconds
        request = _OpenRequest(time.monotonic(), time.monotonic())
        timer: asyncio.TimerHandle

        def hear() -> None:
            request.heard = self.heard = time.monotonic()

        def check() -> None:
            nonlocal timer
            # Where requests wait their turn, work on any of them is progress.
            last = max(request.heard, self.heard) if PROVIDERS[self.endpoint.provider].queues else request.heard
            if (left := last + limit - time.monotonic()) > 0:
                timer = loop.call_later(left, check)
            else:
                deadline.reschedule(loop.time())

        self.open.add(request)
        timer = loop.call_later(limit, check)
        try:
            async with asyncio.timeout(None) as deadline:
                yield hear
        except TimeoutError:
            if not deadline.expired():
                raise
            # If other requests are being answered, it is this connection that is lost.
            others_go_on = time.monotonic() - self.heard < limit / 2
            raise SilenceError(
                "passing" if others_go_on else "silent",
                f"{self.endpoint.host} sent nothing for {_in_words(limit)}",
                remedy="If the model needs longer, raise its variant's `idle_timeout`",
            ) from None
        finally:
            timer.cancel()
            self.open.remove(request)


class Activity:
    """The activity of every endpoint of a run."""

    def __init__(self) -> None:
        self._endpoints: dict[str, EndpointActivity] = {}

    def of(self, endpoint: Endpoint) -> EndpointActivity:
        return self._endpoints.setdefault(endpoint.identity, EndpointActivity(endpoint))

    def silence(self) -> str:
        """A phrase for the progress line about each endpoint that has been silent for long, or else ""."""
        return ", ".join(
            f"{own.endpoint} has sent nothing for {_in_words(int(own.silent_for))} "
            f"(the limit is {_in_words(own.endpoint.idle_seconds)})"
            for own in self._endpoints.values()
            if own.silent_for > _NOTICEABLE_SILENCE_SECONDS
        )
