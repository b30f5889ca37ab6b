"""Turns the selected cases into the list of designs to make and evaluate, rivals included."""

from dataclasses import dataclass

from msgspec.structs import replace

from pytest_dcb.code_version import code_version
from pytest_dcb.engine.jobs import Job, Selection, info_of, specs_for
from pytest_dcb.engine.rivals import gather_rivals
from pytest_dcb.engine.setup import RunSetup
from pytest_dcb.run import DesignKey, DesignResult, Run, SuiteInfo
from pytest_dcb.verdicts.verdict import Verdict


@dataclass(frozen=True)
class Plan:
    jobs: list[Job]
    run: Run
    """The run's record before any work, with only the results that a frozen panel brought."""
    scored_jobs: list[Job]
    """The jobs whose results enter the record. The others serve the user's own tests."""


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
    run.designs, run.panel_caveat = rivals.results, rivals.caveat
    run.add_designs(rivals.designs)
    if scored and setup.gate.baseline:
        setup.gate.require_usable(_ideal_run(setup, run, [*scored, *rivals.jobs]))
    position = {brief.id: place for place, brief in enumerate(setup.briefs)}
    # Rivals are made beside the designs that they meet, so a run that is cut short still has pairs.
    return Plan(sorted([*jobs, *rivals.jobs], key=lambda job: position[job.key.brief]), run, [*scored, *rivals.jobs])


def _empty_run(setup: RunSetup, jobs: list[Job]) -> Run:
    suite, settings, evaluator = setup.suite, setup.settings, setup.evaluator
    names, briefs = {job.model.name for job in jobs}, {job.key.brief for job in jobs}
    all_cases = sum(1 + len(brief.criteria) for brief in suite.briefs) * len(names) * settings.samples
    return Run(
        suite=SuiteInfo(suite.name, suite.version, suite.digest, len(suite.briefs), suite.builtin),
        scorer=evaluator.scorer.name,
        judge=evaluator.judge.name if evaluator.judge else None,
        judge_all=settings.judge_all,
        rules=code_version(),
        browser=evaluator.renderer.profile.browser,
        fonts=evaluator.renderer.profile.fonts,
        same_lab=settings.same_lab,
        samples=settings.samples,
        subset=sum(1 + len(job.criteria) for job in jobs) < all_cases,
        shard=settings.shard_of,
        models=[info_of(model, "subject") for model in setup.models if model.name in names],
        briefs=[brief for brief in setup.briefs if brief.id in briefs],
    )


def _ideal_run(setup: RunSetup, run: Run, jobs: list[Job]) -> Run:
    """The run as it would be if every design worked, so that the baseline can be checked before any money is spent."""
    met, can_decide = Verdict(True, ""), setup.evaluator.can_decide
    designs = [DesignResult(*job.key, verdicts={c.id: met for c in job.criteria if can_decide(c)}) for job in jobs]
    return replace(run, designs=[*run.designs, *designs])
