"""Gets a design from a hosted model: one tool call, continued if it is cut off and sent back if it throws.

Where the server cannot deliver a tool call, the design is asked for as plain text.
"""

import logging
from functools import partial

from pytest_dcb.design import Design
from pytest_dcb.llm.endpoint import PROVIDERS, Endpoint
from pytest_dcb.llm.messages import Reply, Request, Tool, Usage
from pytest_dcb.llm.paid_results import PaidEntry
from pytest_dcb.llm.pending import ExpectedRequest
from pytest_dcb.sources.base import DesignSpec
from pytest_dcb.sources.generated import GeneratedSource, Generation, GenerationContext, Round, Step
from pytest_dcb.sources.prompt import AS_TEXT, by_tool
from pytest_dcb.sources.replies import ParsedReply, parse_reply
from pytest_dcb.suite.prompting import TOOL_NAME

logger = logging.getLogger(__name__)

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
_STILL_CUT = f"the document was still cut off at the output limit after {MAX_CONTINUATIONS} continuations"


class HostedSource(GeneratedSource):
    hosted = True

    def __init__(
        self, context: GenerationContext, endpoint: Endpoint, *, tool: bool = True, show_first: bool = False
    ) -> None:
        super().__init__(context, endpoint.identity, reusable=True, show_first=show_first)
        self._endpoint = endpoint
        self._tool = Tool(context.prompting.tool, TOOL.description, TOOL.parameters) if tool else None
        self.hand_over = by_tool(context.prompting.tool) if tool else AS_TEXT

    def expected_request(self, key: str, prompt: str) -> ExpectedRequest:
        output = min(TYPICAL_OUTPUT_TOKENS, self._endpoint.output_cap)
        return ExpectedRequest(key, "design", self._endpoint, Usage(len(prompt + self._endpoint.system) // 3, output))

    async def next_step(self, spec: DesignSpec, prompt: str, generation: Generation) -> Step | None:
        """Replays the stored replies, to see whether the conversation is over."""
        exchanges: list[tuple[Reply, str]] = []
        plain_exchanges: list[tuple[Reply, str]] = []
        tool_failed = False
        html = start = ""
        continuations = repairs = 0
        for round in generation.rounds:
            parsed = parse_reply(round.reply, start)
            if self._tool and not tool_failed and self._is_lost_call(round.reply, parsed):
                # The same question is asked again, so the model is charged no repair.
                tool_failed = True
                continue
            # A repair that fails leaves the page as it was.
            html = parsed.text if parsed.state == "whole" else html
            if parsed.state == "cut":
                start, continuations = parsed.text, continuations + 1
            else:
                start, continuations, repairs = "", 0, repairs + 1
            if continuations <= MAX_CONTINUATIONS and repairs <= MAX_REPAIRS:
                round.feedback = round.feedback or await self._feedback(parsed, spec)
            if not round.feedback:
                generation.finished, generation.html = True, html
                if not html:
                    generation.fault = _STILL_CUT if parsed.state == "cut" else parsed.text
                return None
            # No provider takes back a call that is not whole, so what came of it goes back as text.
            as_text = Reply("done", parsed.piece if parsed.piece.strip() else "(nothing usable)")
            exchanges.append((round.reply if parsed.state == "whole" else as_text, round.feedback))
            said = Reply("done", parsed.text) if parsed.state == "whole" else as_text
            plain_exchanges.append((said, round.feedback.replace(self.hand_over, AS_TEXT)))
        if tool_failed:
            request = Request(self._without_tool(prompt), exchanges=plain_exchanges, paused=generation.paused)
        else:
            request = Request(prompt, tool=self._tool, exchanges=exchanges, paused=generation.paused)
        return partial(self._ask, request, generation)

    def _is_lost_call(self, reply: Reply, parsed: ParsedReply) -> bool:
        """Whether the server refused the tool or kept the call back. Asking by tool again would end the same way."""
        is_cut_unseen = parsed.state == "cut" and not parsed.piece
        return reply.stop == "malformed" or (is_cut_unseen and not PROVIDERS[self._endpoint.provider].streams_calls)

    def _without_tool(self, prompt: str) -> str:
        if prompt.endswith(self.hand_over):
            return prompt.removesuffix(self.hand_over) + AS_TEXT
        return f"{prompt}\n\nYou have no tool here. {AS_TEXT}"

    async def _ask(self, request: Request, generation: Generation, entry: PaidEntry) -> None:
        def keep(reply: Reply) -> None:
            generation.paused = reply if reply.stop == "paused" else None
            if not generation.paused:
                generation.rounds.append(Round(reply))
                generation.cost += reply.cost
            entry.write(generation)

        if self._tool and not request.tool:
            logger.warning("%s delivered no tool call, so a design is asked for as plain text", self._endpoint)
        await self._context.client.ask(self._endpoint, request, keep, entry)

    async def _feedback(self, parsed: ParsedReply, spec: DesignSpec) -> str:
        """Empty if there is nothing more to ask."""
        if parsed.state == "cut":
            return _CONTINUE if parsed.text else f"{_NOTHING_CAME} {self.hand_over}"
        if parsed.state == "malformed":
            return f"Your tool call could not be read: it needs valid JSON with one string, `html`. {self.hand_over}"
        page = Design(parsed.text).opened_at(spec.brief.route)
        if parsed.state == "whole" and (problems := await self._context.load_problems(page, spec.brief)):
            listed = "".join(f"- {problem}\n" for problem in problems)
            return f"The page has problems when it loads:\n{listed}Repair them, and keep the design. {self.hand_over}"
        return ""
