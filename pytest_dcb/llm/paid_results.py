"""Stores paid results safely: flushed to disk, in two copies, versioned, and locked against paying twice."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from filelock import Timeout
from msgspec import Struct

from pytest_dcb.errors import FatalError
from pytest_dcb.store import Store, key_of

FORMAT = 1

_ROOM_FOR_A_RESULT = 256_000


class PaidRecord(Struct, kw_only=True):
    """The base of every stored paid result. `format` lets a release refuse a record that is too new for it."""

    format: int = FORMAT


T = TypeVar("T", bound=PaidRecord)


def _flush(path: Path) -> None:
    # Not every system can flush a folder, and the file is written either way.
    for target in (path, path.parent):
        with suppress(OSError):
            descriptor = os.open(target, os.O_RDONLY if target.is_dir() else os.O_RDWR)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


@dataclass(frozen=True)
class PaidEntry:
    """The place of one paid result: `<kind>/<key>`, and `<kind>/<key>.copy`."""

    store: Store
    kind: str
    key: str

    @property
    def _names(self) -> tuple[str, str]:
        return self.key, f"{self.key}.copy"

    def exists(self) -> bool:
        return any(self.store.path(self.kind, name).exists() for name in self._names)

    def read(self, shape: type[T]) -> T | None:
        for name in self._names:
            found = self.store.get(self.kind, name, shape)
            if (header := found or self.store.get(self.kind, name, PaidRecord)) and header.format > FORMAT:
                raise FatalError(f"{self.store.path(self.kind, name)} is from a later release. Upgrade pytest-dcb.")
            if found:
                return found
        return None

    def write(self, value: PaidRecord) -> None:
        """One copy is safe on the disk before the other is touched."""
        for name in self._names:
            self.store.put(self.kind, name, value)
            _flush(self.store.path(self.kind, name))

    def delete(self) -> None:
        for name in reversed(self._names):
            self.store.path(self.kind, name).unlink(missing_ok=True)

    def version(self) -> str:
        """A digest of this place and of what it holds now, which each paid answer changes."""
        copies = (self.store.get(self.kind, name, dict[str, Any]) for name in self._names)
        return key_of(self.kind, self.key, next(filter(None, copies), None))

    @asynccontextmanager
    async def claimed(self, *, wait: bool = True, poll_seconds: float = 0.05) -> AsyncIterator[None]:
        """Lock this entry, so that only one process pays for it, and check that the disk has room for the result.

        Without `wait`, raises `filelock.Timeout` if another holds the lock.
        """
        async with AsyncExitStack() as stack:
            try:
                lock = self.store.lock("paid", key_of(self.kind, self.key))
                lock.timeout, lock.poll_interval = -1 if wait else 0, poll_seconds
                await stack.enter_async_context(lock)
            except Timeout:
                raise
            except OSError as error:
                raise FatalError(
                    f"cannot lock the store at {self.store.root}: {error.strerror}. Choose another store."
                ) from error
            self.store.put_file(self.kind, f".{self.key}.room", os.urandom(_ROOM_FOR_A_RESULT)).unlink()
            yield
