"""Ends the processes that an agent started, so that a cancelled run stops spending."""

import asyncio
import os
import signal
import sys
from contextlib import suppress

import psutil

_GRACE_SECONDS = 2


def _family(pid: int) -> list[psutil.Process]:
    """The process, its descendants, and the orphans of its session. Tools such as `timeout` leave its process group."""
    found: set[psutil.Process] = set()
    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        found.update([leader, *leader.children(recursive=True)])
    if sys.platform != "win32":
        for other in psutil.pids():
            with suppress(OSError, psutil.Error):
                if other and os.getsid(other) == pid:
                    found.add(psutil.Process(other))
    return list(found)


def _send(processes: list[psutil.Process], number: int) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.send_signal(number)


def _kill(processes: list[psutil.Process]) -> None:
    _send(processes, getattr(signal, "SIGKILL", signal.SIGTERM))


async def end_command(process: asyncio.subprocess.Process) -> None:
    """Ask first, so that a wrapper such as `docker run` can stop what it runs, and then kill what is left."""
    family = _family(process.pid)
    _send(family, signal.SIGTERM)
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), _GRACE_SECONDS)
    finally:
        _kill([*family, *_family(process.pid)])
    await process.wait()


def end_descendants() -> None:
    """End every process that this one started, such as those of a `py:` agent, which cannot be told apart."""
    children = psutil.Process().children(recursive=True)
    _send(children, signal.SIGTERM)
    _kill(psutil.wait_procs(children, _GRACE_SECONDS)[1])
