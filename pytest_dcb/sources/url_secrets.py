"""Keeps the tokens in a running app's address out of the design, which is saved and shared."""

import re
from urllib.parse import SplitResult, quote, unquote

_PARAMETER = re.compile(r"([^?&#=]+)=([^&#]+)")
_SECRET_NAME = re.compile(
    r"token|secret|passw|credential|bypass|signature|apikey|(?<![a-z])(?:key|auth|sig|jwt|pwd|pass|session|share)(?![a-z])",
    re.IGNORECASE,
)
_RANDOM = re.compile(r"(?=\w*\d)(?=\w*[^\W\d])\w{16,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def _is_distinctive(secret: str) -> bool:
    """Whether it can be replaced wherever it occurs. A short or plain word may be part of the page by chance."""
    return len(secret) >= 16 or (len(secret) >= 8 and any(map(str.isdigit, secret)))


class UrlSecrets:
    """Gives each secret a stand-in. The page sees only the stand-in, and the server only the secret.

    A secret is the value of a parameter with a name such as `token`, or a value or part of the path that looks random.
    """

    def __init__(self, parts: SplitResult) -> None:
        parameters = _PARAMETER.findall(f"{parts.query}&{parts.fragment}")
        found = [value for name, value in parameters if _SECRET_NAME.search(name) or _RANDOM.search(value)]
        found += filter(_RANDOM.search, parts.path.split("/"))
        if parts.password and _is_distinctive(parts.password):
            found.append(parts.password)
        forms = [form for value in found for form in (value, unquote(value), quote(unquote(value), safe=""))]
        secrets = sorted(dict.fromkeys(form for form in forms if "{" not in form), key=len, reverse=True)
        # Of the same length where it can be, since some pages count the bytes of their data.
        self._stand_ins = {secret: f"hidden{n}x".ljust(len(secret), "x") for n, secret in enumerate(secrets)}

    def hide(self, content: bytes) -> bytes:
        for secret, stand_in in self._stand_ins.items():
            if _is_distinctive(secret):
                content = content.replace(secret.encode(), stand_in.encode())
        return content

    def hide_in_route(self, route: str) -> str:
        route = _PARAMETER.sub(lambda found: f"{found[1]}={self._stand_ins.get(found[2], found[2])}", route)
        return self.hide(route.encode()).decode()

    def reveal(self, content: bytes) -> bytes:
        for secret, stand_in in self._stand_ins.items():
            content = content.replace(stand_in.encode(), secret.encode())
        return content
