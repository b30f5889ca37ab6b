"""What every design owes its reader, whatever its brief: the craft rules, and the test of being a design at all."""

from pytest_dcb.verdicts.craft.broken import why_broken, why_damaged
from pytest_dcb.verdicts.craft.rules import Craft

__all__ = ["Craft", "why_broken", "why_damaged"]
