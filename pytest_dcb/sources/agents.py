"""Runs a team's own agent, a `cmd:` command or a `py:` function, to turn a prompt into a design."""

import asyncio
import importlib
import inspect
import logging
import os
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial, reduce
from os import PathLike
from pathlib import Path
from typing import Any

from w3lib.encoding import html_to_unicode

from pytest_dcb.concurrency import BackgroundLoop
from pytest_dcb.design import MAX_PAGE_BYTES, read_design
from pytest_dcb.errors import BrokenDesignError, FatalError, IncompleteError, UsageError
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.messages import Usage, whole_characters
from pytest_dcb.llm.paid_results import PaidEntry
from pytest_dcb.llm.pending import ExpectedRequest
from pytest_dcb.llm.secrets import quotable
from pytest_dcb.projects import is_files
from pytest_dcb.sources.base import DesignSpec
from pytest_dcb.sources.generated import GeneratedSource, Generation, GenerationContext, Step
from pytest_dcb.sources.outputs import AgentOutput, DesignInput, files_of_dict, files_of_folder
from pytest_dcb.sources.processes import end_command
from pytest_dcb.sources.replies import parse_answer
from pytest_dcb.sources.running import Url, is_url, open_app
from pytest_dcb.sources.spending import AgentSpending

logger = logging.getLogger(__name__)

DesignFunction = Callable[[str], DesignInput | AgentOutput | Awaitable[DesignInput | AgentOutput]]
Agent = Callable[[str, DesignSpec], Awaitable[AgentOutput]]

_CANNOT_RUN = (126, 127)
_OF_A_DESIGN = (".html", ".htm", ".tsx", ".jsx", "package.json")


class AgentSource(GeneratedSource):
    hosted = False

    def __init__(
        self,
        context: GenerationContext,
        agent: Agent,
        identity: str,
        *,
        reusable: bool,
        show_first: bool,
        timeout: float,
    ) -> None:
        super().__init__(context, identity, reusable=reusable, show_first=show_first)
        self._agent, self._timeout = agent, timeout
        self._spending = AgentSpending(context.client)

    def expected_request(self, key: str, prompt: str) -> ExpectedRequest:
        return ExpectedRequest(key, "design", None, Usage())

    async def next_step(self, spec: DesignSpec, prompt: str, generation: Generation) -> Step:
        return lambda entry: self._spending.run(partial(self._call, spec, prompt, entry))

    async def _call(self, spec: DesignSpec, prompt: str, entry: PaidEntry, report: Callable[[Cost], None]) -> None:
        logger.info("calling an agent for %s", spec.brief.id)
        start = time.monotonic()
        try:
            async with asyncio.timeout(self._timeout):
                output = await self._agent(prompt, spec)
        except TimeoutError:
            raise IncompleteError(
                f"the agent gave no answer within {self._timeout:g} s. Raise its variant's `timeout`"
            ) from None
        dollars = None if output.dollars is None else float(output.dollars)
        cost = Cost(int(output.input_tokens), int(output.output_tokens), dollars, time.monotonic() - start)
        report(cost)
        try:
            generation = await self._generation_of(output.design, spec)
        except BrokenDesignError as fault:
            generation = Generation(fault=str(fault))
        except UsageError as error:
            raise IncompleteError(str(error)) from None
        generation.finished, generation.cost = True, cost
        entry.write(generation)

    async def _generation_of(self, design: object, spec: DesignSpec) -> Generation:
        """Takes a copy at once, since the agent's next call may use the same folder or server."""
        if isinstance(design, str):
            parsed = parse_answer(whole_characters(design))
            return Generation(html=parsed.text) if parsed.state == "whole" else Generation(fault=parsed.text)
        if isinstance(design, Url):
            app = await self._context.freeze(await open_app(design.address, spec.brief.route), spec.brief)
            return Generation(html=app.html, served_at=app.route, responses=dict(app.responses))
        if isinstance(design, PathLike) and not Path(design).is_dir():
            # Its folder may hold anything, so only what the page loads is the design.
            page = await self._context.freeze(read_design(Path(design)), spec.brief)
            design = {**page.assets, "index.html": page.html}
        if isinstance(design, PathLike):
            files = files_of_folder(Path(design))
        elif isinstance(design, Mapping) and is_files(design):
            files = files_of_dict(design)
        else:
            raise IncompleteError(
                f"the function returned {type(design).__name__}. "
                "Return HTML or a URL as a str, a Path, or a dict of file names to contents"
            )
        return Generation(files=files, fault="" if files else "the agent handed over no file")


def _is_path(answer: str) -> bool:
    """Read as an answer with no HTML, the path of a design would be a silent 0."""
    path = answer.strip()
    return "<" not in path and os.sep in path.strip(os.sep) and os.path.exists(path)  # noqa: PTH110 (Path's can raise)


