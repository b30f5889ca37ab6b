"""Hides API keys in text from servers and agents, before it is quoted in an error message."""

import json
import os
import re

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_SHORTEST_SECRET, _SHORTEST_WORD = 8, 4
_LONGEST_QUOTE = 500


def quotable(text: str, *secrets: str, tail: bool = False) -> str:
    """One short line, without these secrets or the environment's. `tail` keeps its end, not its start."""
    found = [value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    for secret in sorted([*secrets, *found], key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[hidden]").replace(json.dumps(secret)[1:-1], "[hidden]")
        elif len(secret) >= _SHORTEST_WORD and secret in secrets:
            # A short password is hidden only where it stands alone, so that the rest stays readable.
            text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", "[hidden]", text)
    line = " ".join(text.encode(errors="replace").decode().split())
    return line[-_LONGEST_QUOTE:] if tail else line[:_LONGEST_QUOTE]
