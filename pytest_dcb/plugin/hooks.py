"""The hooks that a conftest.py or another plugin can implement."""

from collections.abc import Awaitable, Callable

import pytest


@pytest.hookspec(firstresult=True)
def pytest_dcb_source(config: pytest.Config, kind: str, name: str) -> Callable[[str], str | Awaitable[str]] | None:
    """Serve `--dcb-model=KIND:NAME` for a kind that is not built in.

    Return a function, plain or async, that takes the prompt and returns HTML, or None if the kind is not yours.
    Its designs are treated as those of a `py:` source. Called once a model, in the controlling process only.
    """
