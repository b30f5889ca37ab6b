"""The `Mention` type: a figure as it was read from a text."""

from decimal import Decimal
from typing import NamedTuple

from pytest_dcb.verdicts.words import Span


class Mention(NamedTuple):
    """One reading of a value in a text. An ambiguous spelling such as 01/02 has several."""

    span: Span
    kind: str
    """`number`, `percent`, `date`, `time`, `duration`, or a currency's symbol or code."""
    value: Decimal
    """A date is month x 100 + day, a time is in minutes and a duration in seconds. A number has no sign."""
    step: Decimal = Decimal(1)
    """What its last digit counts."""
    year: int | None = None
    negative: bool = False
    """Whether it can be read as negative: -$5, but also ($5) and ▼ 5%."""
    guess: bool = False
    """One reading of an ambiguous spelling, which leaves its digits free to be numbers too."""
    sign: str = ""
    """`+` or `-` if the sign is written so that it has no other reading."""
    currency: str = ""
    """The ISO code, if the spelling tells it."""


def is_money(kind: str) -> bool:
    return kind not in ("number", "percent", "date", "time", "duration")
