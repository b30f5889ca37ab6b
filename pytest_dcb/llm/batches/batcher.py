"""The client's way into batches: it answers a request from a batch that has ended, or else has its job wait."""

from __future__ import annotations

import asyncio
import json
import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from pytest_dcb.concurrency import DESIGNS_AT_ONCE
from pytest_dcb.errors import FatalError, IncompleteError
from pytest_dcb.llm.batches.job_slots import JobSlots
from pytest_dcb.llm.batches.records import LineRecord, has_open_batches, is_open, line_entry, line_key, paid_line
from pytest_dcb.llm.budget import Budget
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.failures import RequestError
from pytest_dcb.llm.messages import Reply, Request
from pytest_dcb.llm.paid_results import PaidEntry
from pytest_dcb.llm.pending import Deferred
from pytest_dcb.llm.prices import most_usage, require_price
from pytest_dcb.llm.providers import adapter_for
from pytest_dcb.llm.secrets import quotable
from pytest_dcb.store import Store, key_of

if TYPE_CHECKING:
    from pytest_dcb.llm.batches.batch import Batch
    from pytest_dcb.llm.batches.queue import Queue
    from pytest_dcb.llm.transport import Transport

logger = logging.getLogger(__name__)

T = TypeVar("T")

PROVIDERS_WITH_BATCHES = ("openai", "anthropic", "gemini")

_MAX_ATTEMPTS, _MAX_RESUMPTIONS = 3, 16
_REMEDIES = {
    "key": "Check {key}",
    "model": "Check the model's id, and that the server offers it in batches; if not, run without --dcb-batch",
    "quota": "Run again when there is quota; all that has arrived is kept",
}


