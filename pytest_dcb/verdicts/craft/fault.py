"""The `Fault` type, which each craft check yields."""

from collections.abc import Iterable
from typing import NamedTuple

from pytest_dcb.browser.capture import Rect

_QUOTED = 3


class Fault(NamedTuple):
    problem: str
    places: list[Rect]
    ruinous: bool = False
    """It makes the page unusable, and so the design broken."""
    page_wide: bool = False
    """It changes how the whole page looks, and so makes the design damaged."""


def quoted(texts: Iterable[str]) -> str:
    """The first few different texts, as examples."""
    return ", ".join(f'"{text[:40]}"' for text in list(dict.fromkeys(texts))[:_QUOTED])
