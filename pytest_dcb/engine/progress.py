"""Prints a progress line now and then during long work."""

import os
import time

_FIRST_AFTER_SECONDS = 4
_EVERY_SECONDS = 15


def _in_words(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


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

    def say(self, line: str) -> None:
        if self._descriptor is not None:
            os.write(self._descriptor, f"\ndcb: {line}\n".encode(errors="replace"))

    def show_if_due(self, detail: str = "") -> None:
        now = time.monotonic()
        if now < self._due or self.done == self._total:
            return
        self._due = now + _EVERY_SECONDS
        parts = [f"{self.done}/{self._total} {self._what}", detail]
        if timed := self.done - self._done_at_start:
            parts.append(f"about {_in_words((now - self._start) * (self._total - self.done) / timed)} left")
        self.say(", ".join(filter(None, parts)))
