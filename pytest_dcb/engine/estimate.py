"""Adds up what a run would request and roughly what that costs, and checks keys and prices before any request."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from pytest_dcb.engine.jobs import Job
from pytest_dcb.engine.setup import RunSetup
from pytest_dcb.errors import UsageError
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.messages import Usage
from pytest_dcb.llm.pending import ExpectedRequest, PendingRequest
from pytest_dcb.llm.prices import asks_for_flex, dollars_for, require_price
from pytest_dcb.run import DesignResult

STOP_ABOVE_DOLLARS = 10


class CostEstimate:
    def __init__(self, setup: RunSetup) -> None:
        self._setup, self._settings = setup, setup.settings
        self._design_requests: dict[str, list[ExpectedRequest]] = defaultdict(list)
        self._judge_requests: list[ExpectedRequest] = []
        self._seen: set[str] = set()
        self._cached_designs: Counter[str] = Counter()
        self._cached_judgements = 0
        self._endpoint_problems: dict[Endpoint, str] = {}
        self._batcher, self._in_batches = setup.evaluator.client.batcher, 0
        self._dollars_for = cache(dollars_for)
        self.remarks: list[str] = []

    def add(self, job: Job, state: DesignResult | PendingRequest) -> None:
        """Raises `UsageError` at once for a request that could not be made, unless this is a dry run."""
        if isinstance(state, DesignResult):
            self._cached_designs[job.model.name] += 1
            self._cached_judgements += state.judge_cost is not None
            return
        if all(request.purpose != "design" for request in state.expected):
            self._cached_designs[job.model.name] += 1
        for request in state.expected:
            if request.key in self._seen:
                continue
            self._seen.add(request.key)
            if request is state.expected[0] and state.entry and self._batcher.has_paid_for(state.entry):
                self._in_batches += 1
                continue
            if request.purpose == "design":
                self._design_requests[job.model.name].append(request)
            else:
                self._judge_requests.append(request)
            self._check_endpoint(request)

    def dry_run_lines(self) -> list[str]:
        problems = filter(None, [*self._endpoint_problems.values(), self._refusal()])
        return [*self._totals(), *self._notices(), *problems]

    def approve(self) -> list[str]:
        """What to say before the run starts. Raises `UsageError` if it must not."""
        if refusal := self._refusal():
            raise UsageError("\n".join([*self._totals(), refusal]))
        return [*(self._totals() if self._requests else []), *self._notices()]

    @property
    def _requests(self) -> list[ExpectedRequest]:
        return [*(request for own in self._design_requests.values() for request in own), *self._judge_requests]

    def _check_endpoint(self, request: ExpectedRequest) -> None:
        if request.endpoint is None or request.endpoint in self._endpoint_problems:
            return
        self._endpoint_problems[request.endpoint] = ""
        try:
            if self._settings.budget is not None:
                require_price(request.endpoint, request.typical_usage)
            request.endpoint.require_usable()
        except UsageError as error:
            if not self._settings.dry_run:
                raise
            self._endpoint_problems[request.endpoint] = str(error)

    def _prices(self, requests: list[ExpectedRequest]) -> list[float | None]:
        return [self._price(one.endpoint, one.typical_usage) if one.endpoint else None for one in requests]

    def _price(self, endpoint: Endpoint, usage: Usage) -> float | None:
        usage = replace(usage, flex=asks_for_flex(endpoint))
        return self._dollars_for(endpoint, usage, batch=self._batcher.takes(endpoint))

    def _price_phrase(self, requests: list[ExpectedRequest]) -> str:
        if not requests:
            return ""
        prices = self._prices(requests)
        known = f"about ${sum(filter(None, prices)):,.2f}"
        if None not in prices:
            return f", {known}"
        return f", {known} and more at an unknown price" if any(prices) else ", price unknown"

    def _refusal(self) -> str:
        if self._settings.budget is None and sum(filter(None, self._prices(self._requests))) > STOP_ABOVE_DOLLARS:
            return (
                f"A run estimated above ${STOP_ABOVE_DOLLARS} stops before any request unless it has a budget. "
                "Add --dcb-budget=USD, or select fewer designs with --dcb-tasks=N."
            )
        return ""

    def _totals(self) -> Iterator[str]:
        for name in self._setup.generated:
            own = self._design_requests[name]
            yield f"{name}: {self._cached_designs[name]} designs cached, {len(own)} to request{self._price_phrase(own)}"
        if judge := self._setup.evaluator.judge:
            to_judge = f"up to {len(self._judge_requests)} to request{self._price_phrase(self._judge_requests)}"
            yield f"judge {judge.name}: {self._cached_judgements} designs cached, {to_judge}"
        yield f"In all: {len(self._requests)} requests{self._price_phrase(self._requests)}"
        yield from self.remarks

    def _batch_notices(self) -> Iterator[str]:
        if self._in_batches:
            yield f"{self._in_batches} requests are already in batches. They are collected, and not paid for again."
        if not self._batcher.enabled:
            return
        endpoints = dict.fromkeys(request.endpoint for request in self._requests)
        if batched := {str(endpoint) for endpoint in endpoints if endpoint and self._batcher.takes(endpoint)}:
            yield f"In batches, at half price: {', '.join(sorted(batched))}."
        if others := {str(endpoint or "your own agent") for endpoint in endpoints} - batched:
            yield f"Not in batches, so at once and at full price: {', '.join(sorted(others))}."

    def _notices(self) -> Iterator[str]:
        yield from self._batch_notices()
        for name, source in self._setup.generated.items():
            if source.cache.draws_anew and (reused := self._cached_designs[name]):
                yield f"Resuming an interrupted run: {reused} designs of {name} are reused."
            if left := source.cache.not_resumed:
                yield (
                    f"An interrupted run left {left} designs of {name}, which are not used: the agent may have changed "
                    "since. If it has not, run with --dcb-resume to reuse them. They are deleted when this run ends."
                )
        if self._setup.evaluator.scorer.paid and (self._requests or self._settings.dry_run):
            yield "The encoder's requests are not counted here."
        if self._settings.budget is not None and any(request.endpoint is None for request in self._requests):
            yield "--dcb-budget covers what your own agent spends only if it returns an AgentOutput with `dollars`."
