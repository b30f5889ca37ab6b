"""Hides API keys in text from servers and agents, before it is quoted in an error message."""

import os
import re

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_SHORTEST_SECRET = 8
_LONGEST_QUOTE = 500


def quotable(text: str, *secrets: str, tail: bool = False) -> str:
    """One short line, without these secrets or the environment's. `tail` keeps its end, not its start."""
    found = [value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    for secret in sorted([*secrets, *found], key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[hidden]")
    line = " ".join(text.encode(errors="replace").decode().split())
    return line[-_LONGEST_QUOTE:] if tail else line[:_LONGEST_QUOTE]
