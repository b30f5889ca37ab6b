"""The Evaluator: renders a design, applies the rules, asks the judge and computes the signature, with caching."""

import asyncio
import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from importlib import import_module
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from pytest_dcb.browser.blocked import minor_losses, repair_request
from pytest_dcb.browser.profile import BrowserOptions
from pytest_dcb.browser.renderer import Identity, Renderer, Rendering, has_screenshot
from pytest_dcb.components.errors import CompileError, UnsupportedComponentError
from pytest_dcb.design import Design
from pytest_dcb.display import Display
from pytest_dcb.errors import BrokenDesignError, FatalError, IncompleteError, UsageError
from pytest_dcb.evaluation.after_steps import AfterSteps, by_steps, narrowed
from pytest_dcb.evaluation.display import display_of
from pytest_dcb.evaluation.result import Evaluation
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.pending import PendingRequest, execute
from pytest_dcb.similarity import Scorer, Signature, load_scorer
from pytest_dcb.store import Store, key_of
from pytest_dcb.suite import Brief, Criterion
from pytest_dcb.verdicts.craft import why_broken, why_damaged
from pytest_dcb.verdicts.judge import Judge, Judgement
from pytest_dcb.verdicts.rules import Rules
from pytest_dcb.verdicts.verdict import Verdict

logger = logging.getLogger(__name__)

_ASSETS_LISTED = 10


class _Analysis(Struct):
    """The rules' verdicts and the signature of a capture. Stored whole, so a cached run reads one small entry."""

    capture_key: str
    rendering: str
    signature: Signature | None
    verdicts: dict[str, Verdict]
    losses: list[str]
    broken: str = ""
    """Why the page is no design for its brief. It then has no signature and no verdicts."""
    damaged: str = ""


@cache
def _import_solver_in_background() -> None:
    """Matching will need it, and its slow import can pass while the browser works."""
    threading.Thread(target=import_module, args=["scipy.optimize"]).start()


