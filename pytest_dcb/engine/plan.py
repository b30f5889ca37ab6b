"""Turns the selected cases into the list of designs to make and evaluate, rivals included."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from pytest_dcb.engine.baseline import baseline_reevaluation, with_baseline
from pytest_dcb.engine.jobs import Job, Selection, info_of, specs_for
from pytest_dcb.engine.reevaluate import Reevaluation, as_evaluated_by
from pytest_dcb.engine.rivals import gather_rivals
from pytest_dcb.engine.setup import RunSetup
from pytest_dcb.run import DesignKey, DesignResult, Run, SuiteInfo
from pytest_dcb.suite import Suite
from pytest_dcb.verdicts.verdict import Verdict


@dataclass(frozen=True)
class Plan:
    jobs: list[Job]
    run: Run
    """The run's record before any work, with only the results that a frozen panel brought."""
    scored_jobs: list[Job]
    """The jobs whose results enter the record. The others serve the user's own tests."""
    reevaluations: Sequence[Reevaluation] = ()
    """Of the panel and the baseline. They come before the jobs, and update `run` and the set-up's gate."""


def whole_selection(setup: RunSetup) -> Selection:
    """Every case of the chosen briefs, for a run without pytest."""
    return Selection(
        [
            (DesignKey(model.name, brief.id, sample), [criterion.id for criterion in brief.criteria])
            for brief in setup.briefs
            for model in setup.models
            for sample in range(1, setup.settings.samples + 1)
        ]
    )


def plan_run(setup: RunSetup, selection: Selection) -> Plan:
    """Raises `UsageError` if the selection cannot be scored or gated as asked."""
    models, spec_of = {model.name: model for model in setup.models}, specs_for(setup.briefs)
    jobs = []
    for key, chosen in [*selection.cases, *((key, []) for key in selection.fixtures_only)]:
        spec = spec_of(key.brief, key.sample)
        jobs.append(Job(models[key.model], spec, [c for c in spec.brief.criteria if c.id in chosen]))
    scored = jobs[: len(selection.cases)]
    run = _empty_run(setup, scored)
    rivals = gather_rivals(setup.settings, setup.suite, run, scored)
    run.models += rivals.models
    reevaluations = [rivals.panel] if rivals.panel else []
    if scored and (baseline := setup.gate.baseline):
        reevaluations.append(_plan_baseline(setup, baseline, ideal_run(setup, run, [*scored, *rivals.jobs])))
    position = {brief.id: place for place, brief in enumerate(setup.briefs)}
    # Rivals are made beside the designs that they meet, so a run that is cut short still has pairs.
    ordered = sorted([*jobs, *rivals.jobs], key=lambda job: position[job.key.brief])
    return Plan(ordered, run, [*scored, *rivals.jobs], reevaluations)


def _plan_baseline(setup: RunSetup, baseline: Run, planned: Run) -> Reevaluation:
    setup.gate.require_whole_baseline()
    reevaluation = baseline_reevaluation(baseline, planned)

    def update_gate() -> None:
        setup.gate = with_baseline(setup.gate, reevaluation)
        setup.gate.require_usable(planned)
        certain = [failure for name in setup.gate.scope.untested for failure in setup.gate.untested_failures(name)]
        reevaluation.warnings = [f"The gate will fail: {failure}." for failure in dict.fromkeys(certain)]

    reevaluation.on_change = update_gate
    update_gate()
    return reevaluation


def info_of_suite(suite: Suite) -> SuiteInfo:
    return SuiteInfo(suite.name, suite.version, suite.digest, len(suite.briefs), suite.builtin)


def _empty_run(setup: RunSetup, jobs: list[Job]) -> Run:
    suite, settings, evaluator = setup.suite, setup.settings, setup.evaluator
    names, briefs = {job.model.name for job in jobs}, {job.key.brief for job in jobs}
    all_cases = sum(1 + len(brief.criteria) for brief in suite.briefs) * len(names) * settings.samples
    run = Run(
        suite=info_of_suite(suite),
        scorer=evaluator.scorer.name,
        same_lab=settings.same_lab,
        samples=settings.samples,
        subset=sum(1 + len(job.criteria) for job in jobs) < all_cases,
        shard=settings.shard_of,
        models=[info_of(model, "subject") for model in setup.models if model.name in names],
        briefs=[brief for brief in setup.briefs if brief.id in briefs],
    )
    return as_evaluated_by(run, evaluator, judge_all=settings.judge_all)


def ideal_run(setup: RunSetup, run: Run, jobs: list[Job]) -> Run:
    """The run as it would be if every design worked, so that the baseline can be checked before any money is spent."""
    met, can_decide = Verdict(True, ""), setup.evaluator.can_decide
    designs = [DesignResult(*job.key, verdicts={c.id: met for c in job.criteria if can_decide(c)}) for job in jobs]
    return replace(run, designs=[*run.designs, *designs])
