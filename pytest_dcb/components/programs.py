"""Runs npm, esbuild and Tailwind."""

import asyncio
import shutil
from asyncio.subprocess import PIPE
from pathlib import Path
from typing import NamedTuple

from pytest_dcb.errors import FatalError


class Finished(NamedTuple):
    failed: bool
    output: str
    log: str


def find_program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise FatalError(
        f"a design is a React component, and building it needs `{name}`, which is not on PATH. "
        "Install Node.js 18 or later, with npm, and run again."
    )


async def run_program(folder: Path, *command: str | Path, stdin: str = "") -> Finished:
    """Cancelling this ends the program."""
    process = await asyncio.create_subprocess_exec(*command, cwd=folder, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    try:
        output, log = await process.communicate(stdin.encode(errors="replace"))
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    return Finished(bool(process.returncode), output.decode(errors="replace"), log.decode(errors="replace"))
