import asyncio

import pytest

from pytest_dcb.llm.client import Client
from pytest_dcb.similarity import load_scorer
from pytest_dcb.store import Store


@pytest.fixture(scope="session")
def sign(render, shared_store):
    scorer = load_scorer(None, Store(shared_store), Client())
    return lambda page: asyncio.run(scorer.sign(render(page)))
