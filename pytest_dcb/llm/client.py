"""The one client that sends every paid request of a run, with its concurrency limit, retries and budget."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Self

from msgspec import structs

from pytest_dcb.errors import FatalError, IncompleteError, UsageError
from pytest_dcb.llm.activity import Activity
from pytest_dcb.llm.batches.batcher import Batcher
from pytest_dcb.llm.budget import Budget
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.failures import RequestError
from pytest_dcb.llm.messages import Reply, Request
from pytest_dcb.llm.paid_results import PaidEntry
from pytest_dcb.llm.prices import cost_of, most_usage, require_price
from pytest_dcb.llm.providers import adapter_for
from pytest_dcb.llm.retries import Retries

if TYPE_CHECKING:
    from pytest_dcb.llm.transport import Transport

logger = logging.getLogger(__name__)

DEFAULT_CONCURRENCY = 16

_MAX_PAUSES = 16


class Client:
    """Limits the requests in flight, keeps the budget, retries, and stops sending after a fatal error."""

    def __init__(
        self,
        concurrency: int = DEFAULT_CONCURRENCY,
        budget: float | None = None,
        *,
        keep_if_cancelled: bool = False,
        batch: bool = False,
    ) -> None:
        """With `keep_if_cancelled`, a request in flight whose caller is cancelled is still awaited and kept."""
        self._keep_if_cancelled = keep_if_cancelled
        self.budget = None if budget is None else Budget(budget)
        self.batcher = Batcher(lambda: self.transport, self._add_to_spent, self.budget, concurrency, enabled=batch)
        self.spent: Cost | None = None
        """On the replies of this run."""
        self._slots = asyncio.Semaphore(concurrency)
        self._transport: Transport | None = None
        self._fatal = ""
        self.activity = Activity()
        self._retries = Retries(self.activity)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.batcher.close()
        if self._transport:
            await self._transport.close()
        self._transport = None

    @property
    def transport(self) -> Transport:
        if self._transport is None:
            # httpx is slow to import, and a cached run never needs it.
            from pytest_dcb.llm.transport import Transport

            self._transport = Transport(self.activity)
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
        self.batcher.halt(self._fatal)

    async def ask(
        self,
        endpoint: Endpoint,
        ask: Request,
        keep: Callable[[Reply], None] = lambda _: None,
        entry: PaidEntry | None = None,
        note: object = None,
    ) -> Reply:
        """`keep` gets each reply, paused ones too, the moment it arrives. Raises `IncompleteError`.

        `entry` is the claimed entry that `keep` writes. Only with it can the request go in a batch, where `note` is
        stored beside it. Then this raises `Deferred` until the batch has ended.
        """
        for _ in range(_MAX_PAUSES):
            reply = self._from_batch(endpoint, ask, keep, entry, note) if entry else None
            reply = reply or await self._with_retries(endpoint, ask, keep)
            if reply.stop != "paused":
                return reply
            ask = replace(ask, paused=reply)
        raise IncompleteError(f"{endpoint} paused its answer {_MAX_PAUSES} times. Run again to resume it")

    def _from_batch(
        self, endpoint: Endpoint, ask: Request, keep: Callable[[Reply], None], entry: PaidEntry, note: object
    ) -> Reply | None:
        if not (reply := self.batcher.reply_to(endpoint, ask, entry, note)):
            return None
        if ask.paused:
            reply = structs.replace(reply, cost=ask.paused.cost + reply.cost)
        with self.batcher.storing(entry):
            keep(reply)
        return reply

    def _add_to_spent(self, cost: Cost) -> None:
        self.spent = (self.spent or Cost()) + cost

    def _require_no_fatal(self) -> None:
        if self._fatal:
            raise FatalError(self._fatal)

    async def _with_retries(self, endpoint: Endpoint, ask: Request, keep: Callable[[Reply], None]) -> Reply:
        return await self._retries.run(endpoint, partial(self._attempt, endpoint, ask, keep))

    async def _attempt(self, endpoint: Endpoint, ask: Request, keep: Callable[[Reply], None]) -> Reply:
        async with self.slot():
            self._retries.require_worth_asking(endpoint)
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
            reply = self._retries.reply_for(endpoint, error)
        if ask.paused:
            reply = structs.replace(reply, cost=ask.paused.cost + reply.cost)
        keep(reply)
        return reply

    async def _within_budget(self, endpoint: Endpoint, ask: Request) -> Reply:
        if self.budget is None:
            return await self._send(endpoint, ask)
        # What is not known to cost less is counted at the most: a broken stream may be billed in full.
        spent = reserved = require_price(endpoint, most_usage(endpoint, ask))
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
        cost = cost_of(endpoint, reply.usage, seconds)
        logger.info("reply from %s in %.1f s: %s, %d output tokens", endpoint, seconds, reply.stop, cost.output_tokens)
        self._add_to_spent(cost)
        return structs.replace(reply, cost=cost)
