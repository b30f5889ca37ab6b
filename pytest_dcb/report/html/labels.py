"""Gives each model of the HTML report a letter, and sets apart the end of a name that begins as another does."""

import re
from collections.abc import Mapping
from string import ascii_uppercase
from typing import NamedTuple

_SHORTEST_SHARED = 12
SEPARATOR = re.compile(r"[-_/:@=+ ](?=.)")


class Label(NamedTuple):
    letter: str
    """It stands for the model in charts and tables. A number would be read as a rank."""
    name: str
    role: str
    shared: int
    """How many of the name's first characters another name has too. 0 if they are few."""


def _letter(index: int) -> str:
    """
    >>> _letter(0), _letter(25), _letter(26)
    ('A', 'Z', 'AA')
    """
    rounds, place = divmod(index, len(ascii_uppercase))
    return (_letter(rounds - 1) if rounds else "") + ascii_uppercase[place]


def _shared(name: str, others: list[str]) -> int:
    """Whole words only, and never the whole name."""
    ends = [found.end() for found in SEPARATOR.finditer(name) if found.end() >= _SHORTEST_SHARED]
    return max((end for end in ends if any(other.startswith(name[:end]) for other in others)), default=0)


def labels_of(roles: Mapping[str, str]) -> dict[str, Label]:
    """`roles` has each model's role by its name, in the leaderboard's order."""
    return {
        name: Label(_letter(index), name, role, _shared(name, [other for other in roles if other != name]))
        for index, (name, role) in enumerate(roles.items())
    }
