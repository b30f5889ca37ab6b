"""Bundles a component with esbuild, in an empty folder that gets only the files which the resolver allows."""

import json
import re
import shutil
from pathlib import Path
from typing import Any, NamedTuple

from pytest_dcb.components.errors import CompileError, UnsupportedComponentError, cannot_build, listed
from pytest_dcb.components.imports import IMPLIED_SUFFIXES, LOADERS, Module, Resolver, with_whole_addresses
from pytest_dcb.components.libraries import LIBRARIES, libraries_script
from pytest_dcb.components.programs import run_program
from pytest_dcb.components.tools import ESBUILD
from pytest_dcb.errors import IncompleteError

_OUR_FILES = {
    "page.jsx": """import "./tailwind.css";
import { createRoot } from "react-dom/client";
import Component from "dcb:component";
// Next awaits an async page on the server. React refuses one in the browser.
const isAsync = Component[Symbol.toStringTag] === "AsyncFunction";
const element = isAsync ? await Component({ params: {}, searchParams: {} }) : <Component />;
createRoot(document.getElementById("root")).render(element);
""",
    "mounted.jsx": 'import "./tailwind.css"; import "dcb:component";',
    # Some chat tools' previews define these, so models use them with no import.
    "globals.js": """export {
  default as React, Fragment, Suspense, createContext, forwardRef, memo, useCallback, useContext, useDeferredValue,
  useEffect, useId, useImperativeHandle, useLayoutEffect, useMemo, useReducer, useRef, useState, useTransition,
} from "react";
""",
    "tailwind.css": "@tailwind base; @tailwind components; @tailwind utilities;",
    "empty.css": "",
    # Without it, that of a folder above would count.
    "package.json": "{}",
}
_OPTIONS = (
    "--format=esm",
    # For a browser, a package.json that the design imports could send other imports to any file.
    "--platform=neutral",
    "--supported:inline-script=true",
    "--jsx=automatic",
    '--define:process.env.NODE_ENV="production"',
    "--define:process.env={}",
    "--define:import.meta.env={}",
    "--legal-comments=none",
    "--color=false",
    "--log-level=error",
    "--log-limit=0",
)
_WARN_OF_COMPUTED = [f"--log-override:unsupported-{call}=warning" for call in ("dynamic-import", "require-call")]
_MESSAGE = re.compile(
    r"^\S+ \[(?P<level>ERROR|WARNING)\] (?P<text>.*)(?:\n\n    (?P<line>\S.*:\d+):(?P<column>\d+):$)?", re.MULTILINE
)
_ERRORS_LISTED = 3


class Bundle(NamedTuple):
    libraries: str
    script: str
    css: str
    sources: str
    """The design's own scripts, in which Tailwind looks for classes."""


