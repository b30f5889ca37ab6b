"""A design, which is an HTML page and its other files, and how one is read from text or a file."""

import hashlib
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote, urlsplit

from msgspec import Struct
from w3lib.encoding import html_to_unicode

from pytest_dcb.errors import BrokenDesignError, IncompleteError
from pytest_dcb.extract import component_file, html_in
from pytest_dcb.extract_component import is_component_file
from pytest_dcb.store import key_of

MAX_PAGE_BYTES = 20_000_000
MAX_FOLDER_BYTES = 200_000_000
ORIGIN = "https://design.invalid"
"""Where the browser believes every design to be."""
UNBUILT = "the project is not built: {}. Build it into dist/, build/ or out/, or run it and give its URL"

_NO_ANSWER = 599
# Chromium draws a new one for each form that it sends.
_FORM_BOUNDARY = re.compile(rb"WebKitFormBoundary\w{16}")


class Response(Struct, frozen=True, omit_defaults=True):
    """What a server answered to one of a page's requests."""

    body: bytes
    media_type: str
    status: int = 200
    headers: dict[str, str] = {}
    """Those that hold data for the page. After a redirect, `content-location` is the path that answered."""

    @classmethod
    def failed(cls, why: str) -> "Response":
        return cls(why.encode(), "text/plain", _NO_ANSWER)

    @property
    def problem(self) -> str:
        """Words to follow the address, such as "answered with status 500". Empty if all went well."""
        if self.status == _NO_ANSWER:
            return self.body[:200].decode(errors="replace")
        return f"answered with status {self.status}" if self.status >= 300 else ""


@dataclass(frozen=True)
class PageRequest:
    url: str
    kind: str = "document"
    """Chromium's resource type, such as script, stylesheet, font or image."""
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""
    after: str = ""
    """A digest of what steps have sent to the server before it, since that may change the answer."""

    @property
    def target(self) -> str:
        """The path and query, or the whole address of another origin."""
        return self.url.removeprefix(ORIGIN) if self.url.startswith(f"{ORIGIN}/") else self.url

    @property
    def name(self) -> str:
        """What a design keeps the response under."""
        sent = "" if self.method == "GET" else f" {self.method} {key_of(_FORM_BOUNDARY.sub(b'', self.body))}"
        return self.target + sent + (f" after {self.after}" if self.after else "")


class Server(Protocol):
    """The running app behind a design."""

    responses: dict[str, Response]
    """All that it has answered so far, by the request's name."""

    async def fetch(self, request: PageRequest) -> Response: ...


def file_digest(content: bytes | Response | None) -> str:
    """Empty for a missing file."""
    if isinstance(content, Response):
        return key_of(content)
    return "" if content is None else hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class Design:
    """An immutable set of files. One HTML string is the simplest case."""

    html: str
    """The entry point: a page, or a component's source as `extract_component.py` marks it."""
    assets: Mapping[str, bytes] = field(default_factory=dict)
    """Its other files, by their path from the folder that is served."""
    route: str = "/"
    """The path at which the page is opened."""
    path: Path | None = None
    """The file that the page came from. The page may load more files from that folder, which then become assets."""
    root: Path | None = None
    """The folder that is served, if it is not the one that holds `path`."""
    responses: Mapping[str, Response] = field(default_factory=dict)
    """What its own server and allowed hosts answered, by the request's name. They are never asked for these again."""
    served: bool = False
    """It came from a running app, so it has responses in place of assets."""
    server: Server | None = field(default=None, compare=False, repr=False)
    """That app, until the design is frozen."""

    @cached_property
    def html_digest(self) -> str:
        return key_of(self.html)

    @cached_property
    def asset_digests(self) -> dict[str, str]:
        return {name: file_digest(content) for name, content in self.assets.items()}

    @cached_property
    def digest(self) -> str:
        """The design's identity, which changes with any of its files."""
        if self.responses or self.served:
            return key_of(self.html_digest, self.asset_digests, self.route, dict(self.responses), self.served)
        if not self.assets and self.route == "/":
            return self.html_digest
        return key_of(self.html_digest, self.asset_digests, self.route)

    def file(self, name: str) -> bytes | None:
        """The content that a request for this path gets, or None.

        At the route /plans/budget, an app's relative address assets/a.js is asked for as plans/assets/a.js.
        """
        folders = unquote(urlsplit(self.route).path).split("/")[1:-1]
        prefixes = ["/".join(folders[:count]) + "/" for count in range(len(folders), 0, -1)]
        root = self.root or (self.path.parent if self.path else None)
        for path in [name, *(name.removeprefix(prefix) for prefix in prefixes if name.startswith(prefix))]:
            if (content := self.assets.get(posixpath.normpath(path))) is not None:
                return content
            if root and (content := file_in(root, path)) is not None:
                return content
        return None

    def response(self, name: str) -> Response | None:
        """The answer that this request has had, if any."""
        return self.responses.get(name) or (self.server.responses.get(name) if self.server else None)

    def including(self, loaded: Mapping[str, bytes | Response | None]) -> "Design":
        """This design with the files and responses that its page loaded."""
        files = {posixpath.normpath(name): content for name, content in loaded.items() if isinstance(content, bytes)}
        responses = {name: content for name, content in loaded.items() if isinstance(content, Response)}
        if files.keys() <= self.assets.keys() and responses.keys() <= self.responses.keys():
            return self
        return replace(self, assets={**self.assets, **files}, responses={**self.responses, **responses})

    def frozen(self) -> "Design":
        """This design with all that its running app has served, and no further need of that app."""
        return replace(self.including(self.server.responses), server=None) if self.server else self

    def opened_at(self, route: str | None) -> "Design":
        """This design at a brief's route, unless its source has already chosen where it opens."""
        return replace(self, route=route) if route and self.route == "/" and not self.served else self


def file_in(folder: Path, name: str) -> bytes | None:
    """Links that lead out of the folder, and dot files, are not the page's to read."""
    try:
        folder, path = folder.resolve(), (folder / name).resolve()
        inside = path.is_relative_to(folder) and not any(part[0] == "." for part in path.relative_to(folder).parts)
        return path.read_bytes() if inside and path.is_file() and path.stat().st_size <= MAX_PAGE_BYTES else None
    except (OSError, ValueError):
        return None


def _require_size(size: int) -> None:
    if size > MAX_PAGE_BYTES:
        raise BrokenDesignError(f"the page is {size:,} bytes; the limit is {MAX_PAGE_BYTES:,}")


def html_of(content: str | bytes, holder: str) -> str:
    _require_size(len(content))
    if (html := html_in(content if isinstance(content, str) else html_to_unicode(None, content)[1])) is None:
        raise BrokenDesignError(f"the {holder} holds no HTML")
    return html


def entry_text(content: str | bytes, name: str) -> str:
    """The page or the component in a file. `name` is its path in the design."""
    if not is_component_file(name):
        return html_of(content, "file")
    _require_size(len(content))
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return component_file(html_to_unicode("charset=utf-8", data)[1], name)


def design_from_text(answer: str) -> Design:
    """The page in a model's answer. Raises `BrokenDesignError` if there is none."""
    return Design(html_of(answer.encode(errors="replace").decode(), "answer"))


def read_design(path: Path, name: str = "") -> Design:
    """A page whose folder may hold other designs, so that only the files it loads are its own."""
    try:
        _require_size(path.stat().st_size)
        return Design(entry_text(path.read_bytes(), name or path.name), path=path)
    except OSError as error:
        raise IncompleteError(f"cannot read {path}: {error.strerror}") from error
