import asyncio

import pytest

from pytest_dcb.llm.client import Client
from pytest_dcb.llm.endpoint import Endpoint, Parameters, Price
from pytest_dcb.llm.messages import Reply, Request
from pytest_dcb.llm.paid_results import PaidEntry, PaidRecord
from pytest_dcb.llm.pending import PendingRequest, execute
from pytest_dcb.sources.hosted import TOOL
from pytest_dcb.store import Store
from tests.batches.stand_in import BatchStandIn
from tests.generation.conftest import plan, run, start  # noqa: F401
from tests.llm.conftest import serving

PROVIDERS = ["openai", "anthropic", "gemini"]


@pytest.fixture(autouse=True)
def server(monkeypatch):
    for name, seconds in {"_FIRST_WAIT": 0.001, "_LONGEST_WAIT": 0.01, "_LISTING": 0.02}.items():
        monkeypatch.setattr(f"pytest_dcb.llm.batches.batch.{name}_SECONDS", seconds)
    monkeypatch.setattr("pytest_dcb.llm.batches.job_slots._SETTLE_SECONDS", 0.005)
    yield from serving(BatchStandIn(), monkeypatch)


class Kept(PaidRecord):
    reply: Reply


class Asker:
    """Asks numbered questions as a run's jobs do, with no browser. An answer of 2,000 tokens costs $2 at full price."""

    def __init__(self, store):
        self.store, self.said = store, []

    def __call__(self, provider, count=1, **options):
        """Each question's reply, or the error that it ended with."""
        return asyncio.run(self.ask(provider, count, **options))

    async def ask(self, provider, count, request=None, parameters=None, batch=True, budget=None, **settings):
        endpoint = Endpoint(provider, "made-up", parameters or Parameters(), price=Price(0, 1000), **settings)
        async with Client(1, budget, batch=batch) as self.client:
            self.client.batcher.say = self.said.append
            requests = [request or Request(f"Question {number}.", tool=TOOL) for number in range(count)]
            jobs = [self._job(self.client, endpoint, one, str(number)) for number, one in enumerate(requests)]
            return await asyncio.gather(*jobs, return_exceptions=True)

    async def _job(self, client, endpoint, request, name):
        entry = PaidEntry(self.store, endpoint.provider, name)

        async def send():
            async with entry.claimed():
                if not entry.exists():
                    await client.ask(
                        endpoint, request, lambda reply: reply.stop == "paused" or entry.write(Kept(reply)), entry
                    )

        async def lookup():
            lookup.pending = None if entry.exists() else PendingRequest(name, (), send)
            return lookup

        async with client.batcher.jobs.working():
            await execute(lookup)
        return entry.read(Kept).reply

    def leftovers(self):
        return [*self.store.root.glob("batches/*"), *self.store.root.glob("batch-lines/*")]


@pytest.fixture
def ask(tmp_path):
    return Asker(Store(tmp_path / "store"))
