"""A hosted model in the benchmark's harness: one wrapper, one tool, continuations and repairs."""

from pytest_dcb.design import Design
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.messages import Reply, Request, Tool, Usage
from pytest_dcb.llm.paid_results import PaidEntry
from pytest_dcb.llm.pending import Need, UnpaidError
from pytest_dcb.sources.base import DesignSpec
from pytest_dcb.sources.generated import GeneratedSource, Generation, Round, Workshop
from pytest_dcb.sources.prompt import AS_TEXT, BY_TOOL, TOOL_NAME
from pytest_dcb.sources.replies import ParsedReply, parse_reply

MAX_CONTINUATIONS, MAX_REPAIRS = 4, 3
TYPICAL_OUTPUT_TOKENS = 20_000

TOOL = Tool(
    TOOL_NAME,
    "Hand over the finished design.",
    {
        "type": "object",
        "properties": {"html": {"type": "string", "description": "The standalone HTML document."}},
        "required": ["html"],
        "additionalProperties": False,
    },
)

_CONTINUE = (
    "Your document was cut off at the output limit. Hand over only the rest of it, "
    "starting with the very next character. Repeat nothing."
)
_NOTHING_CAME = "You reached the output limit before any of the document arrived. Be briefer."


class HostedSource(GeneratedSource):
    hosted = True

    def __init__(self, workshop: Workshop, endpoint: Endpoint, *, tool: bool = True, show_first: bool = False) -> None:
        super().__init__(workshop, endpoint.identity, reusable=True, show_first=show_first)
        self._endpoint = endpoint
        self._tool = TOOL if tool else None
        self.hand_over = BY_TOOL if tool else AS_TEXT

    def need(self, key: str, prompt: str) -> Need:
        output = min(TYPICAL_OUTPUT_TOKENS, self._endpoint.output_cap)
        return Need(key, self._endpoint, Usage(len(prompt + self._endpoint.system) // 3, output))

    async def make(self, spec: DesignSpec, prompt: str, generation: Generation, entry: PaidEntry) -> None:
        def keep(reply: Reply) -> None:
            generation.paused = reply if reply.stop == "paused" else None
            if not generation.paused:
                generation.rounds.append(Round(reply))
                generation.cost += reply.cost
            entry.write(generation)

        exchanges: list[tuple[Reply, str]] = []
        html = start = ""
        continuations = repairs = 0
        while True:
            # The rounds that an earlier run stored are gone through again, and not asked for again.
            if len(exchanges) == len(generation.rounds):
                if self._workshop.rehearsing:
                    raise UnpaidError
                ask = Request(prompt, tool=self._tool, exchanges=exchanges, paused=generation.paused)
                await self._workshop.client.ask(self._endpoint, ask, keep)
            round = generation.rounds[len(exchanges)]
            draft = parse_reply(round.reply, start)
            html = draft.text if draft.state == "whole" else html
            if draft.state == "cut":
                start, continuations = draft.text, continuations + 1
            else:
                start, continuations, repairs = "", 0, repairs + 1
            if continuations <= MAX_CONTINUATIONS and repairs <= MAX_REPAIRS:
                round.feedback = round.feedback or await self._feedback(draft)
            if not round.feedback:
                break
            # No provider takes back a call that is not whole, so what came of it goes back as text.
            as_text = Reply("done", draft.piece if draft.piece.strip() else "(nothing usable)")
            exchanges.append((round.reply if draft.state == "whole" else as_text, round.feedback))
        # A repair that fails leaves the page as it was.
        generation.finished, generation.html = True, html
        if not html:
            still_cut = f"the document was still cut off at the output limit after {MAX_CONTINUATIONS} continuations"
            generation.fault = still_cut if draft.state == "cut" else draft.text
        entry.write(generation)

    async def _feedback(self, draft: ParsedReply) -> str:
        """Empty if there is nothing more to ask."""
        if draft.state == "cut":
            return _CONTINUE if draft.text else f"{_NOTHING_CAME} {self.hand_over}"
        if draft.state == "malformed":
            return f"Your tool call could not be read: it needs valid JSON with one string, `html`. {self.hand_over}"
        if draft.state == "whole" and (problems := await self._workshop.problems_of(Design(draft.text))):
            listed = "".join(f"- {problem}\n" for problem in problems)
            return f"The page has problems when it loads:\n{listed}Repair them, and keep the design. {self.hand_over}"
        return ""
