"""Gets every selected design made and checked, ahead of the tests, on a thread with its own event loop."""

import asyncio
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

from pytest_dcb.engine.jobs import Job
from pytest_dcb.engine.pipeline import Pipeline
from pytest_dcb.engine.plan import Plan
from pytest_dcb.engine.progress import Progress
from pytest_dcb.errors import DcbError
from pytest_dcb.run import DesignKey, DesignResult

# Enough to keep every tab busy, and few enough that the pages in hand stay small.
_DESIGNS_IN_HAND = 32


class Scheduler:
    def __init__(
        self,
        plan: Plan,
        jobs: list[Job],
        progress: Progress,
        on_result: Callable[[DesignResult], None] = lambda _: None,
        on_end: Callable[[], None] = lambda: None,
    ) -> None:
        self._plan, self._jobs, self._progress = plan, jobs, progress
        self._on_result, self._on_end = on_result, on_end
        self._results: dict[DesignKey, Future[DesignResult]] = {job.key: Future() for job in jobs}
        self._loop = asyncio.new_event_loop()
        self._stopping = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="dcb-scheduler", daemon=True)
        self.pipeline = Pipeline(plan)
        self.fatal = ""
        """What ended the whole run, if anything did."""

    def start(self) -> None:
        self._thread.start()

    def result(self, key: DesignKey) -> DesignResult:
        """Waits for it."""
        return self._results[key].result()

    def results(self) -> dict[DesignKey, DesignResult]:
        """Those that there are so far."""
        return {key: future.result() for key, future in self._results.items() if future.done()}

    def wait(self) -> None:
        self._thread.join()

    def stop(self) -> None:
        """Drops what is in flight. All that has arrived is in the store."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join(timeout=10)

    def _run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._supervise())
        except BaseException as error:
            self._fail(error)
        finally:
            for job in self._jobs:
                if self.fatal and not self._results[job.key].done():
                    result = self.pipeline.blank_result(job)
                    result.status, result.reason = "stopped", self.fatal
                    self._results[job.key].set_result(result)
            self._on_end()

    def _fail(self, error: BaseException) -> None:
        # A traceback without its locals, which may hold a key.
        detail = "".join(traceback.format_exception(error))
        self.fatal = self.fatal or (str(error) if isinstance(error, DcbError) else f"internal error\n{detail}")

    async def _supervise(self) -> None:
        queue = iter(self._jobs)

        async def work() -> None:
            try:
                for job in queue:
                    result = await self.pipeline.result_of(job)
                    self._on_result(result)
                    self._results[job.key].set_result(result)
                    self._progress.done += 1
                    # A cached design never waits, and would keep a request to stop from being heard.
                    await asyncio.sleep(0)
            except Exception as error:
                self._fail(error)
                self._stopping.set()

        async with self._plan.camera:
            workers = asyncio.gather(*(work() for _ in range(_DESIGNS_IN_HAND)))
            workers.add_done_callback(lambda _: self._stopping.set())
            while not self._stopping.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._stopping.wait(), 1)
                self._progress.show_if_due()
            workers.cancel()
            await asyncio.gather(workers, return_exceptions=True)
