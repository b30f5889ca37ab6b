"""What the store knows of open batches and of the requests in them. Neither record holds a key or an address."""

import shutil
from typing import Any

from pytest_dcb.llm.messages import Reply
from pytest_dcb.llm.paid_results import PaidEntry, PaidRecord
from pytest_dcb.store import Store, key_of

_BATCHES, _LINES = "batches", "batch-lines"
_CLOCK_ERROR_SECONDS = 24 * 3600


class BatchRecord(PaidRecord):
    """A batch, from before it is submitted until all its answers are stored. A new field needs a default."""

    name: str
    """Ours, chosen before the provider gives an id."""
    made_at: float
    keys: list[str] = []
    """Those of its lines, in order."""
    upload: str = ""
    """The id of the file with its requests, where the provider takes one."""
    may_exist: bool = False
    """Set before the create call. With no `id`, only the provider's list can tell whether the call arrived."""
    id: str = ""

    @property
    def label(self) -> str:
        return f"pytest-dcb-{self.name}"

    @property
    def custom_ids(self) -> list[str]:
        """They hold the name, so that no other batch with the same requests is taken for this one."""
        return [f"{self.name}-{key}" for key in self.keys]

    @property
    def earliest_creation(self) -> float:
        """By the provider's clock, even if this machine's is wrong."""
        return self.made_at - _CLOCK_ERROR_SECONDS


class LineRecord(PaidRecord):
    """A request in a batch, until its answer is in the design or verdict that asked. A new field needs a default."""

    batch: str
    note: Any = None
    """What the asker needs to make sense of the answer, in a run that would have asked something else."""
    response: str = ""
    """As the provider sent it, in JSON."""
    reply: Reply | None = None
    """In place of a response, for an error that stands for a reply, such as a refusal."""

    @property
    def answered(self) -> bool:
        return bool(self.response or self.reply)


def batch_entry(store: Store, name: str) -> PaidEntry:
    """Each batch has a folder, which a user can delete to give the batch up."""
    return PaidEntry(store, f"{_BATCHES}/{name}", "batch")


def delete_batch(store: Store, name: str) -> None:
    shutil.rmtree(store.path(_BATCHES, name), ignore_errors=True)


def is_open(store: Store, name: str) -> bool:
    return batch_entry(store, name).read(BatchRecord) is not None


def has_open_batches(store: Store) -> bool:
    return any((store.root / _BATCHES).glob("*"))


def line_entry(store: Store, key: str) -> PaidEntry:
    return PaidEntry(store, _LINES, key)


def line_key(version: str, paused: Reply | None = None) -> str:
    """Names the next request for a design or verdict at this `PaidEntry.version`, however that request is worded."""
    return key_of(version, paused and [paused.turn, paused.resume_token])


def paid_line(store: Store, key: str) -> LineRecord | None:
    """The line, if it is answered or its batch is open."""
    entry = line_entry(store, key)
    if (line := entry.read(LineRecord)) is None or is_open(store, line.batch):
        return line
    # Read again, since another run may have stored the answer and closed the batch just now.
    line = entry.read(LineRecord)
    return line if line and line.answered else None
