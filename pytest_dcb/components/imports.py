"""Decides what each import in a component stands for. This is the only way by which a file gets into a build."""

import json
import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote, unquote

from w3lib.encoding import html_to_unicode

from pytest_dcb.components.libraries import LIBRARIES
from pytest_dcb.design import ORIGIN
from pytest_dcb.extract_component import Component

# Models put types in .jsx files, and JSX in .js files.
LOADERS = {".tsx": "tsx", ".jsx": "tsx", ".ts": "ts", ".js": "jsx", ".mjs": "jsx", ".json": "json", ".css": "css"}
IMPLIED_SUFFIXES = (".tsx", ".ts", ".jsx", ".js", ".json")

_ALIASES = {"motion/react": "framer-motion"}
_MOUNTS = re.compile(r"""(?:getElementById|querySelector)\(\s*["']#?root["']""")
_FROM_THE_TOP = ("/", "@/", "~/")
_MEDIA = re.compile(r"\.(?:svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|mp[34]|webm)\Z", re.IGNORECASE)
_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]*:|//|#", re.IGNORECASE)
# Escapes and strings are matched only so that nothing is found inside them.
_CSS_REFERENCE = re.compile(
    r"""(?P<url>\burl\(["']?)(?P<target>(?<=")(?:\\.|[^"\\])*"|(?<=')(?:\\.|[^'\\])*'|(?:\\.|[^)\\])+)"""
    r"""|(?<=@import ")(?P<sheet>[^"]*")|\\.|(?<!@import )"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
)


class Module(NamedTuple):
    name: str
    """Its path in the design's folder."""
    text: str
    loader: str
    """How esbuild reads it."""


class Resolver:
    """Follows the imports of one build, and lists those that it could not."""

    def __init__(self, component: Component, read: Callable[[str], bytes | None]) -> None:
        self._read = read
        self.entry = Module(posixpath.normpath(component.name), component.source, "tsx")
        self.paths = {name: f"libraries/{_ALIASES.get(name, name)}.js" for name in (*LIBRARIES, *_ALIASES)}
        """Where in the build's folder each import leads, unless it is relative."""
        self.addresses: set[str] = set()
        """How the addresses in CSS begin, such as `data:`. They are left for the browser to ask for."""
        self.missing_libraries: set[str] = set()
        self.missing_files: set[str] = set()

    def mounting_module(self) -> Module | None:
        """The `main` or `index` beside the component that renders it, with the app's style sheets and providers."""
        folder, name = posixpath.split(self.entry.name)
        imports_it = re.compile(rf"""["']\./{re.escape(name[:-4])}(?:\.[jt]sx?)?["']""")
        for file in ("main.tsx", "main.jsx", "index.tsx", "index.jsx", "index.js"):
            module = self._module(posixpath.join(folder, file))
            if (
                module
                and imports_it.search(module.text)
                and _MOUNTS.search(module.text)
                and "createRoot" in module.text
            ):
                return module
        return None

    def resolve(self, path: str, importer: Module) -> Module | None:
        """The design's own file that an import names, if it names one."""
        if importer.loader.endswith("css"):
            if address := _ADDRESS.match(path):
                self.addresses.add(address[0])
            elif path.partition("/")[0] == "tailwindcss":
                self.paths[path] = "empty.css"
            else:
                return self._own(path, importer.name)
        elif path.startswith((".", *_FROM_THE_TOP)):
            return self._own(path, importer.name)
        elif path not in (*LIBRARIES, *_ALIASES):
            self.missing_libraries.add(path)
        return None

    def _own(self, path: str, importer: str) -> Module | None:
        module = next(filter(None, map(self._module, _candidates(path, importer))), None)
        if not module:
            self.missing_files.add(path)
        elif path.startswith(_FROM_THE_TOP):
            self.paths[path] = f"design/{module.name}"
        return module

    def _module(self, name: str) -> Module | None:
        if name == self.entry.name:
            return self.entry
        loader = "local-css" if name.endswith(".module.css") else LOADERS.get(posixpath.splitext(name)[1])
        if not (loader or _MEDIA.search(name)) or (content := self._read(name)) is None:
            return None
        if loader:
            return Module(name, html_to_unicode("charset=utf-8", content)[1], loader)
        # esbuild finds `logo.svg.js` for an import of `logo.svg`.
        return Module(f"{name}.js", f"export default {json.dumps('/' + quote(name))}", "js")


def with_whole_addresses(css: str, name: str) -> str:
    """CSS as esbuild prints it, with each `url()` an address for the browser, and each `@import` a file's name."""

    def rewritten(match: re.Match[str]) -> str:
        target = match["target"] or match["sheet"]
        if not target or _ADDRESS.match(target):
            return match[0]
        if match["sheet"]:
            return unquote(target)
        return match["url"] + ORIGIN + posixpath.join("/", quote(posixpath.dirname(name)), target)

    return _CSS_REFERENCE.sub(rewritten, css)


def _candidates(path: str, importer: str) -> list[str]:
    """The names that an import may mean, from the design's folder. `@/` is that folder, or its `src`."""
    if path.startswith(("@/", "~/")):
        stems = [path[2:], f"src/{path[2:]}"]
    elif path.startswith("/"):
        stems = [path.lstrip("/")]
    else:
        stems = [posixpath.join(posixpath.dirname(importer), path)]
    endings = ["", *IMPLIED_SUFFIXES, *(f"/index{suffix}" for suffix in IMPLIED_SUFFIXES)]
    names = [posixpath.normpath(stem + ending) for stem in stems for ending in endings]
    return [name for name in names if not name.startswith(("../", "/"))]
