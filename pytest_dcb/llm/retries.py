"""Decides what follows a failed request: another try and when, an error for that request, or the end of the run."""

import logging
import random
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import TypeVar

from pytest_dcb.errors import FatalError, IncompleteError
from pytest_dcb.llm.activity import Activity
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.failures import RequestError
from pytest_dcb.llm.messages import Reply, Usage
from pytest_dcb.llm.prices import dollars_for
from pytest_dcb.llm.secrets import quotable

logger = logging.getLogger(__name__)

T = TypeVar("T")

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 0.5, 60
_FAILURES_BEFORE_GIVING_UP = 3
"""An endpoint that fails this many requests, and has accepted none, is not asked again."""
_TRIES_BEFORE_WARNING = 3
_LIMITED_REMEDY = "Lower --dcb-concurrency, or the variant's `max_output_tokens`"
_REMEDIES = {
    "key": "Check {key}.",
    "model": "Check the model's id and the base URL.",
    "quota": "Run again when there is quota; all that has arrived is kept.",
    "rejected": "Check the model's id and its variant's parameters, such as `max_output_tokens`.",
}


def _wait_before_retry(error: RequestError, tries: int) -> float:
    """A provider's own figure is the least wait. Taken as it is, `retry-after: 1` would use up every try in seconds."""
    # Rate limits are counted by the minute, so their waits must add up to more than one.
    first = 3 * _FIRST_WAIT_SECONDS if error.kind == "limited" else error.wait or _FIRST_WAIT_SECONDS
    backoff = min(first * 2.0 ** min(tries - 1, 32), _LONGEST_WAIT_SECONDS)
    return max(backoff, error.wait or 0) * random.uniform(1, 1.25)


def _describe(endpoint: Endpoint, error: RequestError) -> str:
    return f"{endpoint}: {quotable(str(error), *endpoint.secrets).rstrip('.')}"


def _with_remedy(message: str, remedy: str) -> str:
    return f"{message}. {remedy}" if remedy else message


class Retries:
    """The retry policy of one run, which remembers the endpoints that are not worth asking again."""

    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._failures: Counter[str] = Counter()
        self._silences: Counter[tuple[str, float]] = Counter()
        self._given_up: dict[str, str] = {}

    async def run(self, endpoint: Endpoint, attempt: Callable[[], Awaitable[T]]) -> T:
        """Repeat `attempt` while it raises `RequestError`. Raises `IncompleteError` when the retries are used up."""
        import tenacity

        tries, counted, wait = 0, 0, 0.0

        def is_worth_retrying(error: BaseException) -> bool:
            nonlocal tries, counted, wait
            if not isinstance(error, RequestError):
                return False
            # While our other requests take up the rate limit, this one is only waiting its turn.
            is_waiting = error.kind == "limited" and endpoint.retries > 0 and self._activity.of(endpoint).serving
            tries, counted = tries + 1, counted + (not is_waiting)
            if counted > endpoint.retries:
                return False
            wait = _wait_before_retry(error, tries)
            logger.info("retry %d in %.1f s: %s", tries, wait, _describe(endpoint, error))
            if error.kind == "limited" and tries == _TRIES_BEFORE_WARNING:
                logger.warning("%s", _with_remedy(f"{endpoint} is at its rate limit, so requests wait", error.remedy))
            return True

        try:
            return await tenacity.AsyncRetrying(
                retry=tenacity.retry_if_exception(is_worth_retrying), wait=lambda _: wait
            )(attempt)
        except RequestError as error:
            remedy = error.remedy or (_LIMITED_REMEDY if error.kind == "limited" else "")
            tried = f" (tried {tries} times)" if tries > 1 else ""
            message = f"{_with_remedy(_describe(endpoint, error) + tried, remedy)}. Run again to resume"
            if self._should_give_up(endpoint):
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
        detail = quotable(str(error), *endpoint.secrets)
        if error.kind == "refused":
            return Reply("refused", detail=detail)
        if error.kind == "tool":
            is_free = not error.billed or dollars_for(endpoint, Usage(1, 1)) == 0
            return Reply("malformed", detail=detail, cost=Cost(dollars=0.0 if is_free else None))
        message = _with_remedy(_describe(endpoint, error), error.remedy)
        if error.kind == "silent":
            self._note_silence(endpoint, message)
        if error.kind in ("final", "silent") or (error.kind == "rejected" and not self._should_give_up(endpoint)):
            raise IncompleteError(message) from None
        remedy = _REMEDIES[error.kind].format(key=" or ".join(endpoint.key_variables))
        raise FatalError(f"{message}. {remedy}") from None

    def _note_silence(self, endpoint: Endpoint, message: str) -> None:
        """Each further request would wait as long again, so those that are still waiting count as failed too."""
        activity = self._activity.of(endpoint)
        since = endpoint.identity, activity.replied
        self._silences[since] += 1
        if self._silences[since] + len(activity.open) >= _FAILURES_BEFORE_GIVING_UP:
            self._given_up[endpoint.identity] = message

    def _should_give_up(self, endpoint: Endpoint) -> bool:
        self._failures[endpoint.identity] += 1
        has_failed_often = self._failures[endpoint.identity] >= _FAILURES_BEFORE_GIVING_UP
        return has_failed_often and not self._activity.of(endpoint).accepted
