"""One adapter for each provider's API format. They build requests and parse streams, and do no I/O."""

from pytest_dcb.llm.endpoint import PROVIDERS, Endpoint
from pytest_dcb.llm.messages import Request
from pytest_dcb.llm.providers.anthropic import Anthropic
from pytest_dcb.llm.providers.base import Adapter
from pytest_dcb.llm.providers.chat import Chat
from pytest_dcb.llm.providers.gemini import Gemini
from pytest_dcb.llm.providers.responses import Responses

_ADAPTERS: dict[str, type[Adapter]] = {"anthropic": Anthropic, "chat": Chat, "gemini": Gemini, "responses": Responses}


def adapter_for(endpoint: Endpoint, ask: Request) -> Adapter:
    if ask.embed:
        from pytest_dcb.llm.providers.gemini_embeddings import GeminiEmbeddings  # numpy is slow to import.

        return GeminiEmbeddings(endpoint, ask)
    return _ADAPTERS[PROVIDERS[endpoint.provider].adapter](endpoint, ask)
