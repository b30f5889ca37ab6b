"""The one client that sends every paid request of a run, with its concurrency limit, retries and budget."""

from __future__ import annotations

import asyncio
import json
import logging
import random
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Self

from msgspec import structs

from pytest_dcb.errors import FatalError, IncompleteError, UsageError
from pytest_dcb.llm.budget import Budget
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.failures import RequestError
from pytest_dcb.llm.messages import Reply, Request, Usage
from pytest_dcb.llm.prices import dollars_for, require_price
from pytest_dcb.llm.providers import adapter_for
from pytest_dcb.llm.secrets import quotable

if TYPE_CHECKING:
    from tenacity import RetryCallState

    from pytest_dcb.llm.transport import Transport

logger = logging.getLogger(__name__)

DEFAULT_CONCURRENCY = 16

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 0.5, 60
_MAX_PAUSES = 16
_FAILURES_BEFORE_GIVING_UP = 3
"""An endpoint that fails this many requests, and has accepted none, is not asked again."""
_MOST_HIDDEN_TOKENS, _MOST_IMAGE_TOKENS = 1_000, 5_000
_REMEDIES = {
    "key": "Check {key}.",
    "model": "Check the model's id and the base URL.",
    "quota": "Run again when there is quota; all that has arrived is kept.",
    "rejected": "Check the model's id and its variant's parameters, such as `max_output_tokens`.",
}


def _most_usage(endpoint: Endpoint, ask: Request) -> Usage:
    """An upper bound on the tokens that a request can use, since no token is shorter than a byte."""
    text = json.dumps(adapter_for(endpoint, replace(ask, images=[])).body(), default=str)
    # This model counts an image as many times the tokens that any other does.
    images = len(ask.images) * _MOST_IMAGE_TOKENS * (10 if "gpt-4o-mini" in endpoint.model else 1)
    resumed = ask.paused.cost.output_tokens if ask.paused else 0
    return Usage(len(text) + images + resumed + _MOST_HIDDEN_TOKENS, endpoint.output_cap)


