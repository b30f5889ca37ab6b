"""Classifies a provider's error: wait and retry, give this request up, or stop the run."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from pytest_dcb.llm.messages import Json

Kind = Literal["passing", "limited", "rejected", "final", "refused", "key", "model", "quota"]
"""`passing` (temporary) and `limited` (a rate limit) are retried. `final` fails this request only, and so does
`rejected`, unless the endpoint keeps rejecting requests. `refused` is the model declining to answer.
A bad `key`, an unknown `model` or a spent `quota` stops the run.
"""

_CODES: dict[Kind, set[str]] = {
    "quota": {
        *("insufficient_quota", "credit_balance_exhausted", "billing_not_active", "billing_error"),
        *(f"{scope}_spend_limit_exceeded" for scope in ("organization", "project", "api_key")),
        *("organization_usage_limit_exceeded", "enforced_spend_limit_reached", "contract_spend_limit_reached"),
    },
    "key": {"invalid_api_key", "authentication_error", "permission_error", "API_KEY_INVALID", "UNAUTHENTICATED"},
    "model": {"model_not_found", "not_found_error"},
    "refused": {"invalid_prompt", "bio_policy", "cyber_policy", "content_filter", "content_policy_violation"},
    "final": {"context_length_exceeded", "request_too_large"},
    "limited": {"rate_limit_exceeded", "rate_limit_error", "slow_down"},
}
_STATUSES: dict[int, Kind] = {401: "key", 402: "quota", 403: "key", 404: "model", 413: "final", 429: "limited"}
_LONGEST_WAIT_SECONDS = 900
# A gateway that stops waiting does not stop the model behind it.
_MAYBE_BILLED = (200, 504, 524)


class RequestError(Exception):
    """One failed attempt at a request. Its `kind` decides what the client does next."""

    def __init__(self, kind: Kind, message: str, *, wait: float | None = None, billed: bool = True) -> None:
        """`wait` is what the provider asked for. `billed` is whether it may have charged for the request."""
        super().__init__(message)
        self.kind, self.wait, self.billed = kind, wait, billed


def _tables(value: Any) -> list[Json]:
    return [entry for entry in (value if isinstance(value, list) else [value]) if isinstance(entry, dict)]


def _wait_asked(headers: Mapping[str, str], details: list[Json]) -> float | None:
    delays = [(headers.get("retry-after-ms"), 0.001), (headers.get("retry-after"), 1)]
    for delay, unit in [*delays, *((str(entry.get("retryDelay")).removesuffix("s"), 1) for entry in details)]:
        with suppress(ValueError):
            if math.isfinite(seconds := float(delay or "") * unit):
                return max(seconds, 0)
    with suppress(ValueError):
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time(), 0)
    return None


def _kind_of(status: int, error: Json, message: str, headers: Mapping[str, str]) -> Kind:
    details = _tables(error.get("details"))
    codes = {str(table.get(name)) for table in [error, *details] for name in ("type", "code", "error_code", "reason")}
    quotas = [str(broken.get("quotaId")) for entry in details for broken in _tables(entry.get("violations"))]
    if any("PerDay" in quota for quota in quotas) or (status == 400 and "credit balance" in message):
        return "quota"
    if status == 402 and "retry-after" in headers:
        return "limited"
    if status == 403 and ("moderation" in message or any("reasons" in t for t in _tables(error.get("metadata")))):
        return "refused"
    if status == 400 and "not a valid model" in message:
        return "model"
    if kind := next((kind for kind, known in _CODES.items() if codes & known), _STATUSES.get(status)):
        return kind
    if status == 200:
        return "rejected" if "invalid_request_error" in codes else "passing"
    return "passing" if status in (408, 409) or status >= 500 else "rejected"


def error_from(body: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> RequestError:
    """Classify an error response, or an error event inside a stream that began with status 200."""
    headers = headers or {}
    outer = next(iter(_tables(body)), {"message": body})
    error = next(iter(_tables(outer.get("error"))), outer)
    message = str(error.get("message") or error.get("error") or error.get("detail") or body or "no reason given")
    inner_status = code if isinstance(code := error.get("code"), int) and 400 <= code < 600 else status
    kind = _kind_of(inner_status if status == 200 else status, error, message, headers)
    wait, advice = _wait_asked(headers, _tables(error.get("details"))), headers.get("x-should-retry")
    if kind in ("passing", "limited") and (wait or 0) > _LONGEST_WAIT_SECONDS:
        kind, message = "quota", f"{message} (it asks for a wait of {wait:,.0f} s)"
    elif kind in ("passing", "limited") and advice == "false":
        kind = "final"
    elif kind == "rejected" and advice == "true":
        kind = "passing"
    label = "an error in the stream" if status == 200 else f"HTTP {status}"
    return RequestError(kind, f"{label}: {message}", wait=wait, billed=status in _MAYBE_BILLED)
