"""What every source of designs has in common."""

from dataclasses import dataclass
from typing import Protocol

from pytest_dcb.design import Design
from pytest_dcb.llm.cost import Cost
from pytest_dcb.suite import Brief


@dataclass(frozen=True)
class DesignSpec:
    brief: Brief
    sample: int = 1
    first_of_task: Brief | None = None
    """The task's other brief, when this is its second."""


@dataclass(frozen=True)
class SourceOutput:
    page: Design | None
    """None if the model gave no page."""
    fault: str = ""
    """Why it gave none."""
    cost: Cost | None = None


class Source(Protocol):
    hosted: bool
    """Whether each new draw differs by nature."""

    async def design(self, spec: DesignSpec) -> SourceOutput:
        """Raises `IncompleteError` for whatever is not the model's fault."""


@dataclass(frozen=True)
class Model:
    name: str
    lab: str
    spec: str
    """The source as the user wrote it."""
    source: Source
