"""Makes SIGTERM and SIGHUP end a run as Ctrl-C does. CI sends them to cancel a job."""

import signal
import threading

from pytest_dcb.concurrency import interrupt_pending

_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Termination:
    """Turns the signals into `KeyboardInterrupt` between `install` and `finish`.

    By default they end Python at once, which would leave an agent's processes running and spending.
    """

    def __init__(self) -> None:
        self._installed: list[signal.Signals] = []
        self._received = False

    def install(self) -> None:
        """A handler that the user or another plugin set is left alone."""
        if threading.current_thread() is threading.main_thread():
            self._installed = [number for number in _SIGNALS if signal.getsignal(number) is signal.SIG_DFL]
        for number in self._installed:
            signal.signal(number, self._interrupt)

    def _interrupt(self, *_: object) -> None:
        # A second signal must not cut the clean-up short.
        if not self._received:
            self._received = True
            interrupt_pending.set()
            raise KeyboardInterrupt

    def acknowledge(self) -> None:
        """pytest has seen the interrupt, so the clean-up may wait for work again."""
        interrupt_pending.clear()

    def finish(self) -> None:
        self.acknowledge()
        if self._received:
            from pytest_dcb.sources.processes import end_descendants

            end_descendants()
        for number in self._installed:
            signal.signal(number, signal.SIG_DFL)