class Bundler:
    """One build. `folder` is empty, and its path has no symbolic link."""

    def __init__(self, tools: Path, folder: Path, resolver: Resolver) -> None:
        self._tools, self._folder, self._resolver = tools, folder, resolver
        self._design = folder / "design"

    async def bundle(self) -> Bundle:
        self._design.mkdir()
        for name, text in _OUR_FILES.items():
            (self._folder / name).write_text(text, "utf-8")
        mounting = self._resolver.mounting_module()
        modules = await self._gather(mounting or self._resolver.entry)
        # A copy, since esbuild reads each package.json above a file, and the store is in the user's project.
        shutil.copytree(self._tools / "stubs", self._folder / "libraries")
        entry = modules[0].name
        paths = self._resolver.paths | {"dcb:component": f"design/{entry}"}
        config = {"compilerOptions": {"paths": {path: [f"./{target}"] for path, target in paths.items()}}}
        (self._folder / "tsconfig.json").write_text(json.dumps(config), "utf-8")
        loaders = LOADERS | {self._resolver.entry.name[-4:]: "tsx"}
        metafile = await self._metafile(
            "../mounted.jsx" if mounting else "../page.jsx",
            "--inject:../globals.js",
            "--tsconfig=../tsconfig.json",
            "--outfile=../bundle.js",
            f"--resolve-extensions={','.join(IMPLIED_SUFFIXES)}",
            *(f"--external:{start}*" for start in self._resolver.addresses),
            *(f"--loader:{suffix}={loader}" for suffix, loader in loaders.items()),
        )
        if not all((self._design / name).resolve().is_relative_to(self._folder) for name in metafile["inputs"]):
            raise cannot_build("it names a file outside the design")
        sources = "\n".join(module.text for module in modules if not module.loader.endswith("css"))
        imported = [name for name in LIBRARIES if f"../libraries/{name}.js" in metafile["inputs"]]
        return Bundle(
            libraries_script(self._tools, imported), self._read("bundle.js"), self._read("bundle.css"), sources
        )

    async def _gather(self, first: Module) -> list[Module]:
        """Writes a module, and all that it imports, into the folder."""
        resolver = self._resolver
        modules = [first]
        for module in modules:
            text, imports = await self._scan(module)
            self._write(module.name, text)
            for path in imports:
                if (found := resolver.resolve(path, module)) and found not in modules:
                    modules.append(found)
        if names := listed(resolver.missing_libraries):
            provided = ", ".join(name for name in LIBRARIES if "/" not in name)
            raise UnsupportedComponentError(f"imports {names}, which is not provided. Use only {provided}")
        if names := listed(resolver.missing_files):
            raise UnsupportedComponentError(
                f"imports {names}, which is not among its files. Include that in the design"
            )
        return modules

    def _write(self, name: str, text: str) -> None:
        path = self._design / name
        if "\0" in name or not path.resolve().is_relative_to(self._design):
            raise cannot_build("it names a file outside the design")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(errors="replace"))

    async def _scan(self, module: Module) -> tuple[str, list[str]]:
        """The text to bundle, and what it imports. esbuild gets it on stdin, and follows no import."""
        if module.loader in ("json", "js"):
            return module.text, []
        is_css = module.loader.endswith("css")
        alone = (f"--sourcefile={module.name}", "--tsconfig-raw={}")
        # For import(`../${name}`) a bundle would search the disk, even with every import external. This only parses.
        parse = (f"--loader={'css' if is_css else module.loader}", "--log-level=warning", *_WARN_OF_COMPUTED)
        printed, warnings = await self._esbuild(*alone, *parse, stdin=module.text)
        for message in warnings:
            if "not a string literal" in message["text"]:
                raise cannot_build(f"{_place(message)}the name of an import is computed")
        text = with_whole_addresses(printed, module.name) if is_css else module.text
        scan = (f"--loader={module.loader}", "--external:*", "--tree-shaking=false", "--outfile=../scanned")
        metafile = await self._metafile(*alone, *scan, stdin=text)
        # A script's input also lists the imports that TypeScript drops, and a style sheet's output omits `composes`.
        files = metafile["inputs" if is_css else "outputs"].values()
        return text, [found["path"] for file in files for found in file["imports"]]

    async def _metafile(self, *arguments: str, stdin: str = "") -> Any:
        """Bundles, and returns esbuild's record of what it read and wrote."""
        await self._esbuild("--bundle", "--metafile=../meta.json", *arguments, stdin=stdin)
        return json.loads(self._read("meta.json"))

    async def _esbuild(self, *arguments: str, stdin: str = "") -> tuple[str, list[re.Match[str]]]:
        """Returns what it printed, and its warnings."""
        esbuild = self._tools / ESBUILD
        failed, output, log = await run_program(self._design, esbuild, *_OPTIONS, *arguments, stdin=stdin)
        messages = list(_MESSAGE.finditer(log))
        if not failed:
            return output, messages
        # An error with no line, such as a full disk, is not about the code.
        errors = [_place(found) + found["text"] for found in messages if found["level"] == "ERROR" and found["line"]]
        if not errors:
            raise IncompleteError(f"esbuild stopped while it built the component: {log[:300]}")
        # The resolver has found every import, so this is not the design's mistake.
        if unresolved := next((error for error in errors if "Could not resolve" in error), ""):
            raise cannot_build(unresolved)
        raise CompileError("; ".join(error.replace("../libraries/", "")[:300] for error in errors[:_ERRORS_LISTED]))

    def _read(self, name: str) -> str:
        return (self._folder / name).read_text("utf-8")


def _place(message: re.Match[str]) -> str:
    """Empty for a message about one of our files."""
    if not message["line"] or message["line"].startswith("../"):
        return ""
    return f"{message['line']}:{int(message['column']) + 1}: "
