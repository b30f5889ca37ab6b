"""The table of providers, and one hosted model's settings: address, API key, parameters and limits."""

import base64
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from msgspec import Meta, Struct, to_builtins

from pytest_dcb.errors import UsageError
from pytest_dcb.llm.headers import expand_headers, header_value, secrets_in
from pytest_dcb.store import key_of

Rate = Annotated[float, Meta(ge=0, le=1e9)]


class Provider(NamedTuple):
    """A provider's defaults, and the environment variables that hold its address and key."""

    adapter: Literal["responses", "anthropic", "gemini", "chat"]
    base_url: str
    base_variable: str
    key_variables: tuple[str, ...]
    output_cap: int
    needs_key: bool = True
    streams_calls: bool = True
    """If not, it is silent while the model writes a tool call, and nothing arrives of one that is cut off."""
    queues: bool = False
    """Whether it may work on a few requests at a time, and leave the rest waiting in silence."""


PROVIDERS = {
    "openai": Provider("responses", "https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",), 64_000),
    "anthropic": Provider(
        "anthropic",
        "https://api.anthropic.com",
        "ANTHROPIC_BASE_URL",
        ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        64_000,
    ),
    "gemini": Provider(
        "gemini",
        "https://generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        64_000,
        streams_calls=False,
    ),
    "openrouter": Provider(
        "chat", "https://openrouter.ai/api/v1", "OPENROUTER_BASE_URL", ("OPENROUTER_API_KEY",), 32_000
    ),
    "ollama": Provider(
        "chat",
        "http://localhost:11434/v1",
        "OLLAMA_BASE_URL",
        ("OLLAMA_API_KEY",),
        16_000,
        needs_key=False,
        streams_calls=False,
        queues=True,
    ),
    "compatible": Provider("chat", "", "DCB_BASE_URL", ("DCB_API_KEY",), 16_000, needs_key=False, queues=True),
}

_IDLE_SECONDS, _LONG_IDLE_SECONDS = 600, 1500

# Users may not override these request fields: we need them to read the answer and to keep the budget.
_OUR_FIELDS = {
    *("model", "stream", "messages", "input", "contents", "tools", "n", "candidateCount", "candidate_count"),
    *("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens"),
}


class Price(Struct, frozen=True, forbid_unknown_fields=True):
    """Dollars for a million tokens."""

    input: Rate
    output: Rate


class Parameters(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The request settings that change a model's answers."""

    effort: str | None = None
    temperature: Rate | None = None
    top_p: Annotated[float, Meta(ge=0, le=1)] | None = None
    max_output_tokens: Annotated[int, Meta(ge=1, le=10**8)] | None = None
    extra: dict[str, Any] = {}
    omit: list[str] = []
    """Request fields that the server refuses."""

    def __post_init__(self) -> None:
        tables = [self.extra.get(name) for name in ("generationConfig", "generation_config")]
        named = {*self.extra, *self.omit, *(name for table in tables if isinstance(table, dict) for name in table)}
        if ours := sorted(named & _OUR_FIELDS | {"generationConfig"} & {*self.omit}):
            raise ValueError(f"`extra` and `omit` cannot hold `{ours[0]}`. The output cap is `max_output_tokens`")


@dataclass(frozen=True, eq=False)
class Endpoint:
    """One model at one provider. It holds no API key, only the name of the variable that does."""

    provider: str
    model: str
    parameters: Parameters
    system: str = ""
    base_url: str | None = field(default=None, repr=False)
    key_variable: str | None = None
    price: Price | None = None
    timeout: float = 3600
    retries: int = 6
    version: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The user's own, as written: `${NAME}` stands for an environment variable."""
    idle_timeout: float | None = None

    def __str__(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def output_cap(self) -> int:
        return self.parameters.max_output_tokens or PROVIDERS[self.provider].output_cap

    @property
    def idle_seconds(self) -> float:
        """For how long a request may receive nothing at all."""
        if self.idle_timeout:
            return self.idle_timeout
        if self.timeout > Endpoint.timeout:
            # Whoever allows more than the default hour expects a very slow server.
            return self.timeout
        may_queue = self.parameters.extra.get("service_tier") == "flex"
        is_quiet = may_queue or not PROVIDERS[self.provider].streams_calls
        return _LONG_IDLE_SECONDS if is_quiet else _IDLE_SECONDS

    @cached_property
    def address(self) -> str:
        provider = PROVIDERS[self.provider]
        return (self.base_url or os.environ.get(provider.base_variable, "").strip() or provider.base_url).rstrip("/")

    def require_usable(self) -> None:
        """Raise `UsageError` if it has no address or no key. Not called for a fully cached run."""
        try:
            parts = urlsplit(self.address)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not (usable and self.address.isprintable()):
            where = "its variant's `base_url`" if self.base_url else PROVIDERS[self.provider].base_variable
            raise UsageError(f"{self} needs its server's address. Set {where} to one like http://localhost:8000/v1")
        self.key()
        expand_headers(self.headers)

    @property
    def host(self) -> str:
        """The part of the address that is safe to show."""
        return urlsplit(self.address).netloc.rpartition("@")[2]

    @property
    def secrets(self) -> list[str]:
        """What a server's message must not quote: the key, the user's headers, and what may be a key in the address."""
        parts = urlsplit(self.address)
        user, password = parts.username or "", parts.password or ""
        written = [password or user, *(pair.partition("=")[2] for pair in parts.query.split("&"))]
        if user or password:
            # They are sent in an `Authorization: Basic` header.
            login = unquote(f"{user}:{password}")
            written += [login, base64.b64encode(login.encode()).decode().rstrip("=")]
        return [self.key(), *written, *map(unquote, written), *secrets_in(self.headers)]

    @cached_property
    def tuning(self) -> dict[str, Any]:
        """The settings that the user chose. Defaults are left out, so that changing one keeps the cache valid."""
        chosen = {**to_builtins(self.parameters), "system": self.system or None, "version": self.version}
        if self.headers:
            # A header can choose a model or a feature. Variables are left unread, so a new token costs nothing.
            chosen["headers"] = key_of({name.lower(): value for name, value in self.headers.items()})
        return {name: value for name, value in chosen.items() if value is not None}

    @cached_property
    def identity(self) -> str:
        """The part of a cache key that stands for this model and its settings."""
        return key_of(self.provider, self.model, self.address, self.tuning)

    @property
    def key_variables(self) -> tuple[str, ...]:
        return (self.key_variable,) if self.key_variable else PROVIDERS[self.provider].key_variables

    def key(self) -> str:
        """The API key, or "" if the server needs none. Raises `UsageError` if a required key is missing."""
        for name in self.key_variables:
            if key := header_value(name):
                return key
        if self.key_variable or PROVIDERS[self.provider].needs_key:
            raise UsageError(f"{self} needs a key. Set {' or '.join(self.key_variables)}.")
        return ""
