"""Decides what follows a failed request: another try and when, an error for that request, or the end of the run."""

from __future__ import annotations

import logging
import random
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from pytest_dcb.errors import FatalError, IncompleteError
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.failures import RequestError
from pytest_dcb.llm.messages import Reply
from pytest_dcb.llm.secrets import quotable

if TYPE_CHECKING:
    from tenacity import RetryCallState

logger = logging.getLogger(__name__)

T = TypeVar("T")

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 0.5, 60
_FAILURES_BEFORE_GIVING_UP = 3
"""An endpoint that fails this many requests, and has accepted none, is not asked again."""
_REMEDIES = {
    "key": "Check {key}.",
    "model": "Check the model's id and the base URL.",
    "quota": "Run again when there is quota; all that has arrived is kept.",
    "rejected": "Check the model's id and its variant's parameters, such as `max_output_tokens`.",
}


def _wait_before_retry(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    backoff = min(_FIRST_WAIT_SECONDS * 2.0 ** (state.attempt_number - 1), _LONGEST_WAIT_SECONDS)
    if isinstance(error, RequestError) and error.wait is not None:
        return error.wait * random.uniform(1, 1.25)
    # Rate limits are counted by the minute, so the waits must add up to one.
    return backoff * random.uniform(0.75, 1) * (3 if isinstance(error, RequestError) and error.kind == "limited" else 1)


def _describe(endpoint: Endpoint, error: BaseException | None) -> str:
    return f"{endpoint}: {quotable(str(error), *endpoint.secrets).rstrip('.')}"


def _log_retry(endpoint: Endpoint, state: RetryCallState) -> None:
    error = state.outcome.exception() if state.outcome else None
    logger.info("retry %d in %.1f s: %s", state.attempt_number, state.upcoming_sleep, _describe(endpoint, error))


class Retries:
    """The retry policy of one run, which remembers the endpoints that are not worth asking again."""

    def __init__(self, has_accepted: Callable[[Endpoint], bool]) -> None:
        self._has_accepted = has_accepted
        self._failures: Counter[str] = Counter()
        self._given_up: dict[str, str] = {}

    async def run(self, endpoint: Endpoint, attempt: Callable[[], Awaitable[T]]) -> T:
        """Repeat `attempt` while it raises `RequestError`. Raises `IncompleteError` when the retries are used up."""
        import tenacity

        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type(RequestError),
            stop=tenacity.stop_after_attempt(endpoint.retries + 1),
            wait=_wait_before_retry,
            before_sleep=partial(_log_retry, endpoint),
            reraise=True,
        )
        try:
            return await retrying(attempt)
        except RequestError as error:
            message = f"{_describe(endpoint, error)} (tried {endpoint.retries + 1} times). Run again to resume"
            if error.kind == "passing" and self._should_give_up(endpoint):
                self._given_up[endpoint.identity] = message
            raise IncompleteError(message) from None

    def require_worth_asking(self, endpoint: Endpoint) -> None:
        if message := self._given_up.get(endpoint.identity):
            raise IncompleteError(message)

    def reply_for(self, endpoint: Endpoint, error: RequestError) -> Reply:
        """The reply that an error stands for, such as a refusal.

        Any other error is raised: as it is to be retried, or else as `IncompleteError` or `FatalError`.
        """
        if error.kind in ("passing", "limited"):
            raise error
        message = _describe(endpoint, error)
        if error.kind == "final" or (error.kind == "rejected" and not self._should_give_up(endpoint)):
            raise IncompleteError(message) from None
        if error.kind != "refused":
            remedy = _REMEDIES[error.kind].format(key=" or ".join(endpoint.key_variables))
            raise FatalError(f"{message}. {remedy}") from None
        return Reply("refused", detail=quotable(str(error), *endpoint.secrets))

    def _should_give_up(self, endpoint: Endpoint) -> bool:
        self._failures[endpoint.identity] += 1
        return self._failures[endpoint.identity] >= _FAILURES_BEFORE_GIVING_UP and not self._has_accepted(endpoint)
