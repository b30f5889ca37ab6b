"""The base of the paid sources, hosted models and agents: each design is made once, and stored as it arrives."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from msgspec import Struct

from pytest_dcb.design import Design, Response
from pytest_dcb.errors import BrokenDesignError, IncompleteError
from pytest_dcb.extract import html_in
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.messages import Reply
from pytest_dcb.llm.paid_results import PaidEntry, PaidRecord
from pytest_dcb.llm.pending import ExpectedRequest, PendingRequest
from pytest_dcb.sources.base import DesignSpec, SourceOutput
from pytest_dcb.sources.outputs import design_of_stored_files
from pytest_dcb.sources.prompt import AS_TEXT, generation_prompt
from pytest_dcb.sources.reuse import DesignCache
from pytest_dcb.store import Store, key_of
from pytest_dcb.suite import Brief
from pytest_dcb.suite.prompting import DEFAULT_PROMPTING, Prompting

logger = logging.getLogger(__name__)

Step = Callable[[PaidEntry], Awaitable[None]]
"""Makes one paid call, and writes the generation with its answer to the entry."""


class Round(Struct):
    reply: Reply
    feedback: str = ""
    """What was said to it, if it did not end the work."""


class Generation(PaidRecord):
    """The stored form of a design. A new field needs a default."""

    rounds: list[Round] = []
    paused: Reply | None = None
    finished: bool = False
    html: str = ""
    fault: str = ""
    cost: Cost = Cost()
    files: dict[str, bytes] = {}
    """All that an agent wrote, in place of `html`."""
    served_at: str = ""
    """The route of the running app that `html` and `responses` came from, if they did."""
    responses: dict[str, Response] = {}


@dataclass(frozen=True)
class GenerationContext:
    """The parts of a run that its paid sources share."""

    store: Store
    client: Client
    load_problems: Callable[[Design, Brief], Awaitable[list[str]]]
    """Loads a page, and says what its author should repair."""
    freeze: Callable[[Design, Brief], Awaitable[Design]]
    """Loads a running app's page, and returns it with all that the app served."""
    refresh: bool = False
    resume: bool = False
    prompting: Prompting = DEFAULT_PROMPTING
    cdns: bool = False
    """Whether pages may load from the well-known hosts of libraries and fonts."""


class GeneratedSource(ABC):
    """Looks a design up in the store, and describes the next request for one that is not finished."""

    hosted: bool
    hand_over = AS_TEXT

    def __init__(self, context: GenerationContext, identity: str, *, reusable: bool, show_first: bool) -> None:
        self._context, self._identity, self._show_first = context, identity, show_first
        self.cache = DesignCache(
            context.store, identity, reusable=reusable, refresh=context.refresh, resume=context.resume
        )

    @abstractmethod
    def expected_request(self, key: str, prompt: str) -> ExpectedRequest: ...

    @abstractmethod
    async def next_step(self, spec: DesignSpec, prompt: str, generation: Generation) -> Step | None:
        """The paid step that this generation needs, or None after marking it finished. It pays for nothing."""

    async def lookup(self, spec: DesignSpec) -> SourceOutput:
        generation = await self._generation(spec)
        if isinstance(generation, PendingRequest):
            return SourceOutput(pending=generation)
        try:
            return SourceOutput(self._design_of(generation, spec), generation.fault, generation.cost)
        except BrokenDesignError as fault:
            return SourceOutput(None, str(fault), generation.cost)

    def _design_of(self, generation: Generation, spec: DesignSpec) -> Design:
        """Every stored answer becomes a design here. Raises `BrokenDesignError` if it holds none."""
        if generation.files:
            return design_of_stored_files(self._context.store, generation.files, spec.brief.route)
        if generation.served_at:
            return Design(generation.html, route=generation.served_at, responses=generation.responses, served=True)
        # A stored design can hold text that is not the page.
        if html := html_in(generation.html):
            return Design(html)
        raise BrokenDesignError(generation.fault or "the answer holds no HTML")

    def _text_to_show(self, first: Generation, spec: DesignSpec) -> str:
        """As stored, since the prompt that holds it is the key of a paid design."""
        if first.files:
            with suppress(BrokenDesignError, IncompleteError):
                return self._design_of(first, spec).html
        return first.html

    async def _generation(self, spec: DesignSpec) -> Generation | PendingRequest:
        earlier_html = ""
        if self._show_first and spec.first_of_task:
            first = await self._generation(DesignSpec(spec.first_of_task, spec.sample))
            if isinstance(first, PendingRequest):
                provisional_key = key_of(self._identity, spec.brief.prompt, spec.sample)
                return first.followed_by(self.expected_request(provisional_key, spec.brief.prompt))
            earlier_html = self._text_to_show(first, DesignSpec(spec.first_of_task, spec.sample))
        context = self._context
        prompt = generation_prompt(
            spec.brief, self.hand_over, earlier_html, cdns=context.cdns, prompting=context.prompting
        )
        key = key_of(self._identity, prompt, spec.sample)
        entry = self.cache.entry(key)
        while not (generation := entry.read(Generation) or Generation()).finished:
            if step := await self.next_step(spec, prompt, generation):
                send = partial(self._send, step, key, entry, generation)
                expected = (self.expected_request(key, prompt),)
                return PendingRequest(f"{key}/{len(generation.rounds)}", expected, send, entry)
            async with entry.claimed():
                if _is_current(entry, generation):
                    entry.write(generation)
                    return generation
        logger.debug("found in the store: a design of %s", spec.brief.id)
        return generation

    async def _send(self, step: Step, key: str, entry: PaidEntry, generation: Generation) -> None:
        async with entry.claimed():
            if _is_current(entry, generation):
                self.cache.note_drawing(key)
                await step(entry)


def _is_current(entry: PaidEntry, generation: Generation) -> bool:
    """False if another run or job has taken the generation further since it was read."""
    stored = entry.read(Generation) or Generation()
    return not stored.finished and len(stored.rounds) == len(generation.rounds)
