"""A design, which is an HTML page and its other files, and how one is read from a file, a folder or a dict."""

import hashlib
import os
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from w3lib.encoding import html_to_unicode

from pytest_dcb.errors import BrokenDesignError, IncompleteError, UsageError
from pytest_dcb.extract import html_in
from pytest_dcb.store import key_of

MAX_PAGE_BYTES = 20_000_000
MAX_FOLDER_BYTES = 200_000_000
INDEX_NAMES = ("index.html", "index.htm")

_FILE_NAME = re.compile(
    rb"(?<![\w.@~+-])[\w.@~+-]{1,200}\.(?:m?js|css|wasm|svg|png|jpe?g|gif|webp|avif|woff2?|[ot]tf)\b"
)


def file_digest(content: bytes | None) -> str:
    """Empty for a missing file."""
    return "" if content is None else hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class Design:
    """An immutable set of files. One HTML string is the simplest case."""

    html: str
    """The entry point."""
    assets: Mapping[str, bytes] = field(default_factory=dict)
    """Its other files, by their path from the entry point's folder."""
    route: str = "/"
    """The path at which the page is opened."""
    path: Path | None = None
    """The file that the page came from. The page may load more files from that folder, which then become assets."""

    @cached_property
    def html_digest(self) -> str:
        return key_of(self.html)

    @cached_property
    def asset_digests(self) -> dict[str, str]:
        return {name: file_digest(content) for name, content in self.assets.items()}

    @cached_property
    def digest(self) -> str:
        """The design's identity, which changes with any of its files."""
        if not self.assets and self.route == "/":
            return self.html_digest
        return key_of(self.html_digest, self.asset_digests, self.route)

    def file(self, name: str) -> bytes | None:
        """The content that a request for this path gets, or None."""
        if (content := self.assets.get(posixpath.normpath(name))) is not None:
            return content
        return _file_in(self.path.parent, name) if self.path else None

    def including(self, files: Mapping[str, bytes | None]) -> "Design":
        """This design with the files that its page loaded."""
        found = {posixpath.normpath(name): content for name, content in files.items() if content is not None}
        if found.keys() <= self.assets.keys():
            return self
        return replace(self, assets={**self.assets, **found})


def _file_in(folder: Path, name: str) -> bytes | None:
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


def _html_of(content: str | bytes, holder: str) -> str:
    _require_size(len(content))
    if (html := html_in(content if isinstance(content, str) else html_to_unicode(None, content)[1])) is None:
        raise BrokenDesignError(f"the {holder} holds no HTML")
    return html


def design_from_text(answer: str) -> Design:
    """The page in a model's answer. Raises `BrokenDesignError` if there is none."""
    return Design(_html_of(answer.encode(errors="replace").decode(), "answer"))


def read_design(path: Path) -> Design:
    """A page whose folder may hold other designs, so that only the files it loads are its own."""
    try:
        _require_size(path.stat().st_size)
        return Design(_html_of(path.read_bytes(), "file"), path=path)
    except OSError as error:
        raise IncompleteError(f"cannot read {path}: {error.strerror}") from error


def read_design_folder(index: Path) -> Design:
    """A page with a folder of its own, and the scripts, styles, pictures and fonts there that it names at any depth.

    A built app loads some of them only after a click. Files that nothing names, such as a server's, may be private.
    """
    design, folder = read_design(index), index.parent
    by_name: dict[bytes, list[str]] = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "node_modules" and not name.startswith(".")]
        for name in names:
            by_name.setdefault(os.fsencode(name), []).append(Path(parent, name).relative_to(folder).as_posix())
    assets, unread, size = {}, [design.html.encode()], 0
    while unread:
        for path in [path for name in _FILE_NAME.findall(unread.pop()) for path in by_name.pop(name, [])]:
            if (content := _file_in(folder, path)) is None:
                continue
            assets[path], size = content, size + len(content)
            if size > MAX_FOLDER_BYTES:
                raise IncompleteError(f"the files of {index} pass the limit of {MAX_FOLDER_BYTES:,} bytes")
            if path.endswith(("js", ".css")):
                unread.append(content)
    return replace(design, assets=assets)


def entry_point_among(names: list[str]) -> str:
    """The index.html nearest the top, or else the only HTML file. Raises `UsageError` if that leaves a choice."""
    pages = [name for name in names if name.lower().endswith((".html", ".htm"))]
    indexes = [name for name in pages if posixpath.basename(name).lower() in INDEX_NAMES]
    top = min((name.count("/") for name in indexes), default=0)
    candidates = [name for name in indexes if name.count("/") == top] or pages
    if not candidates:
        raise BrokenDesignError("none of the design's files is an HTML page")
    if len(candidates) > 1:
        raise UsageError(f"any of {', '.join(sorted(candidates))} could be the design's page. Name one index.html.")
    return candidates[0]


def design_from_files(files: Mapping[str, str | bytes]) -> Design:
    """Files by their relative paths. Those outside the entry point's folder are left out, as on disk."""
    named = {posixpath.normpath(name.replace("\\", "/")).lstrip("/"): content for name, content in files.items()}
    entry = entry_point_among(list(named))
    html, folder = _html_of(named.pop(entry), "file"), entry.removesuffix(posixpath.basename(entry))
    assets = {
        name.removeprefix(folder): content.encode(errors="replace") if isinstance(content, str) else content
        for name, content in named.items()
        if name.startswith(folder)
    }
    return Design(html, assets)
