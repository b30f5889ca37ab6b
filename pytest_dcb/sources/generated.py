"""What hosted models and agents share: a design is made once, and kept as it arrives."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from filelock import Timeout
from msgspec import Struct

from pytest_dcb.design import Design
from pytest_dcb.extract import html_in
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.messages import Reply
from pytest_dcb.llm.paid_results import PaidEntry, PaidRecord
from pytest_dcb.llm.pending import Need, UnpaidError
from pytest_dcb.sources.base import DesignSpec, SourceOutput
from pytest_dcb.sources.cache import DesignCache
from pytest_dcb.sources.prompt import AS_TEXT, generation_prompt
from pytest_dcb.store import Store, key_of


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


@dataclass
class Workshop:
    """What a run lends its sources."""

    store: Store
    client: Client
    problems_of: Callable[[Design], Awaitable[list[str]]]
    """Loads a page, and says what its author should repair."""
    refresh: bool = False
    resume: bool = False
    rehearsing: bool = False


class GeneratedSource(ABC):
    hosted: bool
    hand_over = AS_TEXT

    def __init__(self, workshop: Workshop, identity: str, *, reusable: bool, show_first: bool) -> None:
        self._workshop, self._identity, self._show_first = workshop, identity, show_first
        self.cache = DesignCache(
            workshop.store, identity, reusable=reusable, refresh=workshop.refresh, resume=workshop.resume
        )
        self.resumed: set[str] = set()
        """The designs that an interrupted run left, and that would otherwise have been made anew."""

    @abstractmethod
    def need(self, key: str, prompt: str) -> Need: ...

    @abstractmethod
    async def make(self, spec: DesignSpec, prompt: str, generation: Generation, entry: PaidEntry) -> None:
        """Takes the generation on from where it stands until it is finished, writing it at each step."""

    async def design(self, spec: DesignSpec) -> SourceOutput:
        generation = await self._generation(spec)
        # A stored design can hold text that is not the page.
        if html := html_in(generation.html):
            return SourceOutput(Design(html), generation.fault, generation.cost)
        return SourceOutput(None, generation.fault or "the answer holds no HTML", generation.cost)

    async def _generation(self, spec: DesignSpec) -> Generation:
        prompt = generation_prompt(spec.brief.prompt, self.hand_over, await self._earlier_html(spec))
        key = key_of(self._identity, prompt, spec.sample)
        entry = self.cache.entry(key)
        generation, rehearsing = entry.read(Generation) or Generation(), self._workshop.rehearsing
        if not generation.finished:
            # Rounds that an interrupted run stored may be all that it takes, so a rehearsal goes through those.
            if rehearsing and not generation.rounds:
                raise UnpaidError(self.need(key, prompt))
            try:
                async with entry.claimed(wait=not rehearsing):
                    generation = entry.read(Generation) or Generation()
                    if not generation.finished:
                        self.cache.note_drawing(key)
                        await self.make(spec, prompt, generation, entry)
            except (UnpaidError, Timeout):
                raise UnpaidError(self.need(key, prompt)) from None
        if rehearsing and self.cache.draws_anew:
            self.resumed.add(key)
        return generation

    async def _earlier_html(self, spec: DesignSpec) -> str:
        if not (self._show_first and spec.first_of_task):
            return ""
        try:
            first = await self._generation(DesignSpec(spec.first_of_task, spec.sample))
        except UnpaidError as unpaid:
            own = self.need(key_of(self._identity, spec.brief.prompt, spec.sample), spec.brief.prompt)
            raise UnpaidError(*unpaid.needs, own) from None
        # As stored, since the prompt that holds it is the key of a paid design.
        return first.html
