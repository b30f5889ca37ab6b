"""The API's `Evaluator` and `AsyncEvaluator`, which score designs inside a user's own program."""

import asyncio
import os
import threading
import weakref
from collections.abc import Callable, Coroutine, Iterable, Sequence
from concurrent.futures import Future
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

from msgspec.structs import replace

from pytest_dcb import evaluation
from pytest_dcb.api import scoring
from pytest_dcb.api.inputs import CriterionInput, brief_from, listed_designs
from pytest_dcb.api.pairs import PairScore
from pytest_dcb.api.result import Result
from pytest_dcb.browser.hosts import hosts_to_allow
from pytest_dcb.browser.profile import DEFAULT_PAGE_SECONDS, BrowserOptions
from pytest_dcb.concurrency import BackgroundLoop
from pytest_dcb.errors import UsageError
from pytest_dcb.evaluation.display import parse_display
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.messages import Usage
from pytest_dcb.llm.prices import require_price
from pytest_dcb.sources.outputs import DesignInput
from pytest_dcb.sources.prompt import generation_prompt
from pytest_dcb.sources.variants import endpoint_for
from pytest_dcb.store import DEFAULT_STORE, Store
from pytest_dcb.suite import Brief, load_suite

T = TypeVar("T")
Criteria = Sequence[CriterionInput] | None


async def _close_on_cancel(core: evaluation.Evaluator) -> None:
    async with core:
        await asyncio.Future()


