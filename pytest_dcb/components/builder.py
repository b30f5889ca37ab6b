"""Turns a design that is a component into one that is a page, and caches the result in the store."""

import asyncio
import posixpath
import re
from dataclasses import replace
from functools import partial

from msgspec import Struct

from pytest_dcb.code_version import code_version
from pytest_dcb.components.compiler import Compiler, Output
from pytest_dcb.components.imports import Resolver
from pytest_dcb.components.tools import LIBRARIES, installed_tools, tools_version
from pytest_dcb.design import Design, Response, file_digest
from pytest_dcb.errors import BrokenDesignError, FatalError, IncompleteError
from pytest_dcb.extract_component import COMPONENT_SUFFIXES, Component, component_of
from pytest_dcb.store import Store, key_of

Files = dict[str, bytes | Response | None]

_ERRORS_LISTED = 3
# Either may be right in the team's own build, which has its own files and its own theme.
_NOT_ITS_FAULT = re.compile("import is computed|class does not exist")
_PAGE = """<!doctype html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<style>{css}</style></head>
<body><div id="root"></div><script type="module">{script}</script></body></html>"""


class CompileError(BrokenDesignError):
    """The component's own code is wrong."""

    def __init__(self, errors: str) -> None:
        super().__init__(f"the component does not compile: {errors}")
        self.problem = f"It does not compile: {errors}"
        """As its author is told."""


class UnsupportedComponentError(IncompleteError):
    """The component needs a library, a file or a configuration that the build does not have."""

    def __init__(self, why: str) -> None:
        super().__init__(f"the component {why}, or build the app yourself and score its output")
        self.problem = f"It {why}."
        """As its author is told."""


class _Build(Struct):
    """The stored outcome. It holds for a design whose files have these digests."""

    digests: dict[str, str] = {}
    html: str = ""
    error: str = ""
    unsupported: str = ""


class Builder:
    """Needs Node only for a component that is not in the store. After `close` it can be used again."""

    def __init__(self, store: Store) -> None:
        self._store, self._turn = store, asyncio.Lock()
        self._compiler: Compiler | None = None
        self._install_failure = ""

    async def close(self) -> None:
        compiler, self._compiler = self._compiler, None
        self._turn, self._install_failure = asyncio.Lock(), ""
        if compiler:
            await compiler.close()

    async def page_of(self, design: Design, files: Files) -> Design:
        """The design as a browser can load it. Each file that the build asks for is added to `files`, even if it fails.

        Raises `CompileError`, `UnsupportedComponentError`, or `FatalError` if there is no Node or no tools.
        """
        if not (component := component_of(design.html)):
            return design
        key = key_of(design.html_digest, tools_version(), code_version())
        build = self._store.get("builds", key, _Build)
        if not build or any(file_digest(design.file(name)) != digest for name, digest in build.digests.items()):
            build = await self._build(component, design)
            self._store.put("builds", key, build)
        files.update({name: design.file(name) for name in build.digests})
        if build.unsupported:
            raise UnsupportedComponentError(build.unsupported)
        if build.error:
            raise CompileError(build.error)
        return replace(design, html=build.html)

    async def _build(self, component: Component, design: Design) -> _Build:
        build = _Build()
        read = partial(_read, design, build.digests)
        if found := next((name for name in _project_files(component) if read(name) is not None), None):
            build.unsupported = f"comes with {found}, which would change its look but is never run. Remove that"
            return build
        async with self._turn:
            compiler = await self._warm_compiler()
            output = await compiler.compile(resolver := Resolver(component, read, compiler.tools))
        build.unsupported = _why_unsupported(resolver, output)
        build.error = "; ".join(error[:300] for error in output.errors[:_ERRORS_LISTED])
        if not (build.unsupported or build.error):
            build.html = _page(output)
        return build

    async def _warm_compiler(self) -> Compiler:
        if self._install_failure:
            # The designs that waited for the installation do not each try it again.
            raise FatalError(self._install_failure)
        try:
            self._compiler = self._compiler or Compiler(await installed_tools(self._store))
        except FatalError as error:
            self._install_failure = str(error)
            raise
        return self._compiler


def _project_files(component: Component) -> list[str]:
    """The files that a framework would apply to the component though nothing imports them."""
    names = [f"tailwind.config.{suffix}" for suffix in ("js", "ts", "cjs", "mjs")]
    folder, name = posixpath.split(component.name)
    if name.startswith("page."):
        names += [posixpath.join(folder, f"layout{suffix}") for suffix in COMPONENT_SUFFIXES]
    return names


def _read(design: Design, digests: dict[str, str], name: str) -> bytes | None:
    digests[name] = file_digest(content := design.file(name))
    return content


def _listed(names: set[str] | list[str]) -> str:
    return ", ".join(sorted({name[:100] for name in names})[:10])


def _why_unsupported(resolver: Resolver, output: Output) -> str:
    if resolver.missing_libraries:
        provided = ", ".join(name for name in LIBRARIES if "/" not in name)
        return f"imports {_listed(resolver.missing_libraries)}, which is not provided. Use only {provided}"
    if resolver.missing_files:
        return f"imports {_listed(resolver.missing_files)}, which is not among its files. Include that in the design"
    if output.unsupported:
        return f"has {_listed(output.unsupported)} in its CSS, which is not supported. Remove that"
    if foreign := next(filter(_NOT_ITS_FAULT.search, output.errors), ""):
        return f"cannot be built here: {foreign[:300].rstrip('.')}. Change that"
    return ""


def _page(output: Output) -> str:
    """esbuild escapes `</script`, but `<!--` can also keep a script from ending, and Tailwind escapes nothing."""
    css = re.sub("</(?=style)", r"<\\/", output.css, flags=re.IGNORECASE)
    return _PAGE.format(css=css, script=output.script.replace("<!--", r"<\x21--"))
