"""What evaluating one design gives: its status, verdicts and signature."""

from dataclasses import dataclass, field
from typing import Literal

from pytest_dcb.design import Design
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.pending import PendingRequest
from pytest_dcb.similarity import Signature
from pytest_dcb.verdicts.verdict import Verdict

Status = Literal["ok", "broken", "unjudged", "error", "stopped", "unneeded"]
"""Broken is the model's fault, and the last three are not. An unjudged design renders, but the judge gave no verdict
on some criteria. "Stopped" is an error that ended the whole run."""


@dataclass
class Evaluation:
    status: Status = "ok"
    reason: str = ""
    """Why it is not ok."""
    design: Design | None = None
    """With every file that its page loaded."""
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    """Criteria that need a judge, when none is set."""
    signature: Signature | None = None
    damaged: str = ""
    """The defects that change how the whole page looks. With any, it earns nothing for looking different."""
    capture_key: str = ""
    rendering: str = ""
    """A digest of what the page shows."""
    losses: list[str] = field(default_factory=list)
    """Fonts, icons and other assets that it asked for in vain."""
    judge_cost: Cost | None = None
    pending: PendingRequest | None = None
    """The paid request that it waits for, if it is not finished."""
