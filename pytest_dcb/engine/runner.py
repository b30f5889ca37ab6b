"""Does the work of each job: gets the design from its source, evaluates it, and streams the result out."""

import traceback
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from functools import partial
from itertools import takewhile

from pytest_dcb.browser.renderer import MAX_FULL_SIZE_DESIGNS
from pytest_dcb.concurrency import DESIGNS_AT_ONCE, map_unordered
from pytest_dcb.design import Design
from pytest_dcb.engine.jobs import Job
from pytest_dcb.engine.setup import RunSetup
from pytest_dcb.errors import BrokenDesignError, DcbError, FatalError, IncompleteError
from pytest_dcb.evaluation import Evaluation
from pytest_dcb.extract_component import component_of
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.pending import PendingRequest, execute
from pytest_dcb.run import DesignResult
from pytest_dcb.store import key_of

JobState = DesignResult | PendingRequest


class Runner:
    def __init__(self, setup: RunSetup, job_count: int) -> None:
        self._settings, self._evaluator = setup.settings, setup.evaluator
        if self._settings.report:
            self._evaluator.screenshots = "half" if job_count > MAX_FULL_SIZE_DESIGNS else "full"
        self.designs: dict[str, Design] = {}
        """By digest, if the run is to keep them."""
        self.fatal = ""
        """What ended the whole run, if anything did."""

    def estimate(self, jobs: list[Job]) -> AsyncGenerator[tuple[Job, JobState], None]:
        """Each job with its result if that is free, or else with the request that it waits for. Nothing is paid."""
        return self._stream(partial(self._advance, pay=False), jobs)

    def execute(self, jobs: list[Job]) -> AsyncGenerator[tuple[Job, JobState], None]:
        """Each job with its result. After a fatal error no job starts, and those in flight are still waited for."""
        if self._evaluator.client.batcher.may_wait(self._evaluator.store):
            # All jobs start, so that their requests meet in one batch. Only a few work at a time.
            return self._stream(self._advance_in_turn, jobs, len(jobs))
        return self._stream(partial(self._advance, pay=True), jobs)

    def halt(self, error: BaseException) -> None:
        if not self.fatal:
            # A traceback without its locals, which may hold a key.
            detail = "".join(traceback.format_exception(error))
            self.fatal = str(error) if isinstance(error, DcbError) else f"internal error\n{detail}"
        self._evaluator.client.halt(self.fatal)

    def stopped_result(self, job: Job) -> DesignResult:
        """The result of a job that a fatal error left unfinished."""
        return DesignResult(*job.key, "stopped", self.fatal, skipped=self._evaluator.skipped(job.criteria))

    async def _stream(
        self, advance: Callable[[Job], Awaitable[JobState]], jobs: list[Job], limit: int = 0
    ) -> AsyncGenerator[tuple[Job, JobState], None]:
        async def attempt(job: Job) -> tuple[Job, JobState] | None:
            try:
                return job, await advance(job)
            except Exception as error:
                self.halt(error)
                return None

        # Twice as many jobs as request slots, so that rendering and retries never leave a slot idle.
        limit = limit or max(DESIGNS_AT_ONCE, 2 * self._settings.concurrency)
        async with aclosing(map_unordered(attempt, takewhile(lambda _: not self.fatal, jobs), limit)) as states:
            async for state in states:
                if state:
                    yield state

    async def _advance_in_turn(self, job: Job) -> JobState:
        async with self._evaluator.client.batcher.jobs.working():
            if self.fatal:
                raise FatalError(self.fatal)
            return await self._advance(job, pay=True)

    async def _advance(self, job: Job, *, pay: bool) -> JobState:
        evaluator, lookup = self._evaluator, partial(job.model.source.lookup, job.spec)
        try:
            output = await (execute(lookup) if pay else lookup())
        except (BrokenDesignError, IncompleteError) as fault:
            return self._result(job, evaluator.failure(fault, job.criteria), None)
        if output.pending:
            if evaluator.judge and job.criteria:
                return output.pending.followed_by(evaluator.judge.expected_request(key_of(job.key)))
            return output.pending
        if output.design is None:
            return self._result(job, evaluator.failure(BrokenDesignError(output.fault), job.criteria), output.cost)
        evaluate = evaluator.evaluate if pay else evaluator.lookup
        evaluation = await evaluate(output.design.opened_at(job.spec.brief.route), job.spec.brief, job.criteria)
        return evaluation.pending or self._result(job, evaluation, output.cost)

    def _result(self, job: Job, evaluation: Evaluation, cost: Cost | None) -> DesignResult:
        result = DesignResult(
            *job.key,
            status=evaluation.status,
            reason=evaluation.reason,
            capture_key=evaluation.capture_key,
            rendering=evaluation.rendering,
            verdicts=evaluation.verdicts,
            skipped=evaluation.skipped,
            signature=evaluation.signature,
            damaged=evaluation.damaged,
            losses=evaluation.losses,
            cost=cost,
            judge_cost=evaluation.judge_cost,
        )
        if evaluation.design:
            design = evaluation.design.frozen()
            result.digest, result.path = design.digest, self._path_of(design)
            if self._settings.save_pages:
                self.designs[design.digest] = design
        return result

    def _path_of(self, design: Design) -> str:
        """Where a person can open it."""
        store, cwd = self._evaluator.store, self._settings.cwd
        # The byte-order mark outranks any charset that the page declares.
        suffix = ".tsx" if component_of(design.html) else ".html"
        path = design.path or store.put_file("pages", f"{design.digest}{suffix}", design.html.encode("utf-8-sig"))
        return str(path.relative_to(cwd) if path.is_relative_to(cwd) else path)
