"""Running coroutines: many at once with a bound, and on an event loop that has a thread of its own."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Iterable, Sequence
from concurrent.futures import Future, wait
from contextlib import aclosing, suppress
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

DESIGNS_AT_ONCE = 32
"""Enough to keep every browser tab busy, and few enough that the pages in memory stay small."""


interrupt_pending = threading.Event()
"""Set from a signal until its `KeyboardInterrupt` is seen. Python drops one that is raised inside a finaliser."""


def result_of(future: Future[T]) -> T:
    """As `future.result()`, which would sleep through a signal that came just before it, or to another thread."""
    while not future.done():
        if interrupt_pending.is_set():
            interrupt_pending.clear()
            raise KeyboardInterrupt
        wait([future], 0.2)
    return future.result()


async def map_unordered(
    work: Callable[[T], Awaitable[R]], items: Iterable[T], limit: int = DESIGNS_AT_ONCE
) -> AsyncGenerator[R, None]:
    """Yield results as they finish. Items are taken in order, as room frees up. Closing cancels what is running."""
    waiting, running = iter(items), set[asyncio.Future[R]]()
    finished: asyncio.Queue[asyncio.Future[R]] = asyncio.Queue()
    try:
        while True:
            for item in islice(waiting, limit - len(running)):
                running.add(started := asyncio.ensure_future(work(item)))
                started.add_done_callback(finished.put_nowait)
            if not running:
                return
            running.remove(done := await finished.get())
            yield done.result()
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)


async def map_ordered(work: Callable[[T], Awaitable[R]], items: Sequence[T], limit: int = DESIGNS_AT_ONCE) -> list[R]:
    """The results in the order of the items. The first exception cancels the rest."""

    async def numbered(index: int) -> tuple[int, R]:
        return index, await work(items[index])

    async with aclosing(map_unordered(numbered, range(len(items)), limit)) as results:
        found = {index: result async for index, result in results}
    return [found[index] for index in range(len(items))]


class BackgroundLoop:
    """An event loop on a daemon thread, so that its work and the caller's cannot block each other."""

    def __init__(self, name: str) -> None:
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._tasks: set[asyncio.Task[Any] | None] = set()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def submit(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        """Start a coroutine from any thread. Cancelling the future cancels it."""
        return asyncio.run_coroutine_threadsafe(self._tracked(coroutine), self._loop)

    def close(self, timeout: float = 10) -> None:
        """Cancel what was submitted, and wait for it to clean up."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._closing.set)
        if threading.current_thread() is not self._thread:
            self._thread.join(timeout)

    async def _tracked(self, coroutine: Coroutine[Any, Any, T]) -> T:
        self._tasks.add(task := asyncio.current_task())
        try:
            return await coroutine
        finally:
            self._tasks.discard(task)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        await self._closing.wait()
        # Only these: cancelling Playwright's own tasks too would leave them no way to close the browser.
        tasks = [task for task in self._tasks if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
