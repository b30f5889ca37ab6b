"""Tells a page that hangs from one that a busy machine gives too little processor time."""

import asyncio
import time
from typing import Literal

from pytest_dcb.browser.tab import Tab

_POLL_SECONDS = 0.25
_PROMPT_SECONDS = 0.1


async def watch(tab: Tab, seconds: float) -> Literal["busy", "idle"]:
    """Returns once the page has used that much processor time, or has spent that long waiting for nothing."""
    start = time.monotonic()
    used = idle = 0.0
    last = await tab.processor_seconds()
    # Several threads can use the limit in less time than it states.
    while used < seconds or time.monotonic() - start < seconds:
        asked = time.monotonic()
        await asyncio.sleep(_POLL_SECONDS)
        now = await tab.processor_seconds()
        # The count starts again when the tab changes process.
        step, last = max(0.0, now - last), now
        used += step
        is_prompt = time.monotonic() - asked < _POLL_SECONDS + _PROMPT_SECONDS
        if is_prompt and step < _POLL_SECONDS / 2 and await tab.is_waiting(_PROMPT_SECONDS):
            idle += _POLL_SECONDS
        if idle >= seconds:
            return "idle"
    return "busy"
