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
_OTHER_NAMES = {"zhipu": "zai", "zaiorg": "zai", "thudm": "zai", "qwen": "alibaba", "googledeepmind": "google"}
_OWN_LABS = {"anthropic": "anthropic", "openai": "openai", "gemini": "google"}


def canonical_lab(name: str) -> str:
    """One spelling for a lab, however it is written: `Z.ai`, `z-ai` and `Zhipu AI` are all `zai`."""
    letters = re.sub(r"[\W_]", "", name.casefold())
    for spelling in (letters, letters.removesuffix("ai")):
        if spelling in _FAMILIES or spelling in _OTHER_NAMES:
            return _OTHER_NAMES.get(spelling, spelling)
    # Any other may be a folder's name, where `v1.1` is not `v11`.
    return name.casefold().removesuffix(" ai")


def lab_of(provider: str, model: str) -> str:
    """The lab in lower case, or "". The model's family outranks the provider, which may serve other labs' models."""
    publisher, _, name = model.lower().lstrip("~").rpartition("/")
    if provider == "openrouter" and publisher not in ("", "openrouter"):
        return _PUBLISHERS.get(publisher, publisher)
    family = (lab for lab, prefix in _FAMILIES.items() if re.match(rf"(?:[a-z]+\.)*(?:{prefix})", name))
    return next(family, _OWN_LABS.get(provider, ""))
