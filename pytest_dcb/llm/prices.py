"""Converts tokens to dollars, at the price that the user configured or else at the provider's list price."""

from pytest_dcb.errors import UsageError
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.messages import Usage

_PRICE_LISTS = {"openai": "openai", "anthropic": "anthropic", "gemini": "google", "openrouter": "openrouter"}


def dollars_for(endpoint: Endpoint, usage: Usage) -> float | None:
    """None if the price is unknown."""
    if usage.dollars is not None:
        return usage.dollars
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


def require_price(endpoint: Endpoint, usage: Usage) -> float:
    if (dollars := dollars_for(endpoint, usage)) is None:
        raise UsageError(
            f"the budget cannot be kept, because the price of {endpoint} is unknown. Set it in pyproject.toml, in "
            f'dollars a million tokens, and use the variant\'s name:\n[tool.dcb.models.NAME]\nsource = "{endpoint}"\n'
            "price = { input = 3.0, output = 15.0 }"
        )
    return dollars
