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

from pytest_dcb.components.libraries import ICONS, LIBRARIES, write_stubs
from pytest_dcb.components.programs import find_program, run_program
from pytest_dcb.errors import FatalError
from pytest_dcb.store import Store, key_of

logger = logging.getLogger(__name__)

KIND = "tools"
ESBUILD = "esbuild.exe" if sys.platform == "win32" else "esbuild"
TAILWIND = "tailwind.cjs"

_INSTALLED = (
    ESBUILD,
    TAILWIND,
    "css/preflight.css",
    *(f"{kind}/{name}.js" for kind in ("libraries", "stubs") for name in LIBRARIES),
)
_FILES = [Path(__file__).with_name("node") / name for name in ("package.json", "package-lock.json")]
_NPM_CI = ("ci", "--ignore-scripts", "--include=dev", "--include=optional", "--no-bin-links", "--no-audit", "--no-fund")
_INSTALL_SECONDS = 600

_ONE_FILE = ("--bundle", "--minify", "--legal-comments=none", "--tsconfig-raw={}", "--log-level=error")
_LIBRARY = (
    '--define:process.env.NODE_ENV="production"',
    *(f"--external:{name}" for name in LIBRARIES),
    # framer-motion tries for it, and must not find the user's.
    "--external:@emotion/is-prop-valid",
)
# Tailwind starts for every build. As one file, less the parts that no build uses, it starts much sooner.
_EMPTIED = "./node_modules/tailwindcss/peers/index.js"
_UNUSED = ("jiti", "jiti/dist/babel.js", "sucrase", "chokidar", "cssnano", "autoprefixer", "@tailwindcss/line-clamp")
_BUNDLES = [
    [*_LIBRARY, "--format=cjs", "--outdir=libraries", *(f"{name}={name}" for name in LIBRARIES)],
    # Only for the names of the icons.
    [*_LIBRARY, ICONS, "--format=esm", "--outfile=node_modules/icons.js", "--metafile=node_modules/icons.json"],
    [
        "tailwindcss/lib/cli.js",
        "--platform=node",
        f"--outfile={TAILWIND}",
        *(f"--alias:{name}={_EMPTIED}" for name in _UNUSED),
    ],
]


@cache
def tools_version() -> str:
    """Changes with any pinned package, and with the platform, since esbuild is a native program."""
    return key_of([path.read_bytes() for path in _FILES], _ONE_FILE, _BUNDLES, sys.platform, platform.machine())[:12]


async def installed_tools(store: Store) -> Path:
    """The tools' folder, which gets its name only once it is complete. Raises `FatalError` if it cannot be made."""
    # Tailwind runs last, but a run without Node should stop before it pays for a repair.
    find_program("node")
    folder = store.path(KIND, tools_version()).absolute()
    if folder.is_dir():
        if lost := next((name for name in _INSTALLED if not (folder / name).is_file()), None):
            raise FatalError(f"the tools that build React components are damaged: {lost} is missing. Delete {folder}.")
        return folder
    npm = find_program("npm")
    try:
        async with store.lock(KIND, folder.name):
            if not folder.is_dir():
                await _install(folder, npm)
    except OSError as error:
        raise FatalError(f"cannot install the tools that build React components in {folder}: {error}") from error
    return folder


async def _install(folder: Path, npm: str) -> None:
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
        await _prebundle(draft)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


async def _prebundle(folder: Path) -> None:
    """Leaves esbuild's native program, one file for Tailwind and one for each library, in place of node_modules."""
    packages = folder / "node_modules"
    if not (native := next(packages.glob(f"@esbuild/*/**/{ESBUILD}"), None)):
        raise FileNotFoundError("npm installed no esbuild for this platform")
    shutil.copy(native, folder / ESBUILD)
    (folder / _EMPTIED).write_bytes(b"")
    for arguments in _BUNDLES:
        await _run(folder, folder / ESBUILD, *_ONE_FILE, *arguments)
    [icons] = json.loads((packages / "icons.json").read_bytes())["outputs"].values()
    write_stubs(folder / "stubs", icons["exports"])
    # Tailwind reads its base styles from beside itself.
    shutil.copytree(packages / "tailwindcss/lib/css", folder / "css")
    await asyncio.to_thread(shutil.rmtree, packages)


async def _run(folder: Path, *command: str | Path) -> None:
    try:
        failed, output, log = await asyncio.wait_for(run_program(folder, *command), _INSTALL_SECONDS)
    except TimeoutError:
        failed, output, log = True, "", f"it took over {_INSTALL_SECONDS} s"
    if failed:
        raise FatalError(
            f"cannot install the tools that build React components: `{Path(command[0]).name} {command[1]}` failed: "
            f"{' '.join((log or output).split())[:600]}. "
            "Check that Node.js is 18 or later and that npm reaches its registry, and run again."
        )
