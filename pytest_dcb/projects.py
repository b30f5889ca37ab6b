"""Finds the design in a folder or a dict of files: a project's build output, and the page for a route."""

import os
import posixpath
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from pytest_dcb.design import MAX_FOLDER_BYTES, UNBUILT, Design, entry_text, file_in, read_design
from pytest_dcb.errors import BrokenDesignError, IncompleteError, UsageError
from pytest_dcb.extract_component import component_entries

INDEX_NAMES = ("index.html", "index.htm")
BUILD_FOLDERS = ("dist", "build", "out")

Files = Mapping[str, str | bytes]

_FILE_NAME = re.compile(
    rb"(?<![\w.@~+-])[\w.@~+-]{1,200}\.(?:m?js|css|wasm|svg|png|jpe?g|gif|webp|avif|woff2?|[ot]tf)\b"
)
_EMPTY_BODY = re.compile(r"<body[^<>]*>\s*<div[^<>]*>\s*</div>\s*</body>", re.IGNORECASE)
_ABSOLUTE_ASSET = re.compile(r"""(?:src|href)=["']?/([\w.@~+-][\w./@~+-]*\.(?:m?js|css))\b""")
_SOURCE = re.compile(r"index\.html|(?:src|app|pages|components)/.*\.(?:[jt]sx?|s?css|vue|svelte|astro)")
_COPYING_SECONDS = 2
"""A checkout or a copy may write the sources this long after the build."""


class _Entry(NamedTuple):
    root: str
    """The folder that is served at `/`, with a final slash unless it is the top."""
    page: str
    route: str


def file_names(folder: Path) -> list[str]:
    """The relative path of every file in and under a folder, apart from dot files and node_modules."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "node_modules" and not name.startswith(".")]
        found += [Path(parent, name).relative_to(folder).as_posix() for name in names if not name.startswith(".")]
    return sorted(found)


def is_page(name: str) -> bool:
    return name.lower().endswith((".html", ".htm"))


def _folder_of(name: str) -> str:
    return name.removesuffix(posixpath.basename(name))


def _nearest_the_top(names: Collection[str], *wanted: str) -> list[str]:
    found = [name for name in names if posixpath.basename(name).lower() in wanted]
    top = min((name.count("/") for name in found), default=0)
    return [name for name in found if name.count("/") == top]


def _output_folder(names: Collection[str]) -> str:
    """The folder that a project was built into, or "" if the files are to be served as they are."""
    tops = {_folder_of(name) for name in _nearest_the_top(names, "package.json", *INDEX_NAMES)}
    top = tops.pop() if len(tops) == 1 else ""
    pages = [name for name in names if is_page(name)]
    built = [f"{top}{name}/" for name in BUILD_FOLDERS if any(page.startswith(f"{top}{name}/") for page in pages)]
    if len(built) > 1:
        raise IncompleteError(f"both {built[0]} and {built[1]} could be the project's build. Remove one")
    if not built and f"{top}package.json" in names and not any(_folder_of(page) == top for page in pages):
        raise IncompleteError(UNBUILT.format("it has a package.json and no page"))
    return built[0] if built else ""


def _page_of_route(pages: list[str], root: str, route: str) -> _Entry | None:
    """A static export has a file for each route: `/budget` is budget.html or budget/index.html."""
    parts = urlsplit(route)
    if not (path := unquote(parts.path).strip("/")):
        return None
    for page in (f"{root}{path}", f"{root}{path}.html"):
        if page in pages:
            return _Entry(root, page, route)
    if (page := f"{root}{path}/index.html") in pages:
        # As a web server does, so that the page's relative addresses start from its own folder.
        return _Entry(root, page, parts._replace(path=parts.path.rstrip("/") + "/").geturl())
    return None


def _entry_among(names: Collection[str], route: str) -> _Entry:
    """The route's own page, or else the index.html nearest the top, or else the only HTML file or component."""
    output = _output_folder(names)
    pages = [name for name in names if is_page(name) and name.startswith(output)]
    candidates = _nearest_the_top(pages, *INDEX_NAMES) or pages or component_entries(list(names))
    if (
        not candidates
        and (app := _nearest_the_top(names, "app.js", "page.js"))
        and app[0].endswith(("App.js", "page.js"))
    ):
        raise IncompleteError(f"{app[0]} is not read as a React component. Name it {app[0]}x")
    if not candidates:
        raise BrokenDesignError("none of the design's files is an HTML page")
    root = _folder_of(candidates[0]) if pages else ""
    if entry := _page_of_route(pages, output, route) or _page_of_route(pages, root, route):
        return entry
    if urlsplit(route).path != "/" and any(name.startswith(f"{root}_next/") for name in names):
        # Next would show its home page at any address.
        raise IncompleteError(f"the Next export has no page for the route {route}")
    if len(candidates) > 1:
        raise UsageError(f"any of {', '.join(sorted(candidates))} could be the design's page. Name one index.html.")
    return _Entry(root, candidates[0], route)


