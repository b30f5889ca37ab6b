"""A run is rehearsed before it pays: each design goes as far as the store takes it, and says what it lacks."""

from dataclasses import dataclass

from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.messages import Usage


@dataclass(frozen=True)
class Need:
    key: str
    """Two designs with one need pay for it once."""
    endpoint: Endpoint | None
    """None for a team's own agent."""
    typical: Usage
    judging: bool = False


class UnpaidError(Exception):
    """Raised in a rehearsal, where the real run would make a request."""

    def __init__(self, *needs: Need) -> None:
        super().__init__()
        self.needs = needs
