from types import SimpleNamespace

import pytest

from pytest_dcb import api
from tests.project import Project


@pytest.fixture(scope="module")
def evaluator(tmp_path_factory, shared_store):
    """On the suite of tests/project.py, whose brief `t0a` wants a price of $85 and an Export button."""
    project = Project(SimpleNamespace(path=tmp_path_factory.mktemp("api")), shared_store).suite()
    with api.Evaluator(suite=project.path / "suite", store=shared_store) as opened:
        yield opened