def _require_built(design: Design) -> Design:
    """Refuses the index.html that a bundler starts from. A page that loads a .tsx file is caught as it loads."""
    if (manifest := design.file("package.json")) is not None:
        html = design.html
        loads_sources = b'"vite"' in manifest and re.search(r"""src=["']?\.?/?(?:src/[\w/.-]+|main)\.js""", html)
        if loads_sources or "%PUBLIC_URL%" in html or ("<script" not in html and _EMPTY_BODY.search(html)):
            raise IncompleteError(UNBUILT.format("its index.html is the one that the bundler starts from"))
    return design


def require_current_build(folder: Path) -> None:
    """Refuses a project whose sources changed after it was built, since its score would be that of the old design."""
    names = file_names(folder)
    if not (output := _output_folder(names)):
        return
    top = _folder_of(output.rstrip("/"))
    changed = {name: (folder / name).lstat().st_mtime for name in names}
    built = max(time for name, time in changed.items() if name.startswith(output))
    for name, time in changed.items():
        if time > built + _COPYING_SECONDS and name.startswith(top) and _SOURCE.fullmatch(name.removeprefix(top)):
            raise IncompleteError(f"{folder / name} has changed since {output} was built. Build the project again")


def _under_its_base(design: Design) -> Design:
    """A build for a base path, as with Vite's `base: "/shop/"`, is opened under it, where its router expects to be."""
    if not (asset := _ABSOLUTE_ASSET.search(design.html)) or design.file(asset[1]) is not None:
        return design
    parts = asset[1].split("/")
    for count in range(1, len(parts)):
        if design.file("/".join(parts[count:])) is not None:
            base = "/" + "/".join(parts[:count])
            return replace(design, route=base + ("/" if design.route == base else design.route))
    return design


def _named_files(html: str, root: Path, names: list[str]) -> dict[str, bytes]:
    """The scripts, styles, pictures and fonts that a page names, and those that they name.

    A built app loads some of them only after a click. Files that nothing names, such as a server's, may be private.
    """
    by_name: dict[bytes, list[str]] = {}
    for name in names:
        by_name.setdefault(os.fsencode(posixpath.basename(name)), []).append(name)
    assets, unread, size = {}, [html.encode()], 0
    while unread:
        for path in [path for name in _FILE_NAME.findall(unread.pop()) for path in by_name.pop(name, [])]:
            if (content := file_in(root, path)) is None:
                continue
            assets[path], size = content, size + len(content)
            if size > MAX_FOLDER_BYTES:
                raise IncompleteError(f"the files of {root} pass the limit of {MAX_FOLDER_BYTES:,} bytes")
            if path.endswith(("js", ".css")):
                unread.append(content)
    return assets


def read_design_folder(folder: Path, route: str | None = None) -> Design:
    """The design in a folder of its own. The folders of `dir:`, of agents and of the API are all read here."""
    names = file_names(folder)
    entry = _entry_among(names, route or "/")
    page = read_design(folder / entry.page, entry.page)
    design = _require_built(replace(page, root=folder / entry.root, route=entry.route))
    inside = [name.removeprefix(entry.root) for name in names if name.startswith(entry.root)]
    return _under_its_base(replace(design, assets=_named_files(design.html, folder / entry.root, inside)))


def is_files(given: object) -> bool:
    return isinstance(given, Mapping) and all(
        isinstance(name, str) and isinstance(content, str | bytes) for name, content in given.items()
    )


def relative_name(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/")).lstrip("/")


def as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def design_from_files(files: Files, route: str | None = None) -> Design:
    """Files by their relative paths. Those outside the folder that is served are left out, as on disk."""
    named = {relative_name(name): content for name, content in files.items()}
    entry = _entry_among(named, route or "/")
    html = entry_text(named.pop(entry.page), entry.page)
    assets = {name.removeprefix(entry.root): as_bytes(named[name]) for name in named if name.startswith(entry.root)}
    return _under_its_base(_require_built(Design(html, assets, entry.route)))
