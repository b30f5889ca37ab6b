"""Counts what an agent says that it spent, in the run's cost and against `--dcb-budget`."""

import asyncio
from collections.abc import Awaitable, Callable

from pytest_dcb.llm.client import Client
from pytest_dcb.llm.cost import Cost


class AgentSpending:
    """An agent's cost is known only afterwards, so each call reserves as much as its dearest call so far.

    Under a budget, calls are made one at a time until one has returned.
    """

    def __init__(self, client: Client) -> None:
        self._client = client
        self._dearest: float | None = None
        self._first_call = asyncio.Lock()

    async def run(self, call: Callable[[Callable[[Cost], None]], Awaitable[None]]) -> None:
        """`call` is given a function to report its cost to. Raises `IncompleteError` if the budget has no room."""
        if self._client.budget:
            async with self._first_call:
                if self._dearest is None:
                    return await self._counted(call)
        return await self._counted(call)

    async def _counted(self, call: Callable[[Callable[[Cost], None]], Awaitable[None]]) -> None:
        spent = reserved = 0.0

        def report(cost: Cost) -> None:
            nonlocal spent
            spent = reserved if cost.dollars is None else cost.dollars
            self._dearest = max(self._dearest or 0, spent)
            if cost.dollars is not None or cost.input_tokens or cost.output_tokens:
                self._client.spent = (self._client.spent or Cost()) + cost

        async with self._client.slot():
            budget = self._client.budget
            # A call that fails reports nothing, and may have spent as much as any other.
            spent = reserved = self._dearest or 0.0
            if budget:
                await budget.reserve(reserved)
            try:
                await call(report)
            finally:
                if budget:
                    budget.settle(reserved, spent)
