"""Reports our errors as pytest usage errors, and detects when pytest has read the wrong configuration file."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

import pytest

# pytest has no public way to ask which configuration file it would have read for other arguments.
from _pytest.config.findpaths import get_common_ancestor, get_dirs_from_args, locate_config

from pytest_dcb.errors import DcbError, UsageError
from pytest_dcb.report.blocks import printable


@contextmanager
def as_usage_error() -> Iterator[None]:
    try:
        yield
    except DcbError as error:
        raise pytest.UsageError(printable(str(error))) from None


def require_own_settings(config: pytest.Config) -> None:
    """Raise `UsageError` if pytest missed the project's configuration file because of one of our options.

    pytest looks for that file before it knows our options, so it takes the PATH of `--dcb-save PATH` for a test path
    and looks beside it.
    """
    arguments, cwd = config.invocation_params.args, config.invocation_params.dir
    apart = [
        (option, value)
        for option, value in pairwise(arguments)
        if option.startswith("--dcb-") and "=" not in option
        if value not in config.option.file_or_dir and get_dirs_from_args([value])
    ]
    if not apart or config.option.inifilename:
        return
    tests = get_dirs_from_args([path for path in config.option.file_or_dir if path in arguments])
    if (own := locate_config(cwd, [get_common_ancestor(cwd, tests)])[1]) and own != config.inipath:
        joined = " ".join(f"{option}={value}" for option, value in apart)
        raise UsageError(f"pytest took an option's value for a test path, and did not read {own}. Write {joined}")
