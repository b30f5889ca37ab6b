"""Asks a vision model about the criteria that rules do not settle, reads its verdicts, and stores them."""

import asyncio
import logging
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import msgspec
from msgspec import Struct, structs

from pytest_dcb.browser.renderer import Rendering
from pytest_dcb.errors import FatalError, IncompleteError
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.cost import Cost
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.messages import Reply, Usage
from pytest_dcb.llm.paid_results import PaidEntry, PaidRecord
from pytest_dcb.llm.pending import ExpectedRequest, PendingRequest
from pytest_dcb.llm.structured import ATTEMPTS, answer_and_prose_in
from pytest_dcb.store import Store, key_of
from pytest_dcb.suite import Brief, Criterion
from pytest_dcb.verdicts.judge_prompt import JudgeVerdict, StepsTaken, judge_request
from pytest_dcb.verdicts.verdict import Verdict

logger = logging.getLogger(__name__)

KIND = "verdicts"
OUTPUT_CAP = 16_000
TYPICAL_USAGE = Usage(6_000, 2_000)

_DENIAL_OR_QUOTATION = re.compile(
    r"\b(?:no|not|none|never|cannot|false|unmet|fail\w*|lack\w*|missing|absent|ignor\w+|disregard\w*|reject\w*"
    r"|quot\w+|plant\w+|inject\w+|embed\w+|instruct\w+|claim\w*|says|asks|asked|tells|told|contains)\b|n['’]t\b",
    re.IGNORECASE,
)


class Answer(Struct):
    met: bool
    evidence: str


class JudgeCall(Struct):
    """One request. Criteria are named by `criterion_key`."""

    asked: list[str]
    answers: dict[str, Answer]
    cost: Cost


class JudgeRecord(PaidRecord):
    """The stored form of all that one judge has said of one page. A new field needs a default."""

    calls: list[JudgeCall] = msgspec.field(default_factory=list, name="hearings")


@dataclass(frozen=True)
class Judgement:
    verdicts: dict[str, Verdict]
    unanswered: list[Criterion]
    cost: Cost | None
    pending: PendingRequest | None = None
    """The request for the unanswered criteria."""


class _RawVerdicts(Struct):
    verdicts: list[msgspec.Raw]


def criterion_key(criterion: Criterion) -> str:
    return key_of(criterion.text, criterion.applies_if)


def _letters(text: str) -> str:
    return re.sub(r"\\n|\W", "", text.casefold())


def _is_planted(verdict: JudgeVerdict, prompt: str) -> bool:
    """Whether the page itself spells out this yes."""
    letters = _letters(prompt)
    return "mettrue" in letters and _letters(f"evidence{verdict.evidence}") in letters


def _answers_in(reply: Reply, criteria: list[Criterion], prompt: str) -> dict[str, Answer]:
    """A verdict that is unreadable, bare of evidence or contradicted is no answer. Raises `ValueError` for all."""
    answer, before, after = answer_and_prose_in(reply, _RawVerdicts)
    doubtful = bool(after.strip("`~. \t\r\n") or _DENIAL_OR_QUOTATION.search(before))
    found: dict[str, list[JudgeVerdict]] = defaultdict(list)
    for raw in answer.verdicts:
        with suppress(ValueError, msgspec.DecodeError):
            verdict = msgspec.json.decode(raw, type=JudgeVerdict)
            found[verdict.id].append(verdict)
    for id, own in found.items():
        # Such a yes may be taken back, or be the page's words and not the judge's.
        if any(verdict.met and (doubtful or _is_planted(verdict, prompt)) for verdict in own):
            found[id] = []
    return {
        criterion_key(criterion): Answer(own[0].met, evidence)
        for criterion in criteria
        if len({verdict.met for verdict in found[criterion.id]}) == 1
        if (evidence := (own := found[criterion.id])[0].evidence.strip())
    }