class Evaluator:
    """Holds one warm browser, one client for paid requests, the scorer and the judge. Use it with `async with`."""

    def __init__(
        self,
        store: Store,
        browser: BrowserOptions | None = None,
        *,
        encoder: str | None = None,
        judge: Endpoint | None = None,
        judge_all: bool = False,
        client: Client | None = None,
    ) -> None:
        self.store, self.client, self.renderer = store, client or Client(), Renderer(store, browser)
        self.judge = Judge(judge, self.client, store) if judge else None
        self.screenshots: Literal["none", "half", "full"] = "none"
        """Whether to leave a screenshot of every design in the store, for a report."""
        self._encoder, self._judge_all = encoder, judge_all

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        async with self.renderer, self.client:
            pass

    @cached_property
    def scorer(self) -> Scorer:
        return load_scorer(self._encoder, self.store, self.client)

    def require_countable_costs(self) -> None:
        """Raises `UsageError` for a mistake in the encoder's name, or if the budget could not be kept."""
        if self.scorer.paid and self.client.budget:
            raise UsageError("--dcb-budget cannot count a Gemini encoder's requests. Drop the budget or the encoder.")

    def can_decide(self, criterion: Criterion) -> bool:
        return self.judge is not None or criterion.rule is not None

    async def lookup(
        self,
        design: Design,
        brief: Brief | None = None,
        criteria: Sequence[Criterion] = (),
        *,
        display: Display | None = None,
    ) -> Evaluation:
        """Evaluate as far as is free. The result's `pending` is the paid request that the rest waits for.

        `criteria` are those of the brief to decide. With a brief, a page that is no design for it is broken,
        whatever the criteria. `display` is for a page with no brief to say how it is shown.
        Raises only `FatalError`: other faults are in the result.
        """
        display = display or display_of(brief)
        try:
            return await self._lookup(design, brief, criteria, display)
        except (BrokenDesignError, IncompleteError) as fault:
            return self.failure(fault, criteria, self.renderer.identify(design, display).design)

    async def evaluate(
        self,
        design: Design,
        brief: Brief | None = None,
        criteria: Sequence[Criterion] = (),
        *,
        display: Display | None = None,
    ) -> Evaluation:
        """As `lookup`, and pays for what is pending."""

        async def look_up() -> Evaluation:
            nonlocal design
            evaluation = await self.lookup(design, brief, criteria, display=display)
            # A local server may answer otherwise each time, and each answer would be judged anew.
            design = evaluation.design or design
            return evaluation

        try:
            return await execute(look_up)
        except FatalError:
            raise
        except (BrokenDesignError, IncompleteError) as fault:
            # The verdicts that did arrive are kept.
            evaluation = await self.lookup(design, brief, criteria, display=display)
            if evaluation.pending:
                evaluation.reason, evaluation.pending = str(fault), None
            return evaluation

    def failure(
        self, fault: BrokenDesignError | IncompleteError, criteria: Sequence[Criterion], design: Design | None = None
    ) -> Evaluation:
        """A broken design meets no criterion, and one in error has no verdicts. A `FatalError` is raised again."""
        if isinstance(fault, FatalError):
            raise fault
        evaluation = Evaluation("error", str(fault), design, skipped=self.skipped(criteria))
        if isinstance(fault, BrokenDesignError):
            unmet = Verdict(False, f"the design is broken: {fault}", "broken")
            evaluation.status, evaluation.verdicts = "broken", {c.id: unmet for c in criteria if self.can_decide(c)}
        return evaluation

    def skipped(self, criteria: Sequence[Criterion]) -> list[str]:
        return [criterion.id for criterion in criteria if not self.can_decide(criterion)]

    async def load_problems(self, design: Design, brief: Brief | None = None) -> list[str]:
        """What a model is asked to repair: the errors that its page throws, and the assets that are blocked."""
        try:
            capture = (await self._render(design, display_of(brief), judged=self.judge is not None)).capture
        except (CompileError, UnsupportedComponentError) as fault:
            return [fault.problem]
        except BrokenDesignError:
            # The method sends back only what throws. A page that hangs is scored as broken.
            return []
        blocked = [repair_request(request, self.renderer.allows_cdns) for request in capture.blocked[:_ASSETS_LISTED]]
        return [*(f"It threw {error}" for error in capture.errors), *blocked]

    async def take_screenshot(self, design: Design, display: Display, *, half: bool) -> str:
        """The key of the design's screenshot in the store, or "" if the page cannot be shown."""
        with suppress(BrokenDesignError, IncompleteError):
            rendering = await self.renderer.render(design, display, screenshot=True, half=half)
            rendering.require_scorable()
            return rendering.key
        return ""

    async def _render(self, design: Design, display: Display, *, judged: bool) -> Rendering:
        """Takes any screenshot that a later step needs now, to save a second load."""
        full = judged or self.scorer.needs_screenshot or self.screenshots == "full"
        return await self.renderer.render(design, display, screenshot=full or self.screenshots == "half", half=not full)

    async def _lookup(
        self, design: Design, brief: Brief | None, criteria: Sequence[Criterion], display: Display
    ) -> Evaluation:
        identity, judged = self.renderer.identify(design, display), bool(self.judge and brief and criteria)
        if not (analysis := self._stored_analysis(identity.capture_key, brief)):
            rendering = await self._render(design, display, judged=judged)
            rendering.require_scorable()
            identity = rendering.identity or identity
            analysis = self._stored_analysis(rendering.key, brief) or self._apply_rules(rendering, brief)
            if not (analysis.signature or analysis.broken):
                if self.scorer.paid:
                    return self._awaiting_encoder(rendering, analysis, identity, brief, criteria)
                await self._sign(rendering, analysis, brief)
            # Not sooner, or it would delay the first result.
            asyncio.get_running_loop().call_later(0.1, _import_solver_in_background)
        if analysis.broken:
            evaluation = self.failure(BrokenDesignError(analysis.broken), criteria, identity.design)
            # It did render, so the report can show what is wrong with it.
            evaluation.capture_key = analysis.capture_key
            return evaluation
        evaluation = Evaluation(
            design=identity.design,
            verdicts={c.id: analysis.verdicts[c.id] for c in criteria if c.id in analysis.verdicts},
            skipped=self.skipped(criteria),
            signature=analysis.signature,
            damaged=analysis.damaged,
            capture_key=analysis.capture_key,
            rendering=analysis.rendering,
            losses=analysis.losses,
        )
        if brief is None:
            return evaluation
        if self.judge and (asked := self._for_the_judge(evaluation, [c for c in criteria if not c.steps])):
            render = partial(self._render, identity.design, display, judged=True)
            _add_judgement(evaluation, self.judge.lookup(identity.content_key, brief, asked, render))
        for group in by_steps([c for c in criteria if self.can_decide(c)]):
            await self._add_after_steps(evaluation, identity.design, brief, group)
        return evaluation

    def _analysis_key(self, capture_key: str, brief: Brief | None) -> str:
        return key_of(capture_key, self.scorer.name, brief.digest if brief else None)

    def _stored_analysis(self, capture_key: str, brief: Brief | None) -> _Analysis | None:
        if self.screenshots != "none" and not has_screenshot(self.store, capture_key, half=self.screenshots == "half"):
            return None
        if analysis := self.store.get("findings", self._analysis_key(capture_key, brief), _Analysis):
            logger.debug("cache hit: verdicts and signature of capture %s", capture_key)
        return analysis

    def _apply_rules(self, rendering: Rendering, brief: Brief | None) -> _Analysis:
        """The analysis without its signature. That of a broken design is complete, and is stored."""
        capture = rendering.capture
        analysis = _Analysis(rendering.key, capture.digest, None, {}, minor_losses(capture))
        if brief is None:
            return analysis
        first_shown = narrowed(brief)
        rules = Rules(capture, first_shown)
        analysis.broken = why_broken(rules.craft)
        if analysis.broken:
            self.store.put("findings", self._analysis_key(rendering.key, brief), analysis)
        else:
            analysis.damaged = why_damaged(rules.craft)
            analysis.verdicts = {c.id: rules.decide(rule) for c in first_shown.criteria if (rule := c.rule)}
        return analysis

    async def _sign(self, rendering: Rendering, analysis: _Analysis, brief: Brief | None) -> None:
        analysis.signature = await self.scorer.sign(rendering)
        self.store.put("findings", self._analysis_key(rendering.key, brief), analysis)

    def _awaiting_encoder(
        self,
        rendering: Rendering,
        analysis: _Analysis,
        identity: Identity,
        brief: Brief | None,
        criteria: Sequence[Criterion],
    ) -> Evaluation:
        async def send() -> None:
            await self._sign(rendering, analysis, brief)

        pending = PendingRequest(rendering.key, (), send)
        if self.judge and brief and criteria:
            pending = pending.followed_by(self.judge.expected_request(key_of(identity.content_key, brief.prompt)))
        return Evaluation(
            "error", "the encoder was not asked", identity.design, {}, self.skipped(criteria), pending=pending
        )

    async def _add_after_steps(
        self, evaluation: Evaluation, design: Design, brief: Brief, criteria: list[Criterion]
    ) -> None:
        """For criteria that have the same steps."""
        page = AfterSteps(self.renderer, evaluation.design or design, brief, criteria[0].steps)
        result = await page.result(screenshot=self.judge is not None)
        evaluation.design = result.identity.design
        # The gate ignores a judge's change of mind on the same rendering, so that must cover this state too.
        evaluation.rendering = key_of(evaluation.rendering, result.rendering)
        if result.failure:
            # No judge is asked: there is no page after the steps to show it.
            evaluation.verdicts |= {c.id: Verdict(False, result.failure) for c in criteria}
            return
        evaluation.verdicts |= {c.id: result.verdicts[c.id] for c in criteria if c.rule}
        if self.judge and (asked := self._for_the_judge(evaluation, criteria)):
            judgement = self.judge.lookup(result.identity.content_key, brief, asked, page.render, result.taken)
            _add_judgement(evaluation, judgement)

    def _for_the_judge(self, evaluation: Evaluation, criteria: Sequence[Criterion]) -> list[Criterion]:
        # A rule's no gets a second look, since the design may be right in a way that the rule does not know.
        # A craft rule is a measurement, of pixels and contrast that a judge can only guess at.
        by_rule = evaluation.verdicts
        return [c for c in criteria if (self._judge_all or not by_rule.get(c.id)) and not (c.rule and c.rule.final)]


def _add_judgement(evaluation: Evaluation, judgement: Judgement) -> None:
    by_rule = dict(evaluation.verdicts)
    for criterion in judgement.unanswered:
        evaluation.verdicts.pop(criterion.id, None)
    for id, verdict in judgement.verdicts.items():
        evaluation.verdicts[id] = replace(verdict, rule_said=by_rule[id].met) if id in by_rule else verdict
    if judgement.cost:
        evaluation.judge_cost = evaluation.judge_cost + judgement.cost if evaluation.judge_cost else judgement.cost
    if pending := judgement.pending:
        evaluation.pending = evaluation.pending.followed_by(*pending.expected) if evaluation.pending else pending
        evaluation.status, evaluation.reason = "unjudged", "the judge was not asked"
