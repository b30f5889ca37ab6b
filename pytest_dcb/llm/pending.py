"""Paid work as values. A source or the judge returns a `PendingRequest` instead of paying: an estimate adds these up,
and a real run sends them."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Literal, Protocol, TypeVar

from pytest_dcb.errors import FatalError
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.messages import Usage
from pytest_dcb.llm.paid_results import PaidEntry


class Deferred(Exception):  # noqa: N818 (it is no error)
    """The request is in a batch. Raised so that its sender lets go of locks and pictures before the long wait."""

    def __init__(self, wait: Callable[[], Awaitable[None]]) -> None:
        """`wait` returns when the request is worth looking up again, and raises `IncompleteError` if it failed."""
        self.wait = wait


@dataclass(frozen=True)
class ExpectedRequest:
    """One line of a cost estimate."""

    key: str
    """Two designs that need the same request pay for it once."""
    purpose: Literal["design", "verdict"]
    endpoint: Endpoint | None
    """None for a team's own agent."""
    typical_usage: Usage


@dataclass(frozen=True)
class PendingRequest:
    """The next paid step towards a result."""

    id: str
    expected: tuple[ExpectedRequest, ...]
    """This request, and those that can only be made after it."""
    send: Callable[[], Awaitable[None]]
    """Puts the answer in the store, unless another run has. Raises `IncompleteError` if none comes, or `Deferred`."""
    entry: PaidEntry | None = None
    """Where the answer goes, if the request could be in a batch."""

    def followed_by(self, *later: ExpectedRequest) -> "PendingRequest":
        return replace(self, expected=(*self.expected, *later))


class Partial(Protocol):
    """A result as far as the store could take it."""

    @property
    def pending(self) -> PendingRequest | None: ...


T = TypeVar("T", bound=Partial)


async def execute(lookup: Callable[[], Awaitable[T]]) -> T:
    """Look a result up, send the request that it waits for, and repeat until it waits for none."""
    sent: set[str] = set()
    while pending := (result := await lookup()).pending:
        if pending.id in sent:
            raise FatalError("the store lost a result that was just paid for. Check its disk, or choose another store.")
        try:
            await pending.send()
        except Deferred as deferred:
            wait = deferred.wait
        else:
            sent.add(pending.id)
            continue
        # Outside the handler, whose traceback holds the request's pictures.
        await wait()
    return result
