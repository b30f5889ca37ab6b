"""Runs the jobs of `--dcb-stop-early` in stages, and starts no more once the gate's verdict is settled."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Mapping
from math import ceil

from msgspec.structs import replace

from pytest_dcb.engine.jobs import Job
from pytest_dcb.engine.plan import Plan
from pytest_dcb.engine.setup import RunSetup
from pytest_dcb.run import DesignKey, DesignResult, Run
from pytest_dcb.scores.looks import Looks
from pytest_dcb.scores.pairs import paired_tasks
from pytest_dcb.scores.sequential import look_sizes, next_look


class EarlyStop:
    """What is started depends only on whole stages, so it is the same whichever replies come first."""

    def __init__(self, setup: RunSetup, plan: Plan, unpaid: Collection[DesignKey]) -> None:
        """`unpaid` are the designs that still need a paid request."""
        self._plan = plan
        tasks = list(dict.fromkeys(brief.task for brief in plan.run.briefs))
        self._place = {task: place for place, task in enumerate(tasks)}
        self.planned = len(tasks)
        waiting = {job.spec.brief.task for job in plan.jobs if job.key in unpaid}
        designs_a_task = max(len(unpaid) / len(waiting), 1)
        self._looks = Looks(setup.gate, ceil(setup.settings.concurrency / designs_a_task))
        # A task that costs nothing is never skipped.
        last_free = max((place + 1 for task, place in self._place.items() if task not in waiting), default=0)
        self.started = next_look(max(self._looks.ahead, last_free, self._tasks_for_every_measure()), self.planned)

    def _tasks_for_every_measure(self) -> int:
        """With fewer, the gate would test other measures than it does on the whole run."""
        jobs = self._plan.scored_jobs
        critical = {job.spec.brief.task for job in jobs if any(c.priority == "critical" for c in job.criteria)}
        return max(
            min((self._place[task] + 1 for task in tasks), default=0)
            for tasks in (critical, paired_tasks(self._plan.run))
        )

    def unneeded_jobs(self) -> list[Job]:
        return self._jobs_between(self.started, self.planned)

    async def run(
        self,
        execute: Callable[[list[Job]], Awaitable[None]],
        results: Callable[[], Mapping[DesignKey, DesignResult]],
        halted: Callable[[], bool],
    ) -> None:
        """Returns when every job that was started has ended."""
        sizes, stages, queued = look_sizes(self.planned), deque[tuple[int, asyncio.Future[None]]](), 0
        try:
            while stages or queued < self.started:
                for size in [size for size in sizes if queued < size <= self.started]:
                    stages.append((size, asyncio.ensure_future(execute(self._jobs_between(queued, size)))))
                    queued = size
                size, stage = stages.popleft()
                await stage
                if self.started < self.planned and not halted():
                    self.started = await asyncio.to_thread(self._look, size, results())
        finally:
            for _, stage in stages:
                stage.cancel()
            await asyncio.gather(*(stage for _, stage in stages), return_exceptions=True)

    def _look(self, size: int, results: Mapping[DesignKey, DesignResult]) -> int:
        # A rerun starts with all the stored tasks, and so comes to the last run's verdict without paying.
        if size + self._looks.ahead <= self.started:
            return self.started
        if self._looks.has_too_many_broken(self._run_of(self.started, results)):
            return self.started
        return self._looks.tasks_to_start(self._run_of(size, results), self.started)

    def _jobs_between(self, first: int, end: int) -> list[Job]:
        # A task with no scored case is there for the user's own tests, and is always run.
        return [job for job in self._plan.jobs if first <= self._place.get(job.spec.brief.task, 0) < end]

    def _run_of(self, size: int, results: Mapping[DesignKey, DesignResult]) -> Run:
        """The results so far on the first `size` tasks."""
        empty = self._plan.run
        designs = [results[job.key] for job in self._plan.scored_jobs if job.key in results]
        run = replace(empty, designs=[*empty.designs, *designs], planned_tasks=self.planned)
        return run.on_briefs({brief.id for brief in empty.briefs if self._place[brief.task] < size})
