"""Decides which stored designs a run may reuse, for `--dcb-refresh`, `--dcb-resume` and interrupted runs."""

import shutil
import uuid
from functools import cached_property
from itertools import count, takewhile

from filelock import FileLock, Timeout

from pytest_dcb.errors import FatalError
from pytest_dcb.llm.paid_results import PaidEntry
from pytest_dcb.store import Store

KIND = "designs"


class DesignCache:
    """A design's draws are `<key>`, `<key>-2` and so on, and the latest is the one in use.

    A refresh notes its draws in a batch, and an agent that may have changed keeps its designs in one. Only an
    interrupted run leaves its batch behind. The next refresh resumes it; an agent's is resumed only on request.
    """

    def __init__(self, store: Store, identity: str, *, reusable: bool, refresh: bool, resume: bool) -> None:
        self._store, self._reusable, self._refresh = store, reusable, refresh
        self._resume = reusable or resume
        self._first_batch = f"{KIND}-unfinished/{identity}"
        self._lock = FileLock(store.path("locks", f"batch-{identity}"), timeout=0, thread_local=False)
        self._draws: dict[str, int] = {}

    @property
    def draws_anew(self) -> bool:
        return self._refresh or not self._reusable

    @cached_property
    def _left_behind(self) -> list[str] | None:
        """The batches of interrupted runs, oldest first. None while another run of this source is alive."""
        self._store.put_file("locks", ".keep", b"")
        try:
            self._lock.acquire()
        except Timeout:
            return None
        except OSError as error:
            raise FatalError(f"cannot lock the store at {self._store.root}: {error.strerror}.") from error
        names = (self._numbered_batch(number) for number in count(1))
        return list(takewhile(lambda name: (self._store.root / name).exists(), names))

    def _numbered_batch(self, number: int) -> str:
        return self._first_batch if number == 1 else f"{self._first_batch}.{number}"

    @cached_property
    def _resumable(self) -> str | None:
        """The latest batch that holds anything. Batches are never mixed, since each may be of another agent."""
        return next((name for name in reversed(self._left_behind or []) if self._size(name)), None)

    @cached_property
    def _batch(self) -> str:
        if self._left_behind is None:
            return f"{self._first_batch}-{uuid.uuid4().hex}"
        if self._resume and self._resumable:
            return self._resumable
        return self._numbered_batch(len(self._left_behind) + 1)

    def _size(self, batch: str) -> int:
        return len({path.stem for path in (self._store.root / batch).glob("[!.]*")})

    @property
    def not_resumed(self) -> int:
        """How many designs of an interrupted run this run leaves unused."""
        return self._size(self._resumable) if not self._resume and self._resumable else 0

    def entry(self, key: str) -> PaidEntry:
        if not self._reusable:
            return PaidEntry(self._store, self._batch, key)
        if key not in self._draws:
            unused = next(draw for draw in count(1) if not self._draw(key, draw).exists())
            if self._refresh:
                self._draws[key] = self._store.get(self._batch, key, int) or unused
            else:
                self._draws[key] = max(unused - 1, 1)
        return self._draw(key, self._draws[key])

    def note_drawing(self, key: str) -> None:
        if self._refresh and self._reusable:
            self._store.put(self._batch, key, self._draws[key])

    def end(self, *, interrupted: bool, complete: bool) -> None:
        """A run that reached its end supersedes every batch. After errors, a refresh still has more to draw."""
        resumable = interrupted or (self._reusable and not complete)
        if not resumable and (self.draws_anew or (self._store.root / self._first_batch).exists()):
            for batch in [self._batch, *reversed(self._left_behind or [])]:
                shutil.rmtree(self._store.root / batch, ignore_errors=True)
        self._lock.release()

    def _draw(self, key: str, draw: int) -> PaidEntry:
        return PaidEntry(self._store, KIND, key if draw == 1 else f"{key}-{draw}")
