"""Collects the scheduler's results into the record of a run, and lists what is missing from it."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from pytest_dcb.engine.plan import Plan, plan_run, whole_selection
from pytest_dcb.engine.progress import Progress
from pytest_dcb.engine.scheduler import Scheduler
from pytest_dcb.engine.setup import RunSetup
from pytest_dcb.run import DesignKey, DesignResult, Run

_REASONS_LISTED = 5


def _error_gaps(designs: list[DesignResult]) -> list[str]:
    faulty = [design for design in designs if design.status in ("unjudged", "error")]
    commonest = Counter(design.reason for design in faulty).most_common(_REASONS_LISTED)
    gaps = []
    for reason, count in commonest:
        first = next(design for design in faulty if design.reason == reason)
        more = f" and {count - 1} more" if count > 1 else ""
        gaps.append(f"{first.model}/{first.brief}{more}: {reason}")
    if others := len(faulty) - sum(count for _, count in commonest):
        gaps.append(f"{others} more designs had errors")
    return gaps


def assemble(plan: Plan, scheduler: Scheduler, counted: Mapping[DesignKey, set[str]], gaps: list[str]) -> Run:
    """`counted` holds the subjects' designs whose cases reported, each with the criteria that did."""
    results, designs = scheduler.results(), list(plan.run.designs)
    unfinished = 0
    for job in plan.jobs:
        if (result := results.get(job.key)) is None:
            unfinished += job.role != "subject"
        elif job.role != "subject":
            designs.append(result)
        elif (criteria := counted.get(job.key)) is not None:
            verdicts = {id: verdict for id, verdict in result.verdicts.items() if id in criteria}
            designs.append(replace(result, verdicts=verdicts))
    if scheduler.runner.fatal:
        gaps = [scheduler.runner.fatal]
    elif unfinished:
        gaps = [*gaps, f"{unfinished} rivals were not ready"]
    run, kept = replace(plan.run, designs=designs, gaps=gaps + _error_gaps(designs)), scheduler.runner.designs
    run.planned_tasks = scheduler.planned_tasks
    if unneeded := {result.brief for result in results.values() if result.status == "unneeded"}:
        run = run.on_briefs({brief.id for brief in run.briefs} - unneeded)
    run.add_designs(kept[result.digest] for result in designs if result.digest in kept)
    return run


def run_without_pytest(setup: RunSetup) -> Run:
    """Evaluate every case of the chosen briefs."""
    plan = plan_run(setup, whole_selection(setup))
    scheduler = Scheduler(setup, plan, Progress(len(plan.jobs), "designs"))
    interrupted = True
    try:
        scheduler.start()
        scheduler.wait()
        interrupted = False
    finally:
        scheduler.finish(interrupted=interrupted)
    return assemble(plan, scheduler, {job.key: {c.id for c in job.criteria} for job in plan.jobs}, [])
