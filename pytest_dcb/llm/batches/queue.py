"""Gathers one model's requests into as few batches as the provider's limits and the budget allow."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from pytest_dcb.errors import IncompleteError
from pytest_dcb.llm.batches.answers import billed_for
from pytest_dcb.llm.batches.apis.base import BatchApi, QueueFullError
from pytest_dcb.llm.batches.batch import Batch, Line
from pytest_dcb.llm.batches.job_slots import JobSlots
from pytest_dcb.llm.budget import Budget
from pytest_dcb.llm.failures import RequestError
from pytest_dcb.store import Store

_LONGEST_GATHERING_SECONDS = 120
"""A slow job, such as an agent's, holds up the others' requests for no longer."""


@dataclass(eq=False)
class _Entry:
    line: Line
    most_dollars: float
    done: asyncio.Future[Exception | None] = field(default_factory=asyncio.Future)


class Queue:
    """Its batches go out when no job is working towards another request."""

    def __init__(
        self, api: BatchApi, store: Store, jobs: JobSlots, budget: Budget | None, say: Callable[[str], None]
    ) -> None:
        self._api, self._store, self._jobs, self._budget, self._say = api, store, jobs, budget, say
        self.batches: set[Batch] = set()
        """Those that this run waits for."""
        self.pending: dict[str, asyncio.Future[Exception | None]] = {}
        """By line key, for each request from `add` until its batch has ended."""
        self._collecting: dict[str, asyncio.Future[Exception | None]] = {}
        self._unreserved: set[_Entry] = set()
        self._reserved: set[_Entry] = set()
        self._ready: list[_Entry] = []
        self._in_flight, self._most_in_flight = 0, 10**9
        self._gathering = False
        self._tasks: set[asyncio.Task[Any]] = set()

    def add(self, line: Line, most_dollars: float) -> asyncio.Future[Exception | None]:
        """The future holds the request's failure. With None, look in the store, and ask again if nothing is there."""
        entry = _Entry(line, most_dollars)
        self.pending[line.key] = entry.done
        self._unreserved.add(entry)
        self._start(self._reserve(entry))
        return entry.done

    def collect(self, name: str) -> asyncio.Future[Exception | None]:
        """Follow a batch that another run submitted. The future holds the failure, if it cannot be collected."""
        if name not in self._collecting:
            self._collecting[name] = self._start(self._collect(name))
        return self._collecting[name]

    def stop(self) -> None:
        """Submit and poll no more. The batches keep running at the provider."""
        for task in self._tasks:
            task.cancel()
        # Requests that are sent at once may be waiting for room in the budget.
        for entry in list(self._reserved):
            self._settle(entry, 0.0 if entry in self._ready else None)

    async def close(self) -> None:
        self.stop()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _start(self, coroutine: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        self._tasks.add(task := asyncio.create_task(coroutine))
        task.add_done_callback(self._tasks.discard)
        return task

    async def _collect(self, name: str) -> Exception | None:
        try:
            return await self._follow(batch := Batch(self._api, self._store, self._say, name), batch.collect())
        finally:
            del self._collecting[name]

    async def _follow(self, batch: Batch, work: Coroutine[Any, Any, None]) -> Exception | None:
        self.batches.add(batch)
        try:
            await work
        except Exception as error:
            # Each job that waits for the batch raises it.
            return error
        finally:
            self.batches.remove(batch)
        return None

    async def _reserve(self, entry: _Entry) -> None:
        try:
            if self._budget:
                await self._budget.reserve(entry.most_dollars)
        except IncompleteError as error:
            self._end(entry, error)
        else:
            self._reserved.add(entry)
            self._ready.append(entry)
            self._gather()
        self._unreserved.remove(entry)

    def _gather(self) -> None:
        if self._ready and not self._gathering:
            self._gathering = True
            self._start(self._flush())

    async def _flush(self) -> None:
        await self._jobs.until_idle(_LONGEST_GATHERING_SECONDS)
        self._gathering = False
        if self._budget and self._unreserved:
            self._explain_budget(self._budget)
        while entries := self._next_batch():
            self._in_flight += len(entries)
            self._start(self._send(entries))

    def _explain_budget(self, budget: Budget) -> None:
        missing = sum(entry.most_dollars for entry in self._unreserved)
        self._say(
            f"The budget of ${budget.limit:g} has room for {len(self._ready)} of "
            f"{len(self._ready) + len(self._unreserved)} requests to {self._api.endpoint}, since each reserves its "
            "cost at the full output cap. The rest follow in later batches, as far as these cost less. To send all "
            f"at once, add ${missing:,.2f} to the budget or lower the variant's `max_output_tokens`."
        )

    def _next_batch(self) -> list[_Entry]:
        room = min(self._api.max_requests, max(self._most_in_flight - self._in_flight, 0))
        count = size = 0
        for entry in self._ready[:room]:
            size += len(entry.line.body)
            if count and size > self._api.max_bytes:
                break
            count += 1
        taken, self._ready = self._ready[:count], self._ready[count:]
        return taken

    async def _send(self, entries: list[_Entry]) -> None:
        batch = Batch(self._api, self._store, self._say)
        failure = await self._follow(batch, batch.submit_and_collect([entry.line for entry in entries]))
        too_many = any(isinstance(outcome, QueueFullError) for outcome in batch.outcomes.values())
        if too_many and self._in_flight > 1:
            self._most_in_flight = self._in_flight // 2
            self._say(f"The account's batch queue is full. Sending {self._most_in_flight} requests at a time.")
            self._ready[:0] = entries
        else:
            for entry in entries:
                self._settle(entry, self._billed(entry, batch))
                self._end(entry, failure or self._error_of(entry.line.key, batch))
        self._in_flight -= len(entries)
        self._gather()

    def _error_of(self, key: str, batch: Batch) -> RequestError | None:
        outcome = batch.outcomes.get(key)
        # An error such as a refusal is delivered as a reply.
        return outcome if isinstance(outcome, RequestError) and key not in batch.delivered else None

    def _billed(self, entry: _Entry, batch: Batch) -> float | None:
        if self._budget is None or entry.line.key not in batch.record.keys:
            return 0.0
        outcome = batch.outcomes.get(entry.line.key)
        return None if outcome is None else billed_for(outcome, self._api.endpoint)

    def _settle(self, entry: _Entry, billed: float | None) -> None:
        """What is not known to cost less is counted at the most."""
        self._reserved.remove(entry)
        if self._budget:
            self._budget.settle(entry.most_dollars, entry.most_dollars if billed is None else billed)

    def _end(self, entry: _Entry, failure: Exception | None) -> None:
        self.pending.pop(entry.line.key).set_result(failure)
