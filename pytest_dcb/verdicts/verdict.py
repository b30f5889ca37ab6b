"""The `Verdict` type: whether one criterion is met, with the evidence."""

from typing import Literal

from msgspec import Struct

from pytest_dcb.browser.capture import Rect


class Verdict(Struct, array_like=True, frozen=True, gc=False):
    """True in an `if` or `assert` when the criterion is met."""

    met: bool
    evidence: str
    by: Literal["rule", "judge", "broken"] = "rule"
    place: Rect | None = None
    """Where on the page the evidence is."""
    rule_said: bool | None = None
    """The rule's answer, when the judge had the last word on a criterion that has a rule."""
    places: tuple[Rect, ...] = ()
    """Each place of a fault that can have several, as a craft rule's can. `place` is the first."""

    def __bool__(self) -> bool:
        return self.met
