"""Lets a dev server's page run without its hot-reload socket, and keeps the server's tools out of the design."""

import re
from pathlib import Path

from msgspec.structs import replace

from pytest_dcb.design import Response

_SCRIPT = Path(__file__).with_name("js") / "dev_server.js"
_DOCTYPE = re.compile(r"<!doctype[^>]*>", re.IGNORECASE)
_NEXT_DEBUG_CHANNEL = b"function createDebugChannel(requestHeaders) {"


def page_without_dev_tools(html: str) -> str:
    start = doctype.end() if (doctype := _DOCTYPE.search(html, 0, 2000)) else 0
    return f"{html[:start]}<script>{_SCRIPT.read_text('utf-8')}</script>{html[start:]}"


def script_without_dev_tools(script: Response) -> Response:
    """Next 16 sends React's debug data over the socket, and React waits for it unless there is no such channel."""
    return replace(script, body=script.body.replace(_NEXT_DEBUG_CHANNEL, _NEXT_DEBUG_CHANNEL + b"return;"))
