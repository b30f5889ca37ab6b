"""Infers the lab that made a model from the model's id."""

import re

_FAMILIES = {
    "anthropic": "claude",
    "openai": r"gpt|chatgpt|codex|o[134](?![a-z0-9])",
    "google": "gemini|gemma|codegemma",
    "meta": "llama|codellama|meta-llama",
    "mistral": "mistral|mixtral|ministral|magistral|codestral|devstral|pixtral",
    "alibaba": "qwen|qwq",
    "deepseek": "deepseek",
    "moonshot": "kimi",
    "xai": "grok",
    "zai": "glm",
    "minimax": "minimax",
    "microsoft": r"phi[-\d]",
    "huggingface": "smollm|smolvlm",
}
_PUBLISHERS = {
    "meta-llama": "meta",
    "mistralai": "mistral",
    "qwen": "alibaba",
    "moonshotai": "moonshot",
    "x-ai": "xai",
    "z-ai": "zai",
}
_OWN_LABS = {"anthropic": "anthropic", "openai": "openai", "gemini": "google"}


def lab_of(provider: str, model: str) -> str:
    """The lab in lower case, or "". The model's family outranks the provider, which may serve other labs' models."""
    publisher, _, name = model.lower().lstrip("~").rpartition("/")
    if provider == "openrouter" and publisher not in ("", "openrouter"):
        return _PUBLISHERS.get(publisher, publisher)
    family = (lab for lab, prefix in _FAMILIES.items() if re.match(rf"(?:[a-z]+\.)*(?:{prefix})", name))
    return next(family, _OWN_LABS.get(provider, ""))
