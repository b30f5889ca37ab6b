"""Our errors, as pytest reports a mistake in how it was called."""

from collections.abc import Iterator
from contextlib import contextmanager

import pytest

from pytest_dcb.errors import DcbError
from pytest_dcb.report.blocks import printable


@contextmanager
def as_usage_error() -> Iterator[None]:
    try:
        yield
    except DcbError as error:
        raise pytest.UsageError(printable(str(error))) from None
