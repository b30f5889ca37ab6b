"""Passes results from the controller to xdist's workers, through a folder in the store that lasts for one run."""

import shutil
import time
from contextlib import suppress

from pytest_dcb.engine.jobs import Selection
from pytest_dcb.errors import DcbError
from pytest_dcb.run import DesignKey, DesignResult
from pytest_dcb.store import Store, key_of

_POLL_SECONDS = 0.01


class ResultChannel:
    def __init__(self, store: Store, run_id: str) -> None:
        self._store, self._kind = store, f"runs/{run_id}"

    def open(self) -> None:
        self._store.put_file(self._kind, "open", b"")

    @property
    def is_open(self) -> bool:
        return self._store.path(self._kind, "open").exists()

    def close(self, fatal: str = "") -> None:
        """No more results will come. Works on a full disk, so no worker is left waiting."""
        with suppress(DcbError):
            self._store.put(self._kind, "fatal", fatal)
        self._store.path(self._kind, "open").unlink(missing_ok=True)

    def remove(self) -> None:
        shutil.rmtree(self._store.root / self._kind, ignore_errors=True)

    def post_selection(self, selection: Selection) -> None:
        self._store.put(self._kind, "selection", selection)

    def selection(self) -> Selection | None:
        return self._store.get(self._kind, "selection", Selection)

    def post(self, result: DesignResult) -> None:
        self._store.put(self._kind, key_of(result.key), result)

    def result(self, key: DesignKey) -> DesignResult:
        """Blocks until the controller posts this design's result, or closes the channel."""
        while True:
            was_open = self.is_open
            if result := self._store.get(self._kind, key_of(key), DesignResult):
                return result
            if not was_open:
                fatal = self._store.get(self._kind, "fatal", str) or "the run ended before this design was ready"
                return DesignResult(*key, status="stopped", reason=fatal)
            time.sleep(_POLL_SECONDS)
