"""Loads and checks everything that a run's settings name, so that each mistake is found before any work."""

from dataclasses import dataclass, replace
from functools import partial

from pytest_dcb.browser.hosts import hosts_to_allow
from pytest_dcb.browser.profile import BrowserOptions
from pytest_dcb.design import Design
from pytest_dcb.engine.settings import Settings
from pytest_dcb.errors import IncompleteError, UsageError
from pytest_dcb.evaluation import Evaluator
from pytest_dcb.llm.client import Client
from pytest_dcb.run import load_run
from pytest_dcb.scores.gate import Gate
from pytest_dcb.scores.gate_options import parse_max_drops, parse_minimums
from pytest_dcb.sources.base import Model
from pytest_dcb.sources.generated import GeneratedSource, GenerationContext
from pytest_dcb.sources.resolve import Resolver, SourceHook, resolve_models
from pytest_dcb.sources.variants import endpoint_for
from pytest_dcb.store import Store
from pytest_dcb.suite import Brief, Suite, load_suite


@dataclass
class RunSetup:
    settings: Settings
    suite: Suite
    briefs: list[Brief]
    """Those of the chosen tasks and shard, in the suite's fixed order."""
    models: list[Model]
    evaluator: Evaluator
    gate: Gate

    @property
    def generated(self) -> dict[str, GeneratedSource]:
        """The sources that are paid for their designs, by model name."""
        return {model.name: model.source for model in self.models if isinstance(model.source, GeneratedSource)}


def _evaluator_for(settings: Settings) -> Evaluator:
    evaluator = Evaluator(
        Store(settings.store),
        BrowserOptions(
            settings.browser, hosts_to_allow(settings.allow_host, settings.allow_cdns), settings.page_timeout
        ),
        encoder=settings.encoder,
        judge=endpoint_for(settings.judge, settings.project) if settings.judge else None,
        judge_all=settings.judge_all,
        client=Client(settings.concurrency, settings.budget, batch=settings.batch),
    )
    evaluator.require_countable_costs()
    return evaluator


async def _freeze(evaluator: Evaluator, design: Design, brief: Brief) -> Design:
    """The design with all that it loads while it is evaluated, which is free. Another host's answers are left out."""
    evaluation = await evaluator.lookup(design.opened_at(brief.route), brief, brief.criteria)
    loaded = (evaluation.design or design).frozen()
    own = {name: response for name, response in loaded.responses.items() if name.startswith("/")}
    if evaluation.status == "error" and any(response.status >= 500 for response in own.values()):
        # An outage passes, so it must not be stored as the agent's design.
        raise IncompleteError(evaluation.reason)
    return replace(loaded, responses=own)


def _gate_for(settings: Settings) -> Gate:
    baseline = load_run(settings.baseline) if settings.baseline else None
    minimums, max_drops = parse_minimums(settings.min), parse_max_drops(settings.max_drop)
    return Gate(minimums, baseline, settings.alpha, settings.tolerance, settings.max_broken, max_drops)


def _chosen_briefs(suite: Suite, settings: Settings) -> list[Brief]:
    tasks = list(suite.tasks.values())[: settings.tasks]
    if shard := settings.shard_of:
        if shard[1] > len(tasks):
            raise UsageError(f"--dcb-shard asks for {shard[1]} shards of {len(tasks)} tasks. Use fewer shards.")
        tasks = tasks[shard[0] - 1 :: shard[1]]
    return [brief for task in tasks for brief in task]


def set_up_run(settings: Settings, hook: SourceHook = lambda kind, name: None) -> RunSetup:
    """Raises `UsageError`. It needs no browser and no key, so collecting works without them."""
    suite, evaluator = load_suite(settings.suite), _evaluator_for(settings)
    context = GenerationContext(
        evaluator.store,
        evaluator.client,
        evaluator.load_problems,
        partial(_freeze, evaluator),
        settings.refresh,
        settings.resume,
        suite.prompting,
        settings.allow_cdns,
    )
    models = resolve_models(settings.model, settings.labs, Resolver(settings.cwd, settings.project, context, hook))
    return RunSetup(settings, suite, _chosen_briefs(suite, settings), models, evaluator, _gate_for(settings))