class _BaseEvaluator:
    """The browser runs on a thread of its own, so neither the caller's threads nor its event loop can disturb it."""

    def __init__(
        self,
        suite: str | PathLike[str] | None = None,
        judge: str | None = None,
        store: str | PathLike[str] = DEFAULT_STORE,
        *,
        budget: float | None = None,
        judge_all: bool = False,
        encoder: str | None = None,
        allow_hosts: Sequence[str] = (),
        allow_cdns: bool = False,
        browser: str | None = None,
        page_timeout: float = DEFAULT_PAGE_SECONDS,
    ) -> None:
        """Each argument means what pytest's `--dcb-` option of that name does. Raises `UsageError` for a mistake."""
        self._suite = load_suite(None if suite is None else Path(suite))
        endpoint = endpoint_for(judge, Path.cwd()) if judge else None
        if judge_all and not endpoint:
            raise UsageError("`judge_all` needs a judge. Pass judge=SOURCE.")
        if endpoint and budget is not None:
            require_price(endpoint, Usage(1, 1))
        if not page_timeout >= 1:
            raise UsageError(f"`page_timeout` is {page_timeout}. Give a number of 1 or more.")
        hosts = hosts_to_allow([allow_hosts] if isinstance(allow_hosts, str) else allow_hosts, allow_cdns)
        self._core = evaluation.Evaluator(
            Store(Path(store).absolute()),
            BrowserOptions(browser, hosts, page_timeout),
            encoder=encoder,
            judge=endpoint,
            judge_all=judge_all,
            client=Client(budget=budget, keep_if_cancelled=True),
        )
        self._core.require_countable_costs()
        self._loop: BackgroundLoop | None = None
        self._closed, self._lock, self._process = False, threading.Lock(), 0

    @property
    def briefs(self) -> list[str]:
        """The ids of the suite's briefs, in the order that `--dcb-tasks` takes them."""
        return [brief.id for task in self._suite.tasks.values() for brief in task]

    def prompt(self, brief: str) -> str:
        """The generation prompt for one of the suite's briefs, as an agent gets it."""
        return generation_prompt(
            brief_from(self._suite, brief, None), prompting=self._suite.prompting, cdns=self._core.renderer.allows_cdns
        )

    def _brief(self, brief: str, criteria: Criteria, viewport: str | None, locale: str | None) -> Brief:
        found, display = brief_from(self._suite, brief, criteria), parse_display(viewport, locale)
        if viewport:
            found = replace(found, viewport=display.viewport)
        if locale:
            found = replace(found, locale=display.locale)
        if found.own_criteria and not any(map(self._core.can_decide, found.own_criteria)):
            raise UsageError("none of these criteria has a `check`, so none would be decided. Add one, or a judge.")
        return found

    def _submit(self, work: Callable[..., Coroutine[Any, Any, T]], *arguments: Any) -> Future[T]:
        if self._loop and self._process != os.getpid():
            raise UsageError("this evaluator was used before its process forked. Make one in each process.")
        with self._lock:
            if self._closed:
                raise UsageError("this evaluator is closed. Make a new one.")
            if self._loop is None:
                self._loop, self._process = BackgroundLoop("dcb-evaluator"), os.getpid()
                self._loop.submit(_close_on_cancel(self._core))
                # Also ends the browser of an evaluator that is dropped, or left open at exit.
                weakref.finalize(self, self._loop.close)
            return self._loop.submit(self._unless_closed(partial(work, self._core, *arguments)))

    async def _unless_closed(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        try:
            return await work()
        except asyncio.CancelledError:
            if self._closed:
                raise UsageError("this evaluator was closed during the call.") from None
            raise

    def _score(self, design: DesignInput, brief: Brief, rivals: Iterable[DesignInput]) -> Future[Result]:
        return self._submit(scoring.score, design, brief, listed_designs(rivals, "rivals"))

    def _pick(
        self, candidates: Iterable[DesignInput], brief: Brief, k: int, rivals: Iterable[DesignInput]
    ) -> Future[list[Result]]:
        if k < 1:
            raise UsageError(f"`k` is {k}. Give a number of 1 or more.")
        given, others = listed_designs(candidates, "candidates"), listed_designs(rivals, "rivals")
        return self._submit(scoring.pick, given, brief, k, others)

    def _close(self) -> None:
        with self._lock:
            self._closed = True
        if self._loop:
            self._loop.close()


def _wait_for(future: Future[T]) -> T:
    try:
        return future.result()
    finally:
        # After Ctrl-C no further request may be sent.
        future.cancel()


class Evaluator(_BaseEvaluator):
    """Scores designs with one warm browser. Any number of threads may share it."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._close()

    def score(
        self,
        design: DesignInput,
        brief: str,
        *,
        criteria: Criteria = None,
        rivals: Iterable[DesignInput] = (),
        viewport: str | None = None,
        locale: str | None = None,
    ) -> Result:
        """`brief` is an id of the suite, or a prompt if `criteria` are given. Originality is measured from `rivals`.

        `viewport`, such as "390x844", and `locale`, such as "de-DE", take the place of the brief's.
        """
        return _wait_for(self._score(design, self._brief(brief, criteria, viewport, locale), rivals))

    def compare(
        self, a: DesignInput, b: DesignInput, *, viewport: str | None = None, locale: str | None = None
    ) -> PairScore:
        """How alike two designs are. Raises `BrokenDesignError` or `IncompleteError` if one cannot be shown."""
        return _wait_for(self._submit(scoring.compare_designs, a, b, parse_display(viewport, locale)))

    def pick(
        self,
        candidates: Iterable[DesignInput],
        brief: str,
        k: int = 1,
        *,
        criteria: Criteria = None,
        rivals: Iterable[DesignInput] = (),
        viewport: str | None = None,
        locale: str | None = None,
    ) -> list[Result]:
        """The best `k` working candidates that also differ from each other, the best first."""
        return _wait_for(self._pick(candidates, self._brief(brief, criteria, viewport, locale), k, rivals))


class AsyncEvaluator(_BaseEvaluator):
    """`Evaluator` with methods to await. It is tied to no event loop, and its calls overlap."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await asyncio.to_thread(self._close)

    async def score(
        self,
        design: DesignInput,
        brief: str,
        *,
        criteria: Criteria = None,
        rivals: Iterable[DesignInput] = (),
        viewport: str | None = None,
        locale: str | None = None,
    ) -> Result:
        """See `Evaluator.score`."""
        return await asyncio.wrap_future(self._score(design, self._brief(brief, criteria, viewport, locale), rivals))

    async def compare(
        self, a: DesignInput, b: DesignInput, *, viewport: str | None = None, locale: str | None = None
    ) -> PairScore:
        """See `Evaluator.compare`."""
        return await asyncio.wrap_future(self._submit(scoring.compare_designs, a, b, parse_display(viewport, locale)))

    async def pick(
        self,
        candidates: Iterable[DesignInput],
        brief: str,
        k: int = 1,
        *,
        criteria: Criteria = None,
        rivals: Iterable[DesignInput] = (),
        viewport: str | None = None,
        locale: str | None = None,
    ) -> list[Result]:
        """See `Evaluator.pick`."""
        return await asyncio.wrap_future(
            self._pick(candidates, self._brief(brief, criteria, viewport, locale), k, rivals)
        )
