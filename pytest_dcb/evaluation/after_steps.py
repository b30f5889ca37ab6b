"""Decides the criteria that have steps: one load for each list of steps, with the result kept in the store."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from pytest_dcb.browser.actions import Interaction
from pytest_dcb.browser.blocked import ruinous_loss
from pytest_dcb.browser.capture import Capture
from pytest_dcb.browser.renderer import Identity, Renderer, Rendering
from pytest_dcb.design import Design
from pytest_dcb.errors import BrokenDesignError, IncompleteError
from pytest_dcb.evaluation.display import display_of
from pytest_dcb.evaluation.steps import StepRunner, describe
from pytest_dcb.store import key_of
from pytest_dcb.suite import Brief, Check, Criterion
from pytest_dcb.suite.model import Step
from pytest_dcb.verdicts.craft.stubs import stub_reason
from pytest_dcb.verdicts.judge_prompt import StepsTaken
from pytest_dcb.verdicts.rules import Rules
from pytest_dcb.verdicts.verdict import Verdict

_PASSING_TEXTS = 20


class _Findings(Struct):
    failure: str = ""
    verdicts: dict[str, Verdict] = {}
    passing_texts: list[str] = []
    rendering: str = ""


class StepsResult(NamedTuple):
    identity: Identity
    failure: str
    """Why the steps could not be done. Every criterion that has them is then unmet."""
    verdicts: dict[str, Verdict]
    taken: StepsTaken
    rendering: str
    """A digest of what the page showed after the steps."""


def by_steps(criteria: Sequence[Criterion]) -> list[list[Criterion]]:
    """The criteria that have steps, in groups with the same ones."""
    groups: dict[str, list[Criterion]] = {}
    for criterion in criteria:
        if criterion.steps:
            groups.setdefault(key_of(criterion.steps), []).append(criterion)
    return list(groups.values())


def narrowed(brief: Brief, steps: Sequence[Step] = ()) -> Brief:
    """The brief with only the criteria about one state of the page. Those of another must not claim its figures."""
    return replace(brief, criteria=[c for c in brief.criteria if c.steps == list(steps)], shared=0)


class AfterSteps:
    """One design after one list of steps."""

    def __init__(self, renderer: Renderer, design: Design, brief: Brief, steps: Sequence[Step]) -> None:
        self._renderer, self._design, self._brief = renderer, design, narrowed(brief, steps)
        self._display, self._described = display_of(brief), [describe(step) for step in steps]
        self._runner = StepRunner(steps, self._brief)
        self._interaction = Interaction(key_of(steps), self._runner.perform)

    async def result(self, *, screenshot: bool) -> StepsResult:
        """Raises `IncompleteError` if the page is not at fault, as when a step needs a blocked script."""
        store, identity = self._renderer.store, self._identity()
        if (findings := store.get("findings", self._key(identity.capture_key), _Findings)) is None:
            try:
                rendering = await self._renderer.load(self._design, self._display, self._interaction, screenshot)
            except BrokenDesignError as fault:
                findings, key = _Findings(f"{self._runner.current} failed: {fault}"), self._identity().capture_key
            else:
                findings, key = self._findings(rendering), rendering.key
                self._design = rendering.identity.design if rendering.identity else self._design
            store.put("findings", self._key(key), findings)
            identity = self._identity()
        taken = StepsTaken(self._described, findings.passing_texts)
        return StepsResult(identity, findings.failure, findings.verdicts, taken, findings.rendering)

    async def render(self) -> Rendering:
        """With a screenshot, for the judge."""
        return await self._renderer.render(self._design, self._display, self._interaction, screenshot=True)

    def _identity(self) -> Identity:
        return self._renderer.identify(self._design, self._display, self._interaction)

    def _key(self, capture_key: str) -> str:
        # Whether a page counts as hanging depends on its time limit.
        return key_of(capture_key, self._brief.digest, self._renderer.options.page_seconds)

    def _findings(self, rendering: Rendering) -> _Findings:
        runner, capture = self._runner, rendering.capture
        if loss := ruinous_loss(capture, rendering.identity.design if rendering.identity else None):
            raise IncompleteError(f"after {runner.current} {loss}")
        if runner.failure:
            return _Findings(runner.failure)
        if capture.excess or capture.blank:
            thrown = f". It threw {capture.errors[-1]}" if capture.errors else ""
            return _Findings(f"after {runner.current} the page {capture.excess or 'is blank'}{thrown}")
        rules = Rules(capture, self._brief)
        verdicts = {c.id: self._decide(rule, rules) for c in self._brief.criteria if (rule := c.rule)}
        lasting = {run.text for page in (runner.before, capture) for run in page.texts}
        passing = dict.fromkeys(
            run.text[:300] for page in runner.moments for run in page.texts if run.text not in lasting
        )
        return _Findings("", verdicts, list(passing)[:_PASSING_TEXTS], key_of(capture.digest, list(passing)))

    def _decide(self, rule: Check, rules: Rules) -> Verdict:
        """The verdict has no place, since the report's picture is of the page before the steps."""
        verdict, when = rules.decide(rule), "after"
        # A criterion may ask for an error message, but a page that crashed must not pass by showing nothing wrong.
        stub = stub_reason(rules.craft.capture, rules.craft.lines, self._brief.prompt)
        if verdict and stub and Rules(Capture(), self._brief).decide(rule):
            verdict = Verdict(False, stub)
        # What the last step brings up for a moment counts as shown, as a toast does.
        if not verdict and self._runner.moments and not any(leaf.conditional for leaf in rule.leaves):
            before, *moments = (
                Rules(page, self._brief).decide(rule) for page in (self._runner.before, *self._runner.moments)
            )
            if not before and any(moments):
                verdict, when = next(filter(None, moments)), "for a moment after"
        return Verdict(verdict.met, f"{when} {self._described[-1]}: {verdict.evidence}")
