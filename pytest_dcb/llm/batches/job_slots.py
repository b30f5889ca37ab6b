"""Tracks which of a run's jobs are working and which only wait for a batch, to tell when a batch is complete."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

_SETTLE_SECONDS = 0.05
"""Long enough for jobs that were just woken or started to count as working."""


class JobSlots:
    """Lets `limit` jobs work at once, and any number wait."""

    def __init__(self, limit: int) -> None:
        self._slots = asyncio.Semaphore(limit)
        self._working: set[asyncio.Task[Any] | None] = set()
        self._busy = 0
        """The jobs that work, and those in line for a slot."""
        self._idle = asyncio.Event()
        self._idle.set()

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        """Surrounds one job, which is one task."""
        await self._start()
        try:
            yield
        finally:
            self._stop()

    @asynccontextmanager
    async def waiting(self) -> AsyncIterator[None]:
        """Gives the current job's slot to another meanwhile. A job that fails while waiting is not given one back."""
        was_working = self._stop()
        yield
        if was_working:
            await self._start()

    async def until_idle(self, timeout: float) -> None:
        """Returns when no job is working, or after `timeout` seconds."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                await asyncio.sleep(_SETTLE_SECONDS)
                while self._busy:
                    await self._idle.wait()
                    await asyncio.sleep(_SETTLE_SECONDS)

    async def _start(self) -> None:
        self._count(1)
        try:
            await self._slots.acquire()
        except asyncio.CancelledError:
            self._count(-1)
            raise
        self._working.add(asyncio.current_task())

    def _stop(self) -> bool:
        if (task := asyncio.current_task()) not in self._working:
            return False
        self._working.remove(task)
        self._slots.release()
        self._count(-1)
        return True

    def _count(self, change: int) -> None:
        self._busy += change
        if self._busy:
            self._idle.clear()
        else:
            self._idle.set()
