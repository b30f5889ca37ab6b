"""Enforces `--dcb-budget`: each request first reserves the most that it could cost."""

import asyncio
import math

from pytest_dcb.errors import IncompleteError, UsageError


class Budget:
    """A limit in dollars, shared by concurrent requests. Call `reserve` before each and `settle` after it."""

    def __init__(self, limit: float) -> None:
        if not 0 <= limit < math.inf:
            raise UsageError(f"the budget is {limit}. Give a number of dollars, 0 or more.")
        self.limit = limit
        self.spent = 0.0
        self._reserved: list[float] = []
        # First come, first served: small requests cannot keep a large one waiting for ever.
        self._queue = asyncio.Lock()
        self._settled = asyncio.Event()

    async def reserve(self, dollars: float) -> None:
        """Wait until the amount fits beside the requests in flight. Raises `IncompleteError` if it never can."""
        async with self._queue:
            while self.spent + sum(self._reserved) + dollars > self.limit:
                if self.spent + dollars > self.limit:
                    raise IncompleteError(
                        f"the budget of ${self.limit:g} has no room for a request that could cost ${dollars:,.2f}. "
                        "Run again to resume, with a higher budget if nothing fits"
                    )
                self._settled.clear()
                await self._settled.wait()
            self._reserved.append(dollars)

    def settle(self, reserved: float, spent: float) -> None:
        """Release a reservation, and record what the request really cost."""
        self._reserved.remove(reserved)
        self.spent += spent
        self._settled.set()