def _design_in(answer: Any) -> Any:
    """A str that is only a web address names a running app."""
    if not isinstance(answer, str):
        return answer
    if is_url(answer):
        return Url(answer)
    if _is_path(answer):
        raise IncompleteError("the function returned a path as a str. Return Path(...) to hand over a file or folder")
    return answer


def _design_of_command(printed: str, out: Path) -> DesignInput:
    """The files that it wrote, unless they are only such as logs and it printed a page or its app's address."""
    files = files_of_folder(out)
    if any(name.lower().endswith(_OF_A_DESIGN) for name in files):
        return files
    if is_url(printed):
        return Url(printed)
    if parse_answer(printed).state == "whole":
        return printed
    if _is_path(printed):
        raise IncompleteError("the command printed a path. Have it print the HTML, or copy its files into $DCB_OUT")
    if link := next((path for path in out.iterdir() if path.is_symlink() and path.name != "node_modules"), None):
        raise IncompleteError(f"$DCB_OUT/{link.name} is a symbolic link, which is not followed. Copy the files there")
    return files or printed


def command_agent(command: str, folder: Path) -> Agent:
    async def run(prompt: str, spec: DesignSpec) -> AgentOutput:
        with tempfile.TemporaryDirectory(prefix="dcb-out-", ignore_cleanup_errors=True) as out:
            printed = await printed_by(prompt, spec, out)
            return AgentOutput(_design_of_command(printed, Path(out)))

    async def printed_by(prompt: str, spec: DesignSpec, out_folder: str) -> str:
        # Files, since a server that the command leaves running would hold a pipe open.
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            given.write(prompt.encode())
            given.seek(0)
            env = {**os.environ, "DCB_BRIEF": spec.brief.id, "DCB_SAMPLE": str(spec.sample), "DCB_OUT": out_folder}
            env["DCB_ROUTE"] = spec.brief.route or "/"
            process = await asyncio.create_subprocess_shell(
                command, stdin=given, stdout=out, stderr=err, cwd=folder, env=env, start_new_session=True
            )
            try:
                while process.returncode is None:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(process.wait(), 0.1)
                    if (size := os.fstat(out.fileno()).st_size) > MAX_PAGE_BYTES:
                        raise BrokenDesignError(f"the command wrote {size:,} bytes; the limit is {MAX_PAGE_BYTES:,}")
            finally:
                if process.returncode is None:
                    await end_command(process)
            if process.returncode:
                err.seek(max(os.fstat(err.fileno()).st_size - 100_000, 0))
                said = quotable(err.read().decode(errors="replace"), tail=True)
                failure = FatalError if process.returncode in _CANNOT_RUN else IncompleteError
                raise failure(f"the command ended with status {process.returncode}: {said or 'it gave no reason'}")
            out.seek(0)
            return html_to_unicode(None, out.read())[1]

    return run


def _in_words(error: BaseException) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return quotable(f"{type(error).__name__}: {error}") + f" ({place.filename}:{place.lineno})"


@cache
def _agent_loop() -> BackgroundLoop:
    """Not the browser's loop, which an agent that blocks would stall. Calls share it, as async clients need."""
    return BackgroundLoop("dcb-agents")


async def _awaited(answer: Awaitable[object]) -> object:
    try:
        return await answer
    except BaseException as error:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise IncompleteError(f"the function raised {_in_words(error)}") from None


def function_agent(function: DesignFunction) -> Agent:
    async def run(prompt: str, _: DesignSpec) -> AgentOutput:
        outcome: Future[object] = Future()
        outcome.set_running_or_notify_cancel()

        def call() -> None:
            try:
                outcome.set_result(function(prompt))
            except BaseException as error:
                outcome.set_exception(IncompleteError(f"the function raised {_in_words(error)}"))

        # A pool's threads are waited for at exit, so Ctrl-C would wait for the agent.
        threading.Thread(target=call, name="dcb-agent", daemon=True).start()
        answer = await asyncio.wrap_future(outcome)
        if inspect.isawaitable(answer):
            answer = await asyncio.wrap_future(_agent_loop().submit(_awaited(answer)))
        if isinstance(answer, AgentOutput):
            return replace(answer, design=_design_in(answer.design))
        return AgentOutput(_design_in(answer))

    return run


def import_function(target: str, folders: list[Path]) -> DesignFunction:
    module, _, name = target.partition(":")
    if not (module and name):
        raise UsageError(f"`py:{target}` lacks a module or a function. Write py:MODULE:FUNCTION.")
    sys.path[:0] = [folder for folder in dict.fromkeys(map(str, folders)) if folder not in sys.path]
    try:
        function = reduce(getattr, name.split("."), importlib.import_module(module))
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot load `py:{target}`: {quotable(f'{type(error).__name__}: {error}')}") from None
    if not callable(function):
        raise UsageError(f"`py:{target}` is not a function. Name one that takes the prompt and returns a design.")
    return function
