"""Turns a design that is a component into one that is a page, and caches the result in the store."""

import asyncio
import os
import posixpath
import re
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import Struct

from pytest_dcb.code_version import code_version
from pytest_dcb.components.bundler import Bundler
from pytest_dcb.components.errors import CompileError, UnsupportedComponentError
from pytest_dcb.components.imports import Resolver
from pytest_dcb.components.tailwind import compile_css
from pytest_dcb.components.tools import installed_tools, tools_version
from pytest_dcb.design import Design, Response, file_digest
from pytest_dcb.errors import FatalError, IncompleteError
from pytest_dcb.extract_component import COMPONENT_SUFFIXES, Component, component_of
from pytest_dcb.store import Store, key_of

Files = dict[str, bytes | Response | None]

BUILD_SECONDS = 120
_PAGE = """<!doctype html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<style>{css}</style></head>
<body><div id="root"></div><script type="module">{libraries}</script><script type="module">{script}</script>
</body></html>"""


class _Build(Struct):
    """The stored outcome. It holds for a design whose files have these digests."""

    digests: dict[str, str] = {}
    html: str = ""
    error: str = ""
    unsupported: str = ""


class Builder:
    """Needs Node only for a component that is not in the store."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.reset()

    def reset(self) -> None:
        """Makes it ready for another run, which may be on another event loop."""
        self._installing, self._install_failure = asyncio.Lock(), ""
        self._room = asyncio.Semaphore(os.cpu_count() or 1)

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
        tools = await self._tools()
        try:
            async with self._room, asyncio.timeout(BUILD_SECONDS):
                build.html = await _page(tools, Resolver(component, read))
        except CompileError as error:
            build.error = error.errors
        except UnsupportedComponentError as error:
            build.unsupported = error.why
        except TimeoutError:
            raise IncompleteError(f"the component was not built within {BUILD_SECONDS} s") from None
        except OSError as error:
            raise IncompleteError(f"cannot build the component: {error}") from error
        return build

    async def _tools(self) -> Path:
        async with self._installing:
            if self._install_failure:
                # The designs that waited for the installation do not each try it again.
                raise FatalError(self._install_failure)
            try:
                return await installed_tools(self._store)
            except FatalError as error:
                self._install_failure = str(error)
                raise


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


async def _page(tools: Path, resolver: Resolver) -> str:
    with tempfile.TemporaryDirectory(prefix="dcb-build-") as scratch:
        folder = Path(scratch).resolve()
        bundle = await Bundler(tools, folder, resolver).bundle()
        css = await compile_css(tools, folder, bundle.css, bundle.sources)
    # esbuild escapes `</script`, but `<!--` can also keep a script from ending, and Tailwind escapes nothing.
    css = re.sub("</(?=style)", r"<\\/", css, flags=re.IGNORECASE)
    libraries, script = (code.replace("<!--", r"<\x21--") for code in (bundle.libraries, bundle.script))
    return _PAGE.format(css=css, libraries=libraries, script=script)
