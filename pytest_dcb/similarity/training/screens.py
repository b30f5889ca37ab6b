"""Generates sample screens from a template, and 18 ladders: series of pages that differ more at each step."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from operator import or_
from pathlib import Path
from typing import NamedTuple

from jinja2 import Template

from pytest_dcb.design import Design

Choices = dict[str, object]

_ROLES = ("background", "surface", "ink", "accent", "muted", "border")
_STYLE_STEPS = (("accent", "radius"), ("ink", "muted", "border", "font"), ("background", "surface"))
_STRUCTURE_STEPS = (("summary",), ("body",), ("nav", "aside"))


def _style(colours: str, font: str, radius: int) -> Choices:
    return dict(zip(_ROLES, colours.split(), strict=True)) | {"font": font, "radius": radius}


def _structure(subject: str, nav: str, summary: str, body: str, *, aside: bool) -> Choices:
    return {"subject": subject, "nav": nav, "summary": summary, "body": body, "aside": aside, "items": 6}


_COOL = _style("#f1f5f9 #ffffff #0f172a #2563eb #64748b #cbd5e1", "sans-serif", 8)
_WARM = _style("#f3dfc1 #fff3dd #4a1d0b #c2410c #8a5a36 #d9b382", "serif", 0)
_GREEN = _style("#cfe8d5 #ecf9ee #0b3d20 #15803d #4d7c5c #93c5a1", "sans-serif", 16)
_SCREENS = (
    _COOL | _structure("Invoice", "side", "figures", "table", aside=False),
    _WARM | _structure("Course", "top", "none", "cards", aside=True),
    _GREEN | _structure("Permit", "side", "chart", "form", aside=False),
)
_OTHERS = (
    _WARM | _structure("Recipe", "top", "chart", "cards", aside=True),
    _GREEN | _structure("Ticket", "side", "figures", "list", aside=False),
    _COOL | _structure("Booking", "top", "figures", "table", aside=True),
)


class Ladder(NamedTuple):
    name: str
    rungs: list[Design]
    anchor: Design
    """What each rung is compared with: the original, or the other page that they move toward."""
    toward: bool

    def __str__(self) -> str:
        return self.name


@cache
def _template() -> Template:
    template: Template = Template(Path(__file__).with_name("screen.html.j2").read_text("utf-8"), autoescape=True)
    return template


def screen(**choices: object) -> Design:
    """An invoice table with a sidebar, or what these choices make of it."""
    return Design(_template().render(_SCREENS[0] | choices))


def written_ladders() -> Iterator[Ladder]:
    """Each of three screens takes on another screen's style, its structure or both, in three steps."""
    both = [style + structure for style, structure in zip(_STYLE_STEPS, _STRUCTURE_STEPS, strict=True)]
    for start, other in zip(_SCREENS, _OTHERS, strict=True):
        for kind, steps in (("style", _STYLE_STEPS), ("structure", _STRUCTURE_STEPS), ("both", both)):
            changes = accumulate(({name: other[name] for name in step} for step in steps), or_)
            rungs = [screen(**start | change) for change in changes]
            yield Ladder(f"{start['subject']}, {kind}, away", rungs, screen(**start), toward=False)
            yield Ladder(f"{start['subject']}, {kind}, toward", rungs, screen(**other), toward=True)
