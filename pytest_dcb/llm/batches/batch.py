"""The life of one batch: submit it, find it again if its id never came, poll it, and store its answers."""

import asyncio
import json
import logging
import time
import uuid
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from filelock import Timeout

from pytest_dcb.errors import FatalError, IncompleteError
from pytest_dcb.llm.batches.answers import reply_for
from pytest_dcb.llm.batches.apis.base import BatchApi, Outcome, Status, reading
from pytest_dcb.llm.batches.records import (
    BatchRecord,
    LineRecord,
    batch_entry,
    delete_batch,
    line_entry,
    paid_line,
)
from pytest_dcb.llm.failures import RequestError
from pytest_dcb.llm.paid_results import PaidEntry
from pytest_dcb.llm.secrets import quotable
from pytest_dcb.store import Store

logger = logging.getLogger(__name__)

T = TypeVar("T")

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 0.1, 60
_POLL_RETRIES = 25
"""About a quarter of an hour without a connection."""
_LISTING_SECONDS = 60
"""How long a batch must stay out of the provider's list before we believe that it was never created."""


@dataclass(frozen=True)
class Line:
    """A request that is ready for a batch."""

    key: str
    body: bytes
    note: Any
    entry: PaidEntry
    """The design or verdict that it is for."""
    version: str
    """That entry's, when the request was made."""


def _waits() -> Iterator[float]:
    seconds = _FIRST_WAIT_SECONDS
    while True:
        yield seconds
        seconds = min(seconds * 2, _LONGEST_WAIT_SECONDS)


async def _retrying(call: Callable[[], Awaitable[T]], retries: int) -> T:
    waits = _waits()
    while True:
        try:
            with reading():
                return await call()
        except RequestError as error:
            if error.kind not in ("passing", "limited") or not retries:
                raise
            retries -= 1
            # Rate limits are counted by the minute, so the waits must add up to one.
            await asyncio.sleep(max(error.wait or 0, next(waits) * (10 if error.kind == "limited" else 1)))


