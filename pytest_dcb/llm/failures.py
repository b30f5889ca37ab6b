"""Classifies a provider's error: wait and retry, give this request up, or stop the run."""

import json
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from pytest_dcb.llm.messages import Json

Kind = Literal["passing", "limited", "rejected", "final", "silent", "refused", "tool", "key", "model", "quota"]
"""`passing` (temporary) and `limited` (a rate limit) are retried. `final` fails this request only, and so does
`rejected`, unless the endpoint keeps rejecting requests. `silent` is an endpoint that has stopped sending anything.
`refused` is the model declining to answer. `tool` is a server that takes no tools, or could not read the model's call.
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
    "refused": {
        "invalid_prompt",
        "bio_policy",
        "cyber_policy",
        "content_filter",
        "content_policy_violation",
        "refusal",
    },
    "final": {"context_length_exceeded", "request_too_large", "exceed_context_size_error"},
    "limited": {"rate_limit_exceeded", "rate_limit_error", "slow_down"},
}
_STATUSES: dict[int, Kind] = {401: "key", 402: "quota", 403: "key", 404: "model", 413: "final", 429: "limited"}
_LONGEST_WAIT_SECONDS = 900
# A gateway that stops waiting does not stop the model behind it.
_MAYBE_BILLED = (200, 504, 524)

# These failures have no code of their own. The words are those of Ollama, vLLM, OpenRouter, llama.cpp and OpenAI.
_NO_TOOLS = re.compile(
    r"not support (?:tool|function call)|enable-auto-tool-choice|no endpoints found that support tool"
    r"|tools param requires|unsupported param(?:eter)?: '?tools|(?:tools?|function)[\w ]{,30} (?:is|are) not supported",
    re.IGNORECASE,
)
_UNREADABLE_CALL = re.compile(r"(?:error parsing|failed to parse|invalid) tool call", re.IGNORECASE)
_NO_IMAGES = "image input is not supported"
_TOKEN_RATE = re.compile(r"token rate limit|tokens per min|\bTPM\b", re.IGNORECASE)
_CAP_COUNTS = (
    "Azure and some others count the whole output cap against the tokens allowed a minute, so lower the variant's "
    "`max_output_tokens` or --dcb-concurrency, or have the limit raised"
)
_SMALL_CONTEXT = "Give the server a larger context, or lower the variant's `max_output_tokens`"


class RequestError(Exception):
    """One failed attempt at a request. Its `kind` decides what the client does next."""

    def __init__(
        self, kind: Kind, message: str, *, wait: float | None = None, billed: bool = True, remedy: str = ""
    ) -> None:
        """`wait` is what the provider asked for. `billed` is whether it may have charged for the request."""
        super().__init__(message)
        self.kind, self.wait, self.billed, self.remedy = kind, wait, billed, remedy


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


def _error_in(body: Any) -> Json:
    outer = next(iter(_tables(body)), {"message": body})
    return next(iter(_tables(outer.get("error"))), outer)


def _message_of(error: Json) -> str:
    return str(error.get("message") or error.get("error") or error.get("detail") or "")


def _relayed_in(error: Json) -> Json:
    """The provider's own error, which OpenRouter passes on inside its own."""
    raw: Any = next((table.get("raw") for table in _tables(error.get("metadata"))), None)
    with suppress(ValueError, TypeError, RecursionError):
        raw = json.loads(raw)
    return _error_in(raw)


def _codes_of(error: Json) -> set[str]:
    tables = [error, *_tables(error.get("details")), *_tables(error.get("metadata"))]
    return {str(table.get(name)) for table in tables for name in ("type", "code", "error_code", "error_type", "reason")}


def _kind_of(status: int, error: Json, message: str, headers: Mapping[str, str]) -> Kind:
    details = _tables(error.get("details"))
    # A bad key or a spent quota behind OpenRouter is not the user's, and must not stop the run.
    codes = _codes_of(error) | _codes_of(_relayed_in(error)) & (_CODES["refused"] | _CODES["final"])
    quotas = [str(broken.get("quotaId")) for entry in details for broken in _tables(entry.get("violations"))]
    if any("PerDay" in quota for quota in quotas) or (status == 400 and "credit balance" in message):
        return "quota"
    if status not in (401, 402, 403, 429) and (_NO_TOOLS.search(message) or _UNREADABLE_CALL.search(message)):
        return "tool"
    if "compilation rate limit" in message:
        return "limited"
    if _NO_IMAGES in message or (status == 429 and message.startswith("Request too large")):
        return "rejected"
    if status == 402 and "retry-after" in headers:
        return "limited"
    if status == 403 and ("moderation" in message or any("reasons" in t for t in _tables(error.get("metadata")))):
        return "refused"
    if status == 400 and "not a valid model" in message:
        return "model"
    if codes & _CODES["refused"]:
        return "refused"
    if kind := next((kind for kind, known in _CODES.items() if codes & known), _STATUSES.get(status)):
        return kind
    if status == 200:
        return "rejected" if "invalid_request_error" in codes else "passing"
    return "passing" if status in (408, 409) or status >= 500 else "rejected"


def _remedy_for(status: int, error: Json, message: str) -> str:
    if status == 429 and _TOKEN_RATE.search(message):
        return _CAP_COUNTS
    if "exceed_context_size_error" in _codes_of(error) or "maximum context length" in message:
        return _SMALL_CONTEXT
    return "A judge must be a model that reads images" if _NO_IMAGES in message else ""


def error_from(body: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> RequestError:
    """Classify an error response, or an error event inside a stream that began with status 200."""
    headers = headers or {}
    error = _error_in(body)
    message = ": ".join(filter(None, map(_message_of, [error, _relayed_in(error)]))) or str(body or "no reason given")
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
    billed = status in _MAYBE_BILLED or bool(_UNREADABLE_CALL.search(message))
    remedy = _remedy_for(status, error, message)
    return RequestError(kind, f"{label}: {message}", wait=wait, billed=billed, remedy=remedy)
