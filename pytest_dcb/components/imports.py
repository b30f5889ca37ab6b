"""Decides what each import in a component stands for. This is the only way by which a file gets into a build."""

import json
import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, unquote

from msgspec import Struct
from w3lib.encoding import html_to_unicode

from pytest_dcb.components.tools import LIBRARIES
from pytest_dcb.extract_component import Component

ENTRY, GLOBALS = "dcb:entry", "dcb:globals"
_COMPONENT, _TAILWIND = "dcb:component", "dcb:tailwind"

_MOUNT = f"""import "{_TAILWIND}";
import {{ createRoot }} from "react-dom/client";
import Component from "{_COMPONENT}";
createRoot(document.getElementById("root")).render(<Component />);
"""
# Some chat tools' previews define these, so models use them with no import.
_REACT_GLOBALS = """export {
  default as React, Fragment, Suspense, createContext, forwardRef, memo, useCallback, useContext, useDeferredValue,
  useEffect, useId, useImperativeHandle, useLayoutEffect, useMemo, useReducer, useRef, useState, useTransition,
} from "react";
"""
_OURS = {
    ENTRY: (_MOUNT, "jsx"),
    GLOBALS: (_REACT_GLOBALS, "js"),
    _TAILWIND: ("@tailwind base; @tailwind components; @tailwind utilities;", "css"),
}
_ALIASES = {"motion/react": "framer-motion"}
# Models put types in .jsx files, and JSX in .js files.
_LOADERS = {".tsx": "tsx", ".jsx": "tsx", ".ts": "ts", ".js": "jsx", ".mjs": "jsx", ".json": "json", ".css": "css"}
_IMPLIED_SUFFIXES = (".tsx", ".ts", ".jsx", ".js", ".json")
_MEDIA = re.compile(r"\.(?:svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|mp[34]|webm)\Z", re.IGNORECASE)
_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]*:|//|#", re.IGNORECASE)


class Import(Struct, tag=True):
    """esbuild's question."""

    path: str
    importer: str
    kind: str


class Module(Struct):
    """The answer."""

    path: str
    contents: str = ""
    loader: str = "js"
    own: bool = False
    """It is the design's, and so is not trusted."""
    external: bool = False
    """It is left for the browser to ask for, under the rules for any page."""


class Resolver:
    """Answers the imports of one build, and lists those that it could not."""

    def __init__(self, component: Component, read: Callable[[str], bytes | None], tools: Path) -> None:
        self._component, self._read, self._tools = component, read, tools
        self._sent: set[str] = set()
        self.missing_libraries: set[str] = set()
        self.missing_files: set[str] = set()

    def resolve(self, asked: Import) -> Module:
        """A module's text is in the first answer that names it, and in no later one."""
        module = self._module(asked)
        if module.path in self._sent:
            module.contents = ""
        elif not module.external:
            self._sent.add(module.path)
        return module

    def _module(self, asked: Import) -> Module:
        path = _ALIASES.get(asked.path, asked.path)
        if path in _OURS:
            return Module(path, *_OURS[path])
        if path == _COMPONENT:
            return self._entry_point()
        if asked.kind in ("url-token", "import-rule", "composes-from"):
            return self._from_css(asked)
        if path in LIBRARIES:
            return Module(f"dcb:{path}", (self._tools / "libraries" / f"{path}.js").read_text("utf-8"))
        if path.startswith((".", "/", "@/", "~/")):
            return self._own(path, asked.importer)
        # framer-motion tries for an optional package.
        if not asked.importer.startswith("dcb:"):
            self.missing_libraries.add(path)
        return Module(path, external=True)

    def _entry_point(self) -> Module:
        return Module(self._component.name, self._component.source, "tsx", own=True)

    def _from_css(self, asked: Import) -> Module:
        if _ADDRESS.match(asked.path):
            return Module(asked.path, external=True)
        if asked.kind == "url-token":
            folder = quote(posixpath.dirname(asked.importer))
            return Module(posixpath.join("/", folder, asked.path), external=True)
        if asked.path.partition("/")[0] == "tailwindcss":
            return Module("dcb:nothing", loader="css")
        return self._own(unquote(asked.path), asked.importer)

    def _own(self, path: str, importer: str) -> Module:
        for name in _candidates(path, importer):
            if name == self._component.name:
                return self._entry_point()
            loader = "local-css" if name.endswith(".module.css") else _LOADERS.get(posixpath.splitext(name)[1])
            if (loader or _MEDIA.search(name)) and (content := self._read(name)) is not None:
                if loader:
                    return Module(name, html_to_unicode("charset=utf-8", content)[1], loader, own=True)
                return Module(name, f"export default {json.dumps('/' + quote(name))}")
        self.missing_files.add(path)
        return Module(path, external=True)


def _candidates(path: str, importer: str) -> list[str]:
    """The names that an import may mean, from the design's folder. `@/` is that folder, or its `src`."""
    if path.startswith(("@/", "~/")):
        stems = [path[2:], f"src/{path[2:]}"]
    elif path.startswith("/"):
        stems = [path.lstrip("/")]
    else:
        stems = [posixpath.join(posixpath.dirname(importer), path)]
    endings = ["", *_IMPLIED_SUFFIXES, *(f"/index{suffix}" for suffix in _IMPLIED_SUFFIXES)]
    names = [posixpath.normpath(stem + ending) for stem in stems for ending in endings]
    return [name for name in names if not name.startswith(("../", "/"))]
