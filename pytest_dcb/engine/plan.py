"""Everything that a run needs, loaded and checked before any work."""

from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from pytest_dcb.browser.renderer import Renderer
from pytest_dcb.design import Design
from pytest_dcb.engine.jobs import Job, Selection, info_of, specs_for
from pytest_dcb.engine.rivals import Rivals, gather_rivals
from pytest_dcb.engine.settings import Settings
from pytest_dcb.errors import BrokenDesignError, UsageError
from pytest_dcb.llm.client import Client
from pytest_dcb.run import DesignKey, DesignResult, Run, SuiteInfo, load_run
from pytest_dcb.scores.gate import Gate
from pytest_dcb.scores.limits import parse_max_drops, parse_minimums
from pytest_dcb.similarity import load_scorer
from pytest_dcb.sources.generated import GeneratedSource, Workshop
from pytest_dcb.sources.resolve import Resolver, SourceHook, resolve_models
from pytest_dcb.sources.variants import endpoint_for
from pytest_dcb.store import Store
from pytest_dcb.suite import Brief, Criterion, load_suite
from pytest_dcb.verdicts.judge import Judge
from pytest_dcb.verdicts.verdict import Verdict
from pytest_dcb.version import code_version

_ASSETS_LISTED = 10


@dataclass(frozen=True)
class Work:
    """What one selection of cases takes."""

    jobs: list[Job]
    run: Run
    """The run to be, holding only the results that a frozen panel brought."""


class Plan:
    def __init__(self, settings: Settings, hook: SourceHook = lambda kind, name: None) -> None:
        self.settings = settings
        self.store = Store(settings.store)
        self.suite = load_suite(settings.suite)
        self.client = Client(settings.concurrency, settings.budget)
        self.workshop = Workshop(self.store, self.client, self._problems_of, settings.refresh, settings.resume)
        resolver = Resolver(settings.cwd, settings.project, self.workshop, hook)
        self.models = resolve_models(settings.model, settings.labs, resolver)
        self.generated = {m.name: m.source for m in self.models if isinstance(m.source, GeneratedSource)}
        self.judge = None
        if settings.judge:
            self.judge = Judge(endpoint_for(settings.judge, settings.project), self.client, self.store)
        self.scorer = load_scorer(settings.encoder, self.store)
        if settings.budget is not None and self.scorer.paid:
            raise UsageError("--dcb-budget cannot count a Gemini encoder's requests. Drop the budget or the encoder.")
        baseline = load_run(settings.baseline) if settings.baseline else None
        minimums, max_drops = parse_minimums(settings.min), parse_max_drops(settings.max_drop)
        self.gate = Gate(minimums, baseline, settings.alpha, settings.tolerance, settings.max_broken, max_drops)
        self.briefs = self._chosen_briefs()

    @cached_property
    def renderer(self) -> Renderer:
        """Not looked for until it is needed, so that collecting works without a browser."""
        return self.new_renderer()

    def new_renderer(self) -> Renderer:
        """A camera serves one event loop."""
        settings = self.settings
        return Renderer(
            self.store, browser=settings.browser, allow_hosts=settings.allow_host, page_seconds=settings.page_timeout
        )

    @property
    def judged(self) -> bool:
        return self.judge is not None

    async def _problems_of(self, page: Design) -> list[str]:
        screenshot = self.judged or self.settings.report is not None or self.scorer.needs_screenshot
        try:
            capture = (await self.renderer.render(page, screenshot=screenshot)).capture
        except BrokenDesignError:
            # The method sends back only what throws. A page that hangs is scored as broken.
            return []
        blocked = [
            f"It asked for the {request.kind} {request.url[:200]}, which is blocked. Use no external asset."
            for request in capture.blocked[:_ASSETS_LISTED]
        ]
        return [*(f"It threw {error}" for error in capture.errors), *blocked]

    def can_decide(self, criterion: Criterion) -> bool:
        return self.judged or criterion.rule is not None

    def whole_selection(self) -> Selection:
        return Selection(
            [
                (DesignKey(model.name, brief.id, sample), [criterion.id for criterion in brief.criteria])
                for brief in self.briefs
                for model in self.models
                for sample in range(1, self.settings.samples + 1)
            ]
        )

    def work_for(self, selection: Selection) -> Work:
        """Raises `UsageError` if the selection cannot be scored or gated as asked."""
        models, specs = {model.name: model for model in self.models}, specs_for(self.briefs)
        jobs = []
        for key, chosen in [*selection.cases, *((key, []) for key in selection.fixtures_only)]:
            spec = specs(key.brief, key.sample)
            jobs.append(Job(models[key.model], spec, [c for c in spec.brief.criteria if c.id in chosen]))
        scored = jobs[: len(selection.cases)]
        run = self._outline(scored)
        rivals = gather_rivals(self.settings, self.suite, run, scored)
        run.models += rivals.models
        run.designs, run.panel_caveat = rivals.results, rivals.caveat
        if scored and self.gate.baseline:
            self.gate.require_usable(self._foreseen(run, scored, rivals))
        position = {brief.id: place for place, brief in enumerate(self.briefs)}
        # Rivals are made beside the designs that they meet, so a run that is cut short still has pairs.
        return Work(sorted([*jobs, *rivals.jobs], key=lambda job: position[job.key.brief]), run)

    def _chosen_briefs(self) -> list[Brief]:
        tasks = list(self.suite.tasks.values())[: self.settings.tasks]
        if shard := self.settings.shard_of:
            if shard[1] > len(tasks):
                raise UsageError(f"--dcb-shard asks for {shard[1]} shards of {len(tasks)} tasks. Use fewer shards.")
            tasks = tasks[shard[0] - 1 :: shard[1]]
        return [brief for task in tasks for brief in task]

    def _outline(self, jobs: list[Job]) -> Run:
        suite, settings = self.suite, self.settings
        names, briefs = {job.model.name for job in jobs}, {job.key.brief for job in jobs}
        all_cases = sum(1 + len(brief.criteria) for brief in suite.briefs) * len(names) * settings.samples
        return Run(
            suite=SuiteInfo(suite.name, suite.version, suite.digest, len(suite.briefs), suite.builtin),
            scorer=self.scorer.name,
            judge=self.judge.name if self.judge else None,
            judge_all=settings.judge_all,
            rules=code_version(),
            browser=self.renderer.browser_version,
            same_lab=settings.same_lab,
            samples=settings.samples,
            subset=sum(1 + len(job.criteria) for job in jobs) < all_cases,
            shard=settings.shard_of,
            models=[info_of(model, "subject") for model in self.models if model.name in names],
            briefs=[brief for brief in self.briefs if brief.id in briefs],
        )

    def _foreseen(self, run: Run, jobs: list[Job], rivals: Rivals) -> Run:
        """The run as it would be if every design worked, for the gate to check its baseline against."""
        met = Verdict(True, "")
        designs = [
            DesignResult(*job.key, verdicts={c.id: met for c in job.criteria if self.can_decide(c)})
            for job in [*jobs, *rivals.jobs]
        ]
        return replace(run, designs=[*run.designs, *designs])