class Batcher:
    """A job holds no lock and no page while it waits: `reply_to` raises `Deferred`, and the job starts over later.

    Without `enabled` nothing is submitted, but a request that is in an open batch still waits for that batch.
    """

    def __init__(
        self,
        transport: Callable[[], Transport],
        spend: Callable[[Cost], None],
        budget: Budget | None,
        concurrency: int,
        *,
        enabled: bool,
    ) -> None:
        self._transport, self._spend, self._budget, self.enabled = transport, spend, budget, enabled
        self.jobs = JobSlots(max(DESIGNS_AT_ONCE, 2 * concurrency))
        self.say: Callable[[str], None] = logger.warning
        """Tells the user what happens to batches."""
        self._queues: dict[str, Queue] = {}
        self._attempts: Counter[str] = Counter()
        self._last_errors: dict[str, str] = {}
        self._used_lines: dict[str, set[str]] = {}
        self._halted = asyncio.Event()
        self._fatal = ""

    def takes(self, endpoint: Endpoint) -> bool:
        """Whether new requests to this endpoint go in batches."""
        return self.enabled and endpoint.provider in PROVIDERS_WITH_BATCHES

    def may_wait(self, store: Store) -> bool:
        return self.enabled or has_open_batches(store)

    def has_paid_for(self, entry: PaidEntry) -> bool:
        """Whether the entry's next request is in a batch already."""
        return paid_line(entry.store, line_key(entry.version())) is not None

    def note_for(self, entry: PaidEntry, shape: type[T]) -> T | None:
        """The note of the entry's next request, if that is in a batch already. The caller holds the entry's lock."""
        line = paid_line(entry.store, line_key(entry.version()))
        return msgspec.convert(line.note, shape) if line else None

    def progress(self) -> str:
        """Empty unless the run is waiting for a batch."""
        if not (batches := self._batches()):
            return ""
        answered, size = sum(batch.answered for batch in batches), sum(len(batch.record.keys) for batch in batches)
        which = "1 batch" if len(batches) == 1 else f"{len(batches)} batches"
        return f"waiting for {which} with {answered} of {size} requests answered"

    def halt(self, reason: str) -> None:
        """Jobs stop waiting, since a batch can take a day. A later run collects it."""
        if not self._fatal:
            self._stop()
            self._fatal = reason
            self._halted.set()

    async def close(self) -> None:
        if not self._fatal:
            self._stop()
        while self._queues:
            await self._queues.popitem()[1].close()

    def _stop(self) -> None:
        if running := sorted(str(batch) for batch in self._batches() if batch.record.may_exist):
            self.say(
                f"Left running at the provider: {', '.join(running)}. Run the same command again, with the same "
                "store, to collect the answers. Nothing is submitted twice."
            )
        for queue in self._queues.values():
            queue.stop()

    def _batches(self) -> list[Batch]:
        return [batch for queue in self._queues.values() for batch in queue.batches]

    def reply_to(self, endpoint: Endpoint, ask: Request, entry: PaidEntry, note: Any) -> Reply | None:
        """The reply from a batch, or None if the request is to be sent at once. The caller holds the entry's lock.

        Raises `Deferred` if the request is in a batch, or now waits for one.
        """
        if endpoint.provider not in PROVIDERS_WITH_BATCHES:
            return None
        store, version = entry.store, entry.version()
        key = line_key(version, ask.paused)
        # The same for each try at one step, since an unreadable verdict changes the entry's version.
        step = key_of(entry.kind, entry.key, ask.prompt, len(ask.exchanges), bool(ask.paused))
        if (queue := self._queues.get(endpoint.identity)) and key in queue.pending:
            raise Deferred(partial(self._wait, endpoint, step, queue.pending[key]))
        if line := paid_line(store, key):
            if is_open(store, line.batch):
                endpoint.require_usable()
                raise Deferred(partial(self._wait, endpoint, step, self._queue(endpoint, store).collect(line.batch)))
            # As it is now that the batch has closed.
            if (line := paid_line(store, key)) and (reply := self._read(line, endpoint, ask, step, store, key)):
                # A paused reply that its entry does not keep is read again each time that the job starts over.
                if key not in (used := self._used_lines.setdefault(version, set())):
                    used.add(key)
                    self._attempts[step] += 1
                    self._spend(reply.cost)
                return reply
        if not self.takes(endpoint):
            return None
        self._require_another_attempt(endpoint, ask, step)
        # httpx is slow to import, and a cached run never needs it.
        from pytest_dcb.llm.batches.batch import Line

        body = {name: value for name, value in adapter_for(endpoint, ask).body().items() if name != "stream"}
        new = Line(key, json.dumps(body, default=str).encode(), msgspec.to_builtins(note), entry, version)
        most_dollars = require_price(endpoint, most_usage(endpoint, ask), batch=True) if self._budget else 0.0
        raise Deferred(partial(self._wait, endpoint, step, self._queue(endpoint, store).add(new, most_dollars)))

    @contextmanager
    def storing(self, entry: PaidEntry) -> Iterator[None]:
        """Surrounds the writing of a batch's reply to its entry. The batch's copy goes once the entry holds it."""
        version = entry.version()
        yield
        if entry.version() != version:
            for key in self._used_lines.pop(version, ()):
                line_entry(entry.store, key).delete()

    def _read(
        self, line: LineRecord, endpoint: Endpoint, ask: Request, step: str, store: Store, key: str
    ) -> Reply | None:
        from pytest_dcb.llm.batches.answers import reply_in

        try:
            return line.reply or reply_in(json.loads(line.response), endpoint, ask)
        except RequestError as error:
            line_entry(store, key).delete()
            self._fail_unless_passing(endpoint, step, error)
            return None

    def _require_another_attempt(self, endpoint: Endpoint, ask: Request, step: str) -> None:
        if (attempts := self._attempts[step]) >= (_MAX_RESUMPTIONS if ask.paused else _MAX_ATTEMPTS):
            why = self._last_errors.get(step, f"{endpoint} gave no usable answer")
            raise IncompleteError(f"{why} (tried in {attempts} batches). Run again to resume")

    def _queue(self, endpoint: Endpoint, store: Store) -> Queue:
        from pytest_dcb.llm.batches.apis import APIS
        from pytest_dcb.llm.batches.queue import Queue

        if self._fatal:
            raise FatalError(self._fatal)
        if endpoint.identity not in self._queues:
            api = APIS[endpoint.provider](endpoint, self._transport())
            self._queues[endpoint.identity] = Queue(api, store, self.jobs, self._budget, self.say)
        return self._queues[endpoint.identity]

    async def _wait(self, endpoint: Endpoint, step: str, done: asyncio.Future[Exception | None]) -> None:
        halted: asyncio.Future[Any] = asyncio.ensure_future(self._halted.wait())
        try:
            async with self.jobs.waiting():
                await asyncio.wait([done, halted], return_when=asyncio.FIRST_COMPLETED)
        finally:
            halted.cancel()
        if self._fatal:
            raise FatalError(self._fatal)
        failure = done.result()
        if isinstance(failure, RequestError):
            self._fail_unless_passing(endpoint, step, failure)
        elif failure:
            raise failure

    def _fail_unless_passing(self, endpoint: Endpoint, step: str, error: RequestError) -> None:
        message = f"{endpoint}: {quotable(str(error), *endpoint.secrets).rstrip('.')}"
        if error.kind in _REMEDIES:
            raise FatalError(f"{message}. {_REMEDIES[error.kind].format(key=' or '.join(endpoint.key_variables))}.")
        if error.kind not in ("passing", "limited"):
            raise IncompleteError(f"{message}. Run again to resume")
        self._attempts[step] += 1
        self._last_errors[step] = message
