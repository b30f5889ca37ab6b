"""The wire formats, one a file. None of them does any I/O."""

from pytest_dcb.llm.endpoint import PROVIDERS, Endpoint
from pytest_dcb.llm.messages import Ask
from pytest_dcb.llm.wires.anthropic import Anthropic
from pytest_dcb.llm.wires.base import Wire
from pytest_dcb.llm.wires.chat import Chat
from pytest_dcb.llm.wires.gemini import Gemini
from pytest_dcb.llm.wires.responses import Responses

_WIRES: dict[str, type[Wire]] = {"anthropic": Anthropic, "chat": Chat, "gemini": Gemini, "responses": Responses}


def wire_for(endpoint: Endpoint, ask: Ask) -> Wire:
    return _WIRES[PROVIDERS[endpoint.provider].wire](endpoint, ask)
