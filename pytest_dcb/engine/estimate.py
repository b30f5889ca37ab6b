"""What a run would request and roughly what that costs, and the checks that come before any request."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from pytest_dcb.engine.jobs import Job
from pytest_dcb.engine.plan import Plan
from pytest_dcb.errors import UsageError
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.pending import Need
from pytest_dcb.llm.prices import dollars_for, require_price
from pytest_dcb.run import DesignResult

STOP_ABOVE_DOLLARS = 10


class CostEstimate:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._designs: dict[str, list[Need]] = defaultdict(list)
        self._judging: list[Need] = []
        self._seen: set[str] = set()
        self._cached: Counter[str] = Counter()
        self._judged = 0
        self._obstacles: dict[Endpoint, str] = {}
        self._dollars_for = cache(dollars_for)

    def add_result(self, job: Job, result: DesignResult) -> None:
        self._cached[job.model.name] += 1
        self._judged += result.judge_cost is not None

    def add_needs(self, job: Job, needs: list[Need]) -> None:
        """Raises `UsageError` at once for a request that could not be made, unless this is a dry run."""
        self._cached[job.model.name] += all(need.judging for need in needs)
        for need in needs:
            if need.key not in self._seen:
                self._seen.add(need.key)
                (self._judging if need.judging else self._designs[job.model.name]).append(need)
                self._check(need)

    def _check(self, need: Need) -> None:
        if need.endpoint is None or need.endpoint in self._obstacles:
            return
        self._obstacles[need.endpoint] = ""
        try:
            if self._plan.settings.budget is not None:
                require_price(need.endpoint, need.typical)
            need.endpoint.require_usable()
        except UsageError as error:
            if not self._plan.settings.dry_run:
                raise
            self._obstacles[need.endpoint] = str(error)

    def _prices(self, needs: list[Need]) -> list[float | None]:
        return [self._dollars_for(need.endpoint, need.typical) if need.endpoint else None for need in needs]

    def _about(self, needs: list[Need]) -> str:
        if not needs:
            return ""
        prices = self._prices(needs)
        known = f"about ${sum(filter(None, prices)):,.2f}"
        if None not in prices:
            return f", {known}"
        return f", {known} and more at an unknown price" if any(prices) else ", price unknown"

    @property
    def _needs(self) -> list[Need]:
        return [*(need for needs in self._designs.values() for need in needs), *self._judging]

    @property
    def _stop(self) -> str:
        if self._plan.settings.budget is None and sum(filter(None, self._prices(self._needs))) > STOP_ABOVE_DOLLARS:
            return (
                f"A run estimated above ${STOP_ABOVE_DOLLARS} stops before any request unless it has a budget. "
                "Add --dcb-budget=USD, or select fewer designs with --dcb-tasks=N."
            )
        return ""

    def _account(self) -> Iterator[str]:
        for name in self._plan.generated:
            needs = self._designs[name]
            yield f"{name}: {self._cached[name]} designs cached, {len(needs)} to request{self._about(needs)}"
        if judge := self._plan.judge:
            to_judge = f"up to {len(self._judging)} to request{self._about(self._judging)}"
            yield f"judge {judge.name}: {self._judged} designs cached, {to_judge}"
        yield f"In all: {len(self._needs)} requests{self._about(self._needs)}"

    def _notices(self) -> Iterator[str]:
        for name, source in self._plan.generated.items():
            if source.resumed:
                yield f"Resuming an interrupted run: {len(source.resumed)} designs of {name} are reused."
            if left := source.cache.not_resumed:
                yield (
                    f"An interrupted run left {left} designs of {name}, which are not used: the agent may have changed "
                    "since. If it has not, run with --dcb-resume to reuse them. They are deleted when this run ends."
                )
        if self._plan.scorer.paid and (self._needs or self._plan.settings.dry_run):
            yield "The encoder's requests are not counted here."
        if self._plan.settings.budget is not None and any(need.endpoint is None for need in self._needs):
            yield "--dcb-budget does not cover what your own agent spends."

    def dry_run_lines(self) -> list[str]:
        stops = filter(None, [*self._obstacles.values(), self._stop])
        return [*self._account(), *self._notices(), *stops]

    def approve(self) -> list[str]:
        """What to say before the run starts. Raises `UsageError` if it must not."""
        if stop := self._stop:
            raise UsageError("\n".join([*self._account(), stop]))
        return [*(self._account() if self._needs else []), *self._notices()]
