"""HTTP headers that users set. Any value may be a secret, so no message quotes one."""

import os
import re
from collections.abc import Mapping

from pytest_dcb.errors import UsageError

_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}", re.ASCII)
_OURS = {"content-length", "content-type", "content-encoding", "transfer-encoding"}


def _is_sendable(value: str) -> bool:
    return value.isascii() and value.isprintable()


def header_value(variable: str) -> str:
    """An environment variable's value, or "". Raises `UsageError` if it is not valid in an HTTP header."""
    value = os.environ.get(variable, "").strip()
    if not _is_sendable(value):
        raise UsageError(f"{variable} holds a character that no key has. Copy it again.")
    return value


def check_headers(headers: Mapping[str, str]) -> None:
    """Raises `ValueError` for a header that cannot be sent."""
    for name, value in headers.items():
        if not _NAME.fullmatch(name):
            raise ValueError('a name in `headers` is not valid. Write them as { X-Name = "value" }')
        if name.lower() in _OURS:
            raise ValueError(f"`headers` cannot set `{name}`. Remove it")
        if not _is_sendable(value):
            raise ValueError(f"the header `{name}` holds a character that is not printable ASCII")
        if re.search(r"(?:^|\s)\$[A-Z_]+\w*$|\$\{", _VARIABLE.sub("", value)):
            raise ValueError(f"the header `{name}` seems to name an environment variable. Write that as ${{NAME}}")


def expand_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """With each `${NAME}` replaced by that environment variable. Raises `UsageError` if one is not set."""

    def fill(reference: re.Match[str]) -> str:
        if value := header_value(reference[1]):
            return value
        raise UsageError(f"a variant's `headers` need {reference[1]}, which is not set. Set it.")

    return {name.lower(): _VARIABLE.sub(fill, value).strip() for name, value in headers.items()}


def secrets_in(headers: Mapping[str, str]) -> list[str]:
    """Each value as it is sent, without a scheme such as `Bearer`, and each variable in it."""
    values = list(expand_headers(headers).values())
    variables = [header_value(name) for value in headers.values() for name in _VARIABLE.findall(value)]
    return [*values, *(value.rpartition(" ")[2] for value in values), *variables]
