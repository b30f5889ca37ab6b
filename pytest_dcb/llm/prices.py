"""Converts tokens to dollars, at the price that the user configured or else at the provider's list price."""

import json
from dataclasses import replace

from pytest_dcb.errors import UsageError
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.messages import Request, Usage
from pytest_dcb.llm.providers import adapter_for

_PRICE_LISTS = {"openai": "openai", "anthropic": "anthropic", "gemini": "google", "openrouter": "openrouter"}
_DISCOUNT = 0.5
"""In a batch, and on the flex tier."""
_MOST_HIDDEN_TOKENS, _MOST_IMAGE_TOKENS = 1_000, 5_000


def asks_for_flex(endpoint: Endpoint) -> bool:
    """The provider may still serve a request on another tier, which only its response tells."""
    tiers = [endpoint.parameters.extra.get(name) for name in ("service_tier", "serviceTier")]
    return endpoint.provider in ("openai", "gemini") and "flex" in tiers


def dollars_for(endpoint: Endpoint, usage: Usage, *, batch: bool = False) -> float | None:
    """None if the price is unknown."""
    if usage.dollars is not None:
        return usage.dollars
    # A price that the user set is that of the variant's own tier.
    is_discounted = (batch and not asks_for_flex(endpoint)) if endpoint.price else (batch or usage.flex)
    dollars = _undiscounted(endpoint, usage)
    return dollars * _DISCOUNT if dollars and is_discounted else dollars


def cost_of(endpoint: Endpoint, usage: Usage | None, seconds: float, *, batch: bool = False) -> Cost:
    """The cost of a reply. Without token counts it is unknown, unless the model is free."""
    if usage and (usage.input or usage.output or usage.dollars):
        return Cost(usage.input, usage.output, dollars_for(endpoint, usage, batch=batch), seconds)
    return Cost(0, 0, 0.0 if dollars_for(endpoint, Usage(1, 1)) == 0 else None, seconds)


def most_usage(endpoint: Endpoint, ask: Request) -> Usage:
    """An upper bound on the tokens that a request can use, since no token is shorter than a byte."""
    text = json.dumps(adapter_for(endpoint, replace(ask, images=[])).body(), default=str)
    # This model counts an image as many times the tokens that any other does.
    images = len(ask.images) * _MOST_IMAGE_TOKENS * (10 if "gpt-4o-mini" in endpoint.model else 1)
    resumed = ask.paused.cost.output_tokens if ask.paused else 0
    return Usage(len(text) + images + resumed + _MOST_HIDDEN_TOKENS, endpoint.output_cap)


def _undiscounted(endpoint: Endpoint, usage: Usage) -> float | None:
    if price := endpoint.price:
        return (usage.input * price.input + usage.output * price.output) / 1e6
    if endpoint.provider == "ollama" and not (endpoint.model.endswith("cloud") or "//ollama.com" in endpoint.address):
        return 0.0
    if endpoint.provider not in _PRICE_LISTS:
        return None
    # Slow to import, and a cached run never needs it.
    import genai_prices

    try:
        tokens = genai_prices.Usage(
            input_tokens=usage.input,
            output_tokens=usage.output,
            cache_read_tokens=usage.cache_read,
            cache_write_tokens=usage.cache_write,
        )
        listed = genai_prices.calc_price(tokens, endpoint.model, provider_id=_PRICE_LISTS[endpoint.provider])
    except (LookupError, ValueError):
        return None
    # The list has models with no price, which does not make them free.
    return float(listed.total_price) if listed.total_price or endpoint.model.endswith(":free") else None


def require_price(endpoint: Endpoint, usage: Usage, *, batch: bool = False) -> float:
    if (dollars := dollars_for(endpoint, usage, batch=batch)) is None:
        raise UsageError(
            f"the budget cannot be kept, because the price of {endpoint} is unknown. Set it in pyproject.toml, in "
            f'dollars a million tokens, and use the variant\'s name:\n[tool.dcb.models.NAME]\nsource = "{endpoint}"\n'
            "price = { input = 3.0, output = 15.0 }"
        )
    return dollars
