"""Decides when a run's jobs start and stop: it drives the runner on a background thread, estimate first."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import aclosing

from pytest_dcb.concurrency import BackgroundLoop, result_of
from pytest_dcb.engine.early_stop import EarlyStop
from pytest_dcb.engine.estimate import CostEstimate
from pytest_dcb.engine.jobs import Job
from pytest_dcb.engine.plan import Plan
from pytest_dcb.engine.progress import Progress
from pytest_dcb.engine.runner import Runner
from pytest_dcb.engine.setup import RunSetup
from pytest_dcb.errors import DcbError
from pytest_dcb.run import DesignKey, DesignResult


class Scheduler:
    """Its public methods are called from pytest's thread, and block. The callbacks are called from its own."""

    def __init__(
        self,
        setup: RunSetup,
        plan: Plan,
        progress: Progress,
        on_result: Callable[[DesignResult], None] = lambda _: None,
        on_end: Callable[[str], None] = lambda fatal: None,
        loop: BackgroundLoop | None = None,
    ) -> None:
        self._setup, self._plan, self._jobs, self._progress = setup, plan, plan.jobs, progress
        self._on_result, self._on_end = on_result, on_end
        self._results: dict[DesignKey, Future[DesignResult]] = {job.key: Future() for job in plan.jobs}
        self._approved: Future[None] = Future()
        self._ended: Future[None] = Future()
        self._loop = loop or BackgroundLoop("dcb-scheduler")
        self.runner = Runner(setup, len(plan.jobs))
        self.estimate = CostEstimate(setup)
        self._batcher = setup.evaluator.client.batcher
        self._batcher.say = progress.say
        generated, judge = setup.generated, setup.evaluator.judge
        self._paid_jobs = [job for job in plan.jobs if job.model.name in generated or (judge and job.criteria)]
        # Also when the store has them all, so that a rerun tests at the same level as the run that paid.
        self.planned_tasks = len(plan.run.tasks) if setup.settings.stop_early and self._paid_jobs else 0
        """The number of tasks, if the run may stop early."""

    def start(self) -> None:
        """Returns once the cost is estimated, and raises `DcbError` if the run must not go on. A dry run ends there."""
        self._loop.submit(self._run_showing_warnings())
        result_of(self._approved)

    def result(self, key: DesignKey) -> DesignResult:
        """Blocks until this design is evaluated."""
        return result_of(self._results[key])

    def results(self) -> dict[DesignKey, DesignResult]:
        """The results so far."""
        return {key: future.result() for key, future in self._results.items() if future.done()}

    def wait(self) -> None:
        """Blocks until every job has ended."""
        result_of(self._ended)

    def stop(self) -> None:
        """Cancels what is in flight. All that has arrived is in the store."""
        self._loop.close()

    def finish(self, *, interrupted: bool) -> None:
        """Stops, and keeps an interrupted run's designs for a later run to resume."""
        self.stop()
        complete = sum(r.answered or r.status == "unneeded" for r in self.results().values()) == len(self._jobs)
        for source in self._setup.generated.values():
            source.cache.end(interrupted=interrupted or bool(self.runner.fatal), complete=complete)

    async def _run_showing_warnings(self) -> None:
        with self._progress.showing_warnings():
            await self._run()

    async def _run(self) -> None:
        ticker = asyncio.ensure_future(self._show_progress())
        try:
            async with self._setup.evaluator:
                for saved in self._plan.reevaluations:
                    await saved.look_up(self.runner, self.estimate, self._progress)
                unpaid = await self._estimate()
                if not self._approve():
                    return
                for saved in self._plan.reevaluations:
                    await saved.pay(self.runner, self._progress)
                if self.planned_tasks and unpaid:
                    await self._execute_in_stages(EarlyStop(self._setup, self._plan, unpaid))
                else:
                    await self._execute(self._jobs)
        except Exception as error:
            self.runner.halt(error)
        finally:
            ticker.cancel()
            self._end()

    async def _estimate(self) -> set[DesignKey]:
        """Returns the designs that need a paid request."""
        unpaid = set()
        async with aclosing(self.runner.estimate(self._paid_jobs)) as states:
            async for job, state in states:
                self.estimate.add(job, state)
                if not isinstance(state, DesignResult):
                    unpaid.add(job.key)
                # A run that may stop early does not yet know which results it needs.
                elif not self._setup.settings.stop_early:
                    self._publish(state)
        return unpaid

    def _approve(self) -> bool:
        """Whether the paid work goes ahead. Raises `UsageError` for an estimate that needs a budget."""
        if self.runner.fatal:
            return False
        if not self._setup.settings.dry_run and (lines := self.estimate.approve()):
            self._progress.say("\ndcb: ".join(lines))
            self._progress.restart_clock()
        self._approved.set_result(None)
        return not self._setup.settings.dry_run

    async def _execute_in_stages(self, stages: EarlyStop) -> None:
        await stages.run(self._execute, self.results, lambda: bool(self.runner.fatal))
        reason = f"not needed: the gate's verdict was settled after {stages.started} of {stages.planned} tasks"
        if not self.runner.fatal:
            for job in stages.unneeded_jobs():
                self._publish(DesignResult(*job.key, "unneeded", reason))

    async def _execute(self, jobs: list[Job]) -> None:
        remaining = [job for job in jobs if not self._results[job.key].done()]
        async with aclosing(self.runner.execute(remaining)) as states:
            async for _, state in states:
                if isinstance(state, DesignResult):
                    self._publish(state)

    def _publish(self, result: DesignResult) -> None:
        try:
            self._on_result(result)
        except DcbError as error:
            self.runner.halt(error)
        else:
            self._results[result.key].set_result(result)
            self._progress.done += 1

    def _end(self) -> None:
        fatal = self.runner.fatal
        for job in self._jobs:
            if fatal and not self._results[job.key].done():
                self._results[job.key].set_result(self.runner.stopped_result(job))
        try:
            self._on_end(fatal)
        finally:
            if not self._approved.done():
                self._approved.set_exception(DcbError(fatal or "the run was stopped"))
            self._ended.set_result(None)

    async def _show_progress(self) -> None:
        while True:
            await asyncio.sleep(1)
            stopping = "stopping once the requests in flight arrive"
            silence = self._setup.evaluator.client.activity.silence()
            detail = stopping if self.runner.fatal else self._spending()
            self._progress.show_if_due(detail, silence, waiting_for=self._batcher.progress())

    def _spending(self) -> str:
        if (spent := self._setup.evaluator.client.spent) is None:
            return ""
        if spent.dollars is None:
            return f"{spent.input_tokens + spent.output_tokens:,} tokens spent, price unknown"
        return f"${spent.dollars:,.2f} spent"
