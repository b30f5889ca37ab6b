import asyncio

import pytest

from pytest_dcb.llm.client import Client
from pytest_dcb.llm.endpoint import Endpoint, Parameters
from pytest_dcb.llm.messages import Request
from pytest_dcb.sources.hosted import TOOL
from tests.llm.stand_in import StandIn


def serving(stand_in, monkeypatch):
    """No test can reach a provider: each one's address is this server's."""
    # Plain HTTP needs no certificates, and loading them takes longer than most of these tests.
    monkeypatch.setattr("ssl.SSLContext.load_verify_locations", lambda *_, **__: None)
    with stand_in:
        for name, value in stand_in.environment.items():
            monkeypatch.setenv(name, value)
        yield stand_in


@pytest.fixture(autouse=True)
def server(monkeypatch):
    monkeypatch.setattr("pytest_dcb.llm.retries._FIRST_WAIT_SECONDS", 0.001)
    yield from serving(StandIn(), monkeypatch)


@pytest.fixture
def ask():
    def one_request(provider, question=None, parameters=None, model="made-up", **settings):
        async def send():
            async with Client() as client:
                endpoint = Endpoint(provider, model, parameters or Parameters(), **settings)
                return await client.ask(endpoint, question or Request("Design it.", tool=TOOL))

        return asyncio.run(send())

    return one_request
