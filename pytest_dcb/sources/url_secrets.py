"""Keeps the tokens in a running app's address and environment out of the design, which is saved and shared."""

import re
from urllib.parse import SplitResult, quote, unquote

_PARAMETER = re.compile(r"([^?&#=]+)=([^&#]+)")
_SECRET_NAME = re.compile(
    r"token|secret|passw|credential|bypass|signature|apikey|(?<![a-z])(?:key|auth|sig|jwt|pwd|pass|session|share)(?![a-z])",
    re.IGNORECASE,
)
_RANDOM = re.compile(r"(?=\w*\d)(?=\w*[^\W\d])\w{16,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# Vite's dev server writes every VITE_ variable, used or not, into each module that reads one.
_ENVIRONMENT = re.compile(rb"import\.meta\.env = \{.*?\};")
_VARIABLE = re.compile(r'"(\w+)": ?"([^"\\]+)"')
_PUBLIC_NAME = re.compile(r"publi(?:c|shable)|anon", re.IGNORECASE)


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
        self._stand_ins: dict[str, str] = {}
        self._add(found)
        self._short_parameters = [
            (name, value) for name, value in parameters if value in self._stand_ins and not _is_distinctive(value)
        ]

    def _add(self, found: list[str]) -> None:
        forms = [form for value in found for form in (value, unquote(value), quote(unquote(value), safe=""))]
        for secret in (form for form in forms if "{" not in form):
            # Of the same length where it can be, since some pages count the bytes of their data.
            self._stand_ins.setdefault(secret, f"hidden{len(self._stand_ins)}x".ljust(len(secret), "x"))

    def add_environment_in(self, script: bytes) -> None:
        """A key that is meant for browsers is left alone, since its library may check its form."""
        if environment := _ENVIRONMENT.search(script):
            variables = _VARIABLE.findall(environment[0].decode(errors="replace"))
            named = [value for name, value in variables if _SECRET_NAME.search(name) and not _PUBLIC_NAME.search(name)]
            self._add([value for value in named if _is_distinctive(value) and not value.startswith(("/", "http"))])

    def hide(self, content: bytes) -> bytes:
        for secret in sorted(filter(_is_distinctive, self._stand_ins), key=len, reverse=True):
            content = content.replace(secret.encode(), self._stand_ins[secret].encode())
        for name, value in self._short_parameters:
            in_a_link = rf"(?<=[?&;]){re.escape(f'{name}={value}')}(?![\w%.~-])".encode()
            content = re.sub(in_a_link, f"{name}={self._stand_ins[value]}".replace("\\", r"\\").encode(), content)
        return content

    def hide_in_route(self, route: str) -> str:
        route = _PARAMETER.sub(lambda found: f"{found[1]}={self._stand_ins.get(found[2], found[2])}", route)
        return self.hide(route.encode()).decode()

    def reveal(self, content: bytes) -> bytes:
        for secret, stand_in in self._stand_ins.items():
            content = content.replace(stand_in.encode(), secret.encode())
        return content
