"""Decides whether a page that renders is a design at all, and whether its look is its own or comes from damage."""

from pytest_dcb.verdicts.craft.echo import Echo
from pytest_dcb.verdicts.craft.rules import Craft
from pytest_dcb.verdicts.craft.stubs import dead_controls_reason, stub_reason


def why_broken(craft: Craft) -> str:
    """The reason why the page is no design for its brief, or cannot be used. Empty for a design, however poor."""
    capture, echo = craft.capture, Echo(craft.capture, craft.lines, craft.brief, craft.locale)
    reason = stub_reason(capture, craft.lines, craft.brief) or echo.absence_reason() or echo.pasted_reason()
    if reason := reason or dead_controls_reason(capture):
        return reason
    ruinous = [fault.problem for faults in craft.faults.values() for fault in faults if fault.ruinous]
    return f"the page is unusable: {'; '.join(ruinous)}" if ruinous else ""


def why_damaged(craft: Craft) -> str:
    """The faults that make the page unlike other pages by accident. Empty if it has none."""
    return "; ".join(fault.problem for faults in craft.faults.values() for fault in faults if fault.page_wide)