def _wait_before_retry(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    backoff = min(_FIRST_WAIT_SECONDS * 2.0 ** (state.attempt_number - 1), _LONGEST_WAIT_SECONDS)
    if isinstance(error, RequestError) and error.wait is not None:
        return error.wait * random.uniform(1, 1.25)
    # Rate limits are counted by the minute, so the waits must add up to one.
    return backoff * random.uniform(0.75, 1) * (3 if isinstance(error, RequestError) and error.kind == "limited" else 1)


class Client:
    """Limits the requests in flight, keeps the budget, retries, and stops sending after a fatal error."""

    def __init__(
        self, concurrency: int = DEFAULT_CONCURRENCY, budget: float | None = None, *, keep_if_cancelled: bool = False
    ) -> None:
        """With `keep_if_cancelled`, a request in flight whose caller is cancelled is still awaited and kept."""
        self._keep_if_cancelled = keep_if_cancelled
        self.budget = None if budget is None else Budget(budget)
        self.spent: Cost | None = None
        """On the replies of this run."""
        self._slots = asyncio.Semaphore(concurrency)
        self._transport: Transport | None = None
        self._fatal = ""
        self._failures: Counter[str] = Counter()
        self._given_up: dict[str, str] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._transport:
            await self._transport.close()
        self._transport = None

    @property
    def transport(self) -> Transport:
        if self._transport is None:
            # httpx is slow to import, and a cached run never needs it.
            from pytest_dcb.llm.transport import Transport

            self._transport = Transport()
        return self._transport

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        """A place among the requests in flight. After a `FatalError` in one, no other is given."""
        async with self._slots:
            self._require_no_fatal()
            try:
                yield
            except (FatalError, UsageError) as error:
                self.halt(str(error))
                raise FatalError(self._fatal) from None

    def halt(self, reason: str) -> None:
        """Requests in flight go on. Any other raises `FatalError`."""
        self._fatal = self._fatal or reason

    async def ask(self, endpoint: Endpoint, ask: Request, keep: Callable[[Reply], None] = lambda _: None) -> Reply:
        """`keep` gets each reply, paused ones too, the moment it arrives. Raises `IncompleteError`."""
        for _ in range(_MAX_PAUSES):
            if (reply := await self._with_retries(endpoint, ask, keep)).stop != "paused":
                return reply
            ask = replace(ask, paused=reply)
        raise IncompleteError(f"{endpoint} paused its answer {_MAX_PAUSES} times. Run again to resume it")

    def _require_no_fatal(self) -> None:
        if self._fatal:
            raise FatalError(self._fatal)

    async def _with_retries(self, endpoint: Endpoint, ask: Request, keep: Callable[[Reply], None]) -> Reply:
        import tenacity

        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type(RequestError),
            stop=tenacity.stop_after_attempt(endpoint.retries + 1),
            wait=_wait_before_retry,
            before_sleep=partial(self._log_retry, endpoint),
            reraise=True,
        )
        try:
            return await retrying(self._attempt, endpoint, ask, keep)
        except RequestError as error:
            message = f"{self._describe(endpoint, error)} (tried {endpoint.retries + 1} times). Run again to resume"
            if error.kind == "passing" and self._should_give_up(endpoint):
                self._given_up[endpoint.identity] = message
            raise IncompleteError(message) from None

    def _log_retry(self, endpoint: Endpoint, state: RetryCallState) -> None:
        error = state.outcome.exception() if state.outcome else None
        logger.info(
            "retry %d in %.1f s: %s", state.attempt_number, state.upcoming_sleep, self._describe(endpoint, error)
        )

    async def _attempt(self, endpoint: Endpoint, ask: Request, keep: Callable[[Reply], None]) -> Reply:
        async with self.slot():
            if message := self._given_up.get(endpoint.identity):
                raise IncompleteError(message)
            if not self._keep_if_cancelled:
                return await self._exchange(endpoint, ask, keep)
            exchange = asyncio.ensure_future(self._exchange(endpoint, ask, keep))
            try:
                return await asyncio.shield(exchange)
            except asyncio.CancelledError:
                # It is paid for. A second cancellation, as when closing, does end it.
                await asyncio.gather(exchange, return_exceptions=True)
                raise

    async def _exchange(self, endpoint: Endpoint, ask: Request, keep: Callable[[Reply], None]) -> Reply:
        try:
            reply = await self._within_budget(endpoint, ask)
        except RequestError as error:
            if error.kind in ("passing", "limited"):
                raise
            message = self._describe(endpoint, error)
            if error.kind == "final" or (error.kind == "rejected" and not self._should_give_up(endpoint)):
                raise IncompleteError(message) from None
            if error.kind != "refused":
                remedy = _REMEDIES[error.kind].format(key=" or ".join(endpoint.key_variables))
                raise FatalError(f"{message}. {remedy}") from None
            reply = Reply("refused", detail=quotable(str(error), *endpoint.secrets))
        if ask.paused:
            reply = structs.replace(reply, cost=ask.paused.cost + reply.cost)
        keep(reply)
        return reply

    async def _within_budget(self, endpoint: Endpoint, ask: Request) -> Reply:
        if self.budget is None:
            return await self._send(endpoint, ask)
        # What is not known to cost less is counted at the most: a broken stream may be billed in full.
        spent = reserved = require_price(endpoint, _most_usage(endpoint, ask))
        await self.budget.reserve(reserved)
        try:
            self._require_no_fatal()
            reply = await self._send(endpoint, ask)
            spent = reserved if reply.cost.dollars is None else reply.cost.dollars
            return reply
        except RequestError as error:
            spent = reserved if error.billed else 0.0
            raise
        finally:
            self.budget.settle(reserved, spent)

    async def _send(self, endpoint: Endpoint, ask: Request) -> Reply:
        transport, start = self.transport, time.monotonic()
        logger.info("request to %s", endpoint)
        reply = await transport.send(adapter_for(endpoint, ask))
        seconds = time.monotonic() - start
        if (usage := reply.usage) and (usage.input or usage.output or usage.dollars):
            cost = Cost(usage.input, usage.output, dollars_for(endpoint, usage), seconds)
        else:
            cost = Cost(0, 0, 0.0 if dollars_for(endpoint, Usage(1, 1)) == 0 else None, seconds)
        logger.info("reply from %s in %.1f s: %s, %d output tokens", endpoint, seconds, reply.stop, cost.output_tokens)
        self.spent = (self.spent or Cost()) + cost
        return structs.replace(reply, cost=cost)

    def _should_give_up(self, endpoint: Endpoint) -> bool:
        self._failures[endpoint.identity] += 1
        return (
            self._failures[endpoint.identity] >= _FAILURES_BEFORE_GIVING_UP
            and endpoint.identity not in self.transport.answering
        )

    def _describe(self, endpoint: Endpoint, error: BaseException | None) -> str:
        return f"{endpoint}: {quotable(str(error), *endpoint.secrets).rstrip('.')}"
