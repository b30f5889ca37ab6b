"""Prints a progress line now and then during long work, and each warning once."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_FIRST_AFTER_SECONDS = 4
_EVERY_SECONDS, _AT_LEAST_EVERY_SECONDS = 15, 300


def _in_words(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


class _EachWarningOnce(logging.Handler):
    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self._say = say
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            self._say(message)


class Progress:
    def __init__(self, total: int, what: str, descriptor: int | None = 2) -> None:
        """`descriptor` is where to write, None for nowhere. pytest redirects the usual ones while a test runs."""
        self._total, self._what, self._descriptor = total, what, descriptor
        self._start = time.monotonic()
        self._due = self._start + _FIRST_AFTER_SECONDS
        self.done = self._done_at_start = 0

    def restart_clock(self) -> None:
        """What was done so far came from the store, and says nothing of how long the rest will take."""
        self._start, self._done_at_start = time.monotonic(), self.done

    @contextmanager
    def step(self, total: int, what: str) -> Iterator[None]:
        """Count other work for a while."""
        outer = self._total, self._what, self.done
        self._total, self._what, self.done = total, what, 0
        self.restart_clock()
        try:
            yield
        finally:
            self._total, self._what, self.done = outer
            self.restart_clock()

    def say(self, line: str) -> None:
        if self._descriptor is not None:
            os.write(self._descriptor, f"\ndcb: {line}\n".encode(errors="replace"))

    @contextmanager
    def showing_warnings(self) -> Iterator[None]:
        """pytest would keep a logged warning to itself."""
        logger, handler = logging.getLogger("pytest_dcb"), _EachWarningOnce(self.say)
        logger.addHandler(handler)
        try:
            yield
        finally:
            logger.removeHandler(handler)

    def show_if_due(self, detail: str = "", obstacle: str = "", *, waiting_for: str = "") -> None:
        """`obstacle` is what holds the work up. It takes the place of the time left, which is then unknown.

        So does `waiting_for`, which describes a wait that may rightly take hours. Lines then come ever more rarely.
        """
        now = time.monotonic()
        if now < self._due or self.done == self._total:
            return
        self._due = now + _EVERY_SECONDS
        parts = [f"{self.done}/{self._total} {self._what}", detail]
        if obstacle:
            parts.append(obstacle)
        elif waiting_for:
            self._due = max(self._due, now + min((now - self._start) / 4, _AT_LEAST_EVERY_SECONDS))
            parts += [waiting_for, f"{_in_words(now - self._start)} so far"]
        elif timed := self.done - self._done_at_start:
            parts.append(f"about {_in_words((now - self._start) * (self._total - self.done) / timed)} left")
        self.say(", ".join(filter(None, parts)))