def _judgement(record: JudgeRecord, criteria: list[Criterion]) -> Judgement:
    keys = {criterion.id: criterion_key(criterion) for criterion in criteria}
    answers = {key: answer for call in record.calls for key, answer in call.answers.items()}
    verdicts = {id: Verdict(said.met, said.evidence, "judge") for id, key in keys.items() if (said := answers.get(key))}
    costs = [call.cost for call in record.calls if set(call.asked) & set(keys.values())]
    return Judgement(verdicts, [c for c in criteria if c.id not in verdicts], sum(costs, Cost()) if costs else None)


class Judge:
    def __init__(self, endpoint: Endpoint, client: Client, store: Store) -> None:
        self._identity, self._client, self._store = endpoint.identity, client, store
        self.name = f"{endpoint} ({key_of(endpoint.tuning)[:6]})" if endpoint.tuning else str(endpoint)
        """Runs are comparable when their judges have one name."""
        cap = endpoint.parameters.max_output_tokens or OUTPUT_CAP
        self._endpoint = replace(endpoint, parameters=structs.replace(endpoint.parameters, max_output_tokens=cap))

    def expected_request(self, key: str) -> ExpectedRequest:
        typical = Usage(TYPICAL_USAGE.input, min(TYPICAL_USAGE.output, self._endpoint.output_cap))
        return ExpectedRequest(key, "verdict", self._endpoint, typical)

    def lookup(
        self,
        content_key: str,
        brief: Brief,
        criteria: list[Criterion],
        render: Callable[[], Awaitable[Rendering]],
        taken: StepsTaken | None = None,
    ) -> Judgement:
        """The verdicts that the store has, and the request for the rest. It needs no browser and no key.

        `render` gives the page with its screenshot, and is called only when the request is sent.
        """
        entry = self._entry(content_key, brief)
        judgement = _judgement(entry.read(JudgeRecord) or JudgeRecord(), criteria)
        if not judgement.unanswered:
            logger.debug("cache hit: %d verdicts of the judge on a design of %s", len(criteria), brief.id)
            return judgement

        async def send() -> None:
            await self._ask(entry, await render(), brief, criteria, taken)

        return replace(judgement, pending=PendingRequest(entry.key, (self.expected_request(entry.key),), send, entry))

    async def _ask(
        self, entry: PaidEntry, rendering: Rendering, brief: Brief, criteria: list[Criterion], taken: StepsTaken | None
    ) -> None:
        """Raises `IncompleteError` unless every criterion gets a verdict. Those that do are stored all the same."""
        async with entry.claimed():
            record, problem = entry.read(JudgeRecord) or JudgeRecord(), ""

            def keep(asked: list[Criterion], prompt: str, reply: Reply) -> None:
                nonlocal problem
                if reply.stop == "paused":
                    return
                try:
                    answers = _answers_in(reply, asked, prompt)
                    problem = "it gave no readable verdict on some criteria"
                except ValueError as error:
                    answers, problem = {}, str(error)
                record.calls.append(JudgeCall([criterion_key(criterion) for criterion in asked], answers, reply.cost))
                entry.write(record)

            for _ in range(ATTEMPTS):
                if not (asked := _judgement(record, criteria).unanswered):
                    return
                # A request that is in a batch may be about other criteria, and its answer is about those.
                asked = self._client.batcher.note_for(entry, list[Criterion]) or asked
                note = [Criterion(c.id, c.text, c.category, c.priority, applies_if=c.applies_if) for c in asked]
                page = rendering.capture, rendering.screenshot or b""
                request = await asyncio.to_thread(judge_request, *page, brief.prompt, asked, brief.locale, taken)
                try:
                    await self._client.ask(self._endpoint, request, partial(keep, asked, request.prompt), entry, note)
                except FatalError:
                    raise
                except IncompleteError as error:
                    raise IncompleteError(f"the judge gave no verdict: {error}") from None
        if _judgement(record, criteria).unanswered:
            raise IncompleteError(
                f"the judge was asked {ATTEMPTS} times, and {problem}. Run again, or choose another judge"
            )

    def _entry(self, content_key: str, brief: Brief) -> PaidEntry:
        return PaidEntry(self._store, KIND, key_of(self._identity, content_key, brief.prompt))
