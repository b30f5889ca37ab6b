"""The interface of a source of designs."""

from dataclasses import dataclass
from typing import Protocol

from pytest_dcb.design import Design
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.pending import PendingRequest
from pytest_dcb.suite import Brief


@dataclass(frozen=True)
class DesignSpec:
    """Which design is wanted."""

    brief: Brief
    sample: int = 1
    first_of_task: Brief | None = None
    """The task's other brief, when this is its second."""


@dataclass(frozen=True)
class SourceOutput:
    design: Design | None = None
    """None if the model gave no page, or has not been asked yet."""
    fault: str = ""
    """Why the model gave no page."""
    cost: Cost | None = None
    pending: PendingRequest | None = None
    """The paid request that the design waits for."""


class Source(Protocol):
    hosted: bool
    """Whether each new draw differs by nature."""

    async def lookup(self, spec: DesignSpec) -> SourceOutput:
        """The design if it can be had for free, or else the next request for it.

        Raises `IncompleteError` for whatever is not the model's fault.
        """


@dataclass(frozen=True)
class Model:
    """One `--dcb-model`."""

    name: str
    lab: str
    spec: str
    """The source as the user wrote it, less a running app's address."""
    source: Source
    published_prompt: bool = False
    """Whether it is given the prompt that the paper's panel was."""
