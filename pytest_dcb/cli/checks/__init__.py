"""The checks that `pytest-dcb doctor` makes. Each gives findings, and none raises for what it is meant to find."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    subject: str
    status: Literal["ok", "note", "FAIL"]
    """A `note` stops no ordinary run, but is worth knowing."""
    detail: str
    remedy: str = ""