class Batch:
    """One run at a time holds a batch's lock, from the first record until the answers are stored.

    Every step is in the store before the next begins, so whoever gets the lock after a kill can go on from there.
    """

    def __init__(self, api: BatchApi, store: Store, say: Callable[[str], None], name: str = "") -> None:
        """`name` is that of an open batch to collect. Without it, this is a new one to submit."""
        self._api, self._store, self._say = api, store, say
        self.record = BatchRecord(name or uuid.uuid4().hex[:16], time.time())
        self._entry = batch_entry(store, self.record.name)
        self.answered = 0
        """How many answers the provider has so far."""
        self.outcomes: dict[str, Outcome] = {}
        """By line key, once the batch has ended or has been turned down."""
        self.delivered: set[str] = set()
        """The keys of the lines whose answers this run has stored."""

    def __str__(self) -> str:
        return f"batch {self.record.id or self.record.label} of {self._api.endpoint}"

    async def submit_and_collect(self, lines: list[Line]) -> None:
        """Lines that another run has taken meanwhile are left out. Raises `IncompleteError` if it stays open."""
        async with self._entry.claimed():
            self._save()
            lines = [line for line in lines if await self._take(line)]
            self.record.keys = [line.key for line in lines]
            self._save()
            try:
                if lines:
                    await self._submit([line.body for line in lines])
            except RequestError as error:
                error.billed = False
                self.outcomes = dict.fromkeys(self.record.keys, error)
            await self._finish()

    async def collect(self) -> None:
        """Wait for a batch that another run submitted. Raises `IncompleteError` if it stays open."""
        if not (record := self._entry.read(BatchRecord)):
            return
        self.record = record
        self._say(f"Waiting for {self}, which another run submitted. Its requests are not sent again.")
        async with self._entry.claimed(poll_seconds=0.25):
            if record := self._entry.read(BatchRecord):
                self.record = record
                if record.may_exist and not record.id:
                    await self._find()
                await self._finish()

    def _save(self) -> None:
        self._entry.write(self.record)

    async def _take(self, line: Line) -> bool:
        """Mark the request as being in this batch, unless another run has paid for it or is paying now."""
        with suppress(Timeout):
            async with line.entry.claimed(wait=False):
                if line.entry.version() == line.version and not paid_line(self._store, line.key):
                    line_entry(self._store, line.key).write(LineRecord(self.record.name, line.note))
                    return True
        return False

    async def _submit(self, bodies: list[bytes]) -> None:
        """Raises `RequestError` only if it is certain that no batch was created."""
        record, retries = self.record, self._api.endpoint.retries
        record.upload = await _retrying(lambda: self._api.upload(record, bodies), retries)
        await _retrying(lambda: self._create(bodies), retries)
        self._say(f"Submitted {self} with {len(bodies)} requests. The provider may take up to 24 hours.")

    async def _create(self, bodies: list[bytes]) -> None:
        self.record.may_exist = True
        self._save()
        try:
            with reading():
                self.record.id = await self._api.create(self.record, bodies)
        except RequestError as error:
            if error.billed:
                await self._find()
            if not self.record.id:
                self.record.may_exist = False
                raise
        finally:
            self._save()

    async def _find(self) -> None:
        """Set the record's id from the provider's list, unless the create call never took effect."""
        self._say(f"The id of {self} never arrived. Looking for it in the provider's list.")
        others: set[str] = set()
        deadline = time.monotonic() + _LISTING_SECONDS
        for seconds in _waits():
            late = time.monotonic() > deadline
            candidates = [id for id in await self._patiently(self._api.find, self.record) if id not in others]
            for id in candidates:
                if ours := await self._patiently(self._api.confirm, self.record, id):
                    self.record.id = id
                    self._save()
                    return
                if ours is not None:
                    others.add(id)
            if late and others.issuperset(candidates):
                return
            await asyncio.sleep(seconds)

    async def _finish(self) -> None:
        if self.record.id:
            waits = _waits()
            while not (status := await self._patiently(self._api.status, self.record.id)).ended:
                self.answered = status.answered
                await asyncio.sleep(next(waits))
            await self._patiently(self._store_results, status)
        if self.record.upload:
            # If this fails, the file expires by itself.
            with suppress(RequestError), reading():
                await self._api.delete_upload(self.record)
        for key in self.record.keys:
            if self._awaited_line(key):
                line_entry(self._store, key).delete()
        delete_batch(self._store, self.record.name)

    async def _store_results(self, status: Status) -> None:
        keys, outcomes = dict(zip(self.record.custom_ids, self.record.keys, strict=True)), {}
        async with aclosing(self._api.results(self.record, status)) as results:
            async for id, outcome in results:
                if key := keys.get(id):
                    outcomes[key] = outcome
                    self._store_answer(key, outcome)
        # Closing the batch now would pay again for what the download lacks.
        arrived = sum(not isinstance(outcome, RequestError) for outcome in outcomes.values())
        if arrived < status.answered or not (status.rest or len(outcomes) == len(keys)):
            raise RequestError("passing", f"its results are cut short, with {len(outcomes)} of {len(keys)} requests")
        self.outcomes = dict.fromkeys(self.record.keys, status.rest) | outcomes if status.rest else outcomes
        logger.info("%s ended with %d answers", self, arrived)

    def _store_answer(self, key: str, outcome: Outcome) -> None:
        if not (line := self._awaited_line(key)):
            return
        if isinstance(outcome, RequestError):
            line.reply = reply_for(outcome, self._api.endpoint)
        else:
            line.response = json.dumps(outcome)
        if line.answered:
            line_entry(self._store, key).write(line)
            self.delivered.add(key)

    def _awaited_line(self, key: str) -> LineRecord | None:
        line = line_entry(self._store, key).read(LineRecord)
        return line if line and line.batch == self.record.name and not line.answered else None

    async def _patiently(self, call: Callable[..., Awaitable[T]], *arguments: object) -> T:
        """Make a call that costs nothing. If it keeps failing, the batch stays open for a later run."""
        try:
            return await _retrying(lambda: call(*arguments), _POLL_RETRIES)
        except RequestError as error:
            raise (FatalError if error.kind == "key" else IncompleteError)(
                f"{self} cannot be collected: {self._quote(error)}. Run again, with a key of the account that "
                f"submitted it. To give it up and pay again, delete {self._store.root / self._entry.kind}"
            ) from None

    def _quote(self, error: RequestError) -> str:
        return quotable(str(error), *self._api.endpoint.secrets).rstrip(".")
