"""Settings for the project's own tests. The fixtures are in tests/conftest.py."""

import os

from hypothesis import HealthCheck, settings

# Idle BLAS threads spin, on cores that the other workers need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

pytest_plugins = ["pytester"]

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
