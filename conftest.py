"""Settings for the project's own tests. The fixtures are in tests/conftest.py."""

import gc
import os

import pytest
from hypothesis import HealthCheck, settings

# Idle BLAS threads spin, on cores that the other workers need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Without cached bytecode, every interpreter that a test starts rewrites the assertions of every plugin again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

pytest_plugins = ["pytester"]

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more worker than cores, to use the time that tests spend waiting."""
    return (yield) + 1


def pytest_collection_finish():
    """Modules and tests live for the whole run, so the collector need not search them."""
    gc.freeze()
