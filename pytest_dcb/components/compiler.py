"""One warm Node process that runs esbuild and Tailwind, and the messages exchanged with it."""

import asyncio
import tempfile
from pathlib import Path
from typing import IO

import msgspec

from pytest_dcb.components.imports import ENTRY, GLOBALS, Import, Resolver
from pytest_dcb.components.theme import TAILWIND_CONFIG
from pytest_dcb.components.tools import find_program, node_environment
from pytest_dcb.design import MAX_FOLDER_BYTES
from pytest_dcb.errors import FatalError, IncompleteError

BUILD_SECONDS = 120


class Output(msgspec.Struct, tag=True):
    script: str = ""
    css: str = ""
    errors: list[str] = []
    unsupported: list[str] = []
    """CSS directives that were refused."""


_MESSAGE: msgspec.json.Decoder[Import | Output] = msgspec.json.Decoder(Import | Output)


class Compiler:
    """Takes one build at a time. Node starts on the first, and again after one that did not end."""

    def __init__(self, tools: Path) -> None:
        self.tools = tools
        self._process: asyncio.subprocess.Process | None = None
        self._log: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)

    async def compile(self, resolver: Resolver) -> Output:
        try:
            async with asyncio.timeout(BUILD_SECONDS):
                return await self._exchange(resolver)
        except BaseException as error:
            await self._stop()
            if isinstance(error, TimeoutError):
                raise IncompleteError(f"the component was not built within {BUILD_SECONDS} s") from None
            if isinstance(error, OSError | EOFError | ValueError):
                raise self._failure(error) from error
            raise

    async def close(self) -> None:
        await self._stop()
        self._log.close()

    async def _exchange(self, resolver: Resolver) -> Output:
        process = self._process = self._process or await self._start()
        assert process.stdin
        assert process.stdout
        message: object = {"entry": ENTRY, "inject": GLOBALS, "tailwind": TAILWIND_CONFIG}
        while True:
            process.stdin.write(msgspec.json.encode(message) + b"\n")
            answer = _MESSAGE.decode(await process.stdout.readuntil())
            if isinstance(answer, Output):
                return answer
            message = resolver.resolve(answer)

    async def _start(self) -> asyncio.subprocess.Process:
        self._log.seek(0)
        self._log.truncate()
        return await asyncio.create_subprocess_exec(
            find_program("node"),
            "compile.js",
            cwd=self.tools,
            env=node_environment(),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=self._log,
            limit=MAX_FOLDER_BYTES,
        )

    async def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            if process.returncode is None:
                process.kill()
            await process.communicate()

    def _failure(self, error: Exception) -> IncompleteError:
        """A missing file of the tools would fail every build. Any other crash may be this design's alone."""
        self._log.seek(0)
        log = self._log.read().decode(errors="replace")
        said = next((line for line in log.splitlines() if "Error: " in line), str(error))[:300]
        if isinstance(error, FileNotFoundError) or "Cannot find module" in said or "could not be found" in said:
            return FatalError(f"the tools that build React components are damaged: {said}. Delete {self.tools}.")
        return IncompleteError(f"Node stopped while it built the component: {said}")
