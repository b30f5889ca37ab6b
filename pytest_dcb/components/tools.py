"""Installs the pinned compilers and libraries into the store, once, with the user's npm."""

import asyncio
import json
import logging
import os
import platform
import shutil
import sys
from functools import cache
from pathlib import Path

from pytest_dcb.errors import FatalError
from pytest_dcb.store import Store, key_of

logger = logging.getLogger(__name__)

KIND = "tools"
LIBRARIES = {
    "react": "cjs",
    "react/jsx-runtime": "cjs",
    "react-dom": "cjs",
    "react-dom/client": "cjs",
    # As an ES module, only the icons in use are bundled, and one that does not exist is a compile error.
    "lucide-react": "esm",
    "recharts": "cjs",
    "framer-motion": "cjs",
    "clsx": "cjs",
    "tailwind-merge": "cjs",
    "class-variance-authority": "cjs",
}
"""What a component may import, and the module format that each is kept in."""

_FILES = [
    Path(__file__).with_name("node") / name
    for name in ("package.json", "package-lock.json", "prebundle.js", "compile.js")
]
_NPM_CI = ("ci", "--ignore-scripts", "--include=dev", "--include=optional", "--no-bin-links", "--no-audit", "--no-fund")
_INSTALL_SECONDS = 600


@cache
def tools_version() -> str:
    """Changes with any pinned package, and with the platform, since esbuild is a native program."""
    return key_of([path.read_bytes() for path in _FILES], LIBRARIES, sys.platform, platform.machine())[:12]


def find_program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise FatalError(
        f"a design is a React component, and building it needs `{name}`, which is not on PATH. "
        "Install Node.js 18 or later, with npm, and run again."
    )


def node_environment() -> dict[str, str]:
    """The user's, less the variables that would swap the pinned esbuild or make Tailwind print to stdout."""
    return {name: value for name, value in os.environ.items() if name not in ("ESBUILD_BINARY_PATH", "DEBUG")}


async def installed_tools(store: Store) -> Path:
    """The tools' folder, which gets its name only once it is complete. Raises `FatalError` if it cannot be made."""
    folder = store.path(KIND, tools_version()).absolute()
    if folder.is_dir():
        return folder
    node, npm = find_program("node"), find_program("npm")
    try:
        async with store.lock(KIND, folder.name):
            if not folder.is_dir():
                await _install(folder, node, npm)
    except OSError as error:
        raise FatalError(f"cannot install the tools that build React components in {folder}: {error}") from error
    return folder


async def _install(folder: Path, node: str, npm: str) -> None:
    logger.info("installing the tools that build React components in %s", folder)
    # A name of its own, since the npm of a killed run may still be writing to that run's draft.
    draft = folder.with_name(f"{folder.name}.{os.urandom(4).hex()}.draft")
    for abandoned in folder.parent.glob(f"{folder.name}.*.draft"):
        await asyncio.to_thread(shutil.rmtree, abandoned, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        for path in _FILES:
            shutil.copy(path, draft)
        await _run(draft, npm, *_NPM_CI)
        await _run(draft, node, "prebundle.js", json.dumps(LIBRARIES))
        await asyncio.to_thread(_remove_bundled_packages, draft)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _remove_bundled_packages(folder: Path) -> None:
    """The libraries, which package.json lists as `devDependencies`, are most of the size and are not read again."""
    for name, package in json.loads((folder / "package-lock.json").read_bytes())["packages"].items():
        if package.get("dev"):
            shutil.rmtree(folder / name, ignore_errors=True)


async def _run(folder: Path, *command: str) -> None:
    log = folder / "install.log"
    with log.open("wb") as output:
        process = await asyncio.create_subprocess_exec(
            *command, cwd=folder, env=node_environment(), stdin=asyncio.subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        if not await asyncio.wait_for(process.wait(), _INSTALL_SECONDS):
            return
        said = " ".join(log.read_text("utf-8", "replace").split())[:600]
    except TimeoutError:
        said = f"it took over {_INSTALL_SECONDS} s"
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    raise FatalError(
        f"cannot install the tools that build React components: `{Path(command[0]).name} {command[1]}` failed: {said}. "
        "Check that Node.js is 18 or later and that npm reaches its registry, and run again."
    )
