"""Gets every selected design made and checked, ahead of the tests, on a thread with its own event loop."""

import asyncio
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from itertools import takewhile

from pytest_dcb.engine.estimate import CostEstimate
from pytest_dcb.engine.jobs import Job
from pytest_dcb.engine.pipeline import Pipeline
from pytest_dcb.engine.plan import Plan
from pytest_dcb.engine.progress import Progress
from pytest_dcb.errors import DcbError
from pytest_dcb.llm.pending import UnpaidError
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
        self.pipeline = Pipeline(plan, len(jobs))
        self.forecast = CostEstimate(plan)
        self._approval: Future[None] = Future()
        self.fatal = ""
        """What ended the whole run, if anything did."""

    def start(self) -> None:
        """Waits for the rehearsal, and raises `DcbError` if the run must not go ahead. A dry run ends there."""
        self._thread.start()
        self._approval.result()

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

    def conclude(self, *, interrupted: bool) -> None:
        """Stops, and leaves an interrupted run's designs for the next run to resume."""
        self.stop()
        made = [result for result in self.results().values() if result.status == "broken" or not result.reason]
        for source in self._plan.generated.values():
            source.cache.end(interrupted=interrupted or bool(self.fatal), complete=len(made) == len(self._jobs))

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
            if not self._approval.done():
                self._approval.set_exception(DcbError(self.fatal or "the run was stopped"))

    def _fail(self, error: BaseException) -> None:
        # A traceback without its locals, which may hold a key.
        detail = "".join(traceback.format_exception(error))
        self.fatal = self.fatal or (str(error) if isinstance(error, DcbError) else f"internal error\n{detail}")

    async def _supervise(self) -> None:
        plan = self._plan
        async with plan.renderer, plan.client:
            if plan.generated or plan.judge:
                plan.workshop.rehearsing = True
                judged = [job for job in self._jobs if plan.judge and job.criteria]
                made = [job for job in self._jobs if job.model.name in plan.generated]
                await self._work_through(list({job.key: job for job in [*made, *judged]}.values()))
                plan.workshop.rehearsing = False
            if self._stopping.is_set() or self.fatal:
                return
            if plan.settings.dry_run:
                self._approval.set_result(None)
                return
            if lines := self.forecast.approve():
                self._progress.say("\ndcb: ".join(lines))
                self._progress.restart_clock()
            self._approval.set_result(None)
            await self._work_through([job for job in self._jobs if not self._results[job.key].done()])

    async def _work_through(self, jobs: list[Job]) -> None:
        # Pages are checked and retries wait while as many requests again are in flight.
        hands, queue = max(_DESIGNS_IN_HAND, 2 * self._plan.settings.concurrency), iter(jobs)
        workers = [asyncio.create_task(self._work(queue)) for _ in range(hands)]
        done, stopped = asyncio.ensure_future(asyncio.wait(workers)), asyncio.ensure_future(self._stopping.wait())
        while not (await asyncio.wait([done, stopped], timeout=1, return_when=asyncio.FIRST_COMPLETED))[0]:
            self._progress.show_if_due(
                "stopping once the requests in flight arrive" if self.fatal else self._spending()
            )
        for task in [*workers, stopped]:
            task.cancel()
        await done

    async def _work(self, queue: Iterator[Job]) -> None:
        try:
            for job in takewhile(lambda _: not self.fatal, queue):
                try:
                    result = await self.pipeline.result_of(job)
                except UnpaidError as unpaid:
                    self.forecast.add_needs(job, list(unpaid.needs))
                else:
                    if self._plan.workshop.rehearsing:
                        self.forecast.add_result(job, result)
                    self._on_result(result)
                    self._results[job.key].set_result(result)
                    self._progress.done += 1
                # A cached design never waits, and would keep a request to stop from being heard.
                await asyncio.sleep(0)
        except Exception as error:
            self._fail(error)
            # The requests in flight are paid for, so they may still arrive.
            self._plan.client.halt(self.fatal)

    def _spending(self) -> str:
        if (spent := self._plan.client.spent) is None:
            return ""
        if spent.dollars is None:
            return f"{spent.input_tokens + spent.output_tokens:,} tokens spent, price unknown"
        return f"${spent.dollars:,.2f} spent"
