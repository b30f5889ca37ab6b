"""Where one source's designs lie in the store, and which of them a run may reuse."""

import shutil
import uuid
from functools import cached_property
from itertools import count

from filelock import FileLock, Timeout

from pytest_dcb.errors import FatalError
from pytest_dcb.llm.ledger import Entry
from pytest_dcb.store import Store

KIND = "designs"


class Shelf:
    """A design's draws are `<key>`, `<key>-2` and so on, and the latest is the one in use.

    A run that must draw anew, for a refresh or for an agent that may have changed, notes its work in a batch.
    Only an interrupted run leaves its batch behind, for the next to resume.
    """

    def __init__(self, store: Store, identity: str, *, reusable: bool, refresh: bool) -> None:
        self._store, self._reusable, self._refresh = store, reusable, refresh
        self._shared_batch = f"{KIND}-unfinished/{identity}"
        self._lock = FileLock(store.path("locks", f"batch-{identity}"), timeout=0, thread_local=False)
        self._starting_over = refresh and not reusable
        self._draws: dict[str, int] = {}

    @property
    def draws_anew(self) -> bool:
        return self._refresh or not self._reusable

    @cached_property
    def _batch(self) -> str:
        self._store.put_file("locks", ".keep", b"")
        try:
            self._lock.acquire()
        except Timeout:
            # That batch's run is still alive, and its agent may not be ours.
            return f"{self._shared_batch}-{uuid.uuid4().hex}"
        except OSError as error:
            raise FatalError(f"cannot lock the store at {self._store.root}: {error.strerror}.") from error
        return self._shared_batch

    def entry(self, key: str) -> Entry:
        if not self._reusable:
            # A rehearsal may drop nothing, so it looks where nothing is.
            return Entry(self._store, self._batch, key + "-anew" * self._starting_over)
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

    def begin(self) -> None:
        """The rehearsal is over, and the run goes ahead."""
        if self._starting_over:
            self._drop_batch()
            self._starting_over = False

    def end(self, *, interrupted: bool, complete: bool) -> None:
        # After an error an agent's code is likely to be changed, but a refresh only has more to draw.
        resumable = interrupted or (self._reusable and not complete)
        if not resumable and (self.draws_anew or (self._store.root / self._shared_batch).exists()):
            self._drop_batch()
        self._lock.release()

    def _drop_batch(self) -> None:
        shutil.rmtree(self._store.root / self._batch, ignore_errors=True)

    def _draw(self, key: str, draw: int) -> Entry:
        return Entry(self._store, KIND, key if draw == 1 else f"{key}-{draw}")
