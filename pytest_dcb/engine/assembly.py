"""From the scheduler's results to a run."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from pytest_dcb.engine.plan import Plan, Work
from pytest_dcb.engine.progress import Progress
from pytest_dcb.engine.scheduler import Scheduler
from pytest_dcb.run import DesignKey, DesignResult, Run

_REASONS_LISTED = 5


def _error_gaps(designs: list[DesignResult]) -> list[str]:
    faulty = [design for design in designs if design.reason and design.status in ("ok", "error")]
    counts, first = Counter(design.reason for design in faulty), {d.reason: d for d in reversed(faulty)}
    gaps = [
        f"{first[reason].model}/{first[reason].brief}{f' and {count - 1} more' * (count > 1)}: {reason}"
        for reason, count in counts.most_common(_REASONS_LISTED)
    ]
    others = len(faulty) - sum(count for _, count in counts.most_common(_REASONS_LISTED))
    return gaps + [f"{others} more designs had errors"] * bool(others)


def assemble(work: Work, scheduler: Scheduler, counted: Mapping[DesignKey, set[str]], gaps: list[str]) -> Run:
    """`counted` holds, for each of the subjects' designs that count, the criteria that do."""
    results, designs = scheduler.results(), list(work.run.designs)
    unfinished = 0
    for job in work.jobs:
        if (result := results.get(job.key)) is None:
            unfinished += job.role != "subject"
        elif job.role != "subject":
            designs.append(result)
        elif (criteria := counted.get(job.key)) is not None:
            verdicts = {id: verdict for id, verdict in result.verdicts.items() if id in criteria}
            designs.append(replace(result, verdicts=verdicts))
    gaps = [scheduler.fatal] if scheduler.fatal else gaps + [f"{unfinished} rivals were not ready"] * bool(unfinished)
    return replace(work.run, designs=designs, gaps=gaps + _error_gaps(designs), pages=dict(scheduler.pipeline.pages))


def run_without_pytest(plan: Plan) -> Run:
    work = plan.work_for(plan.whole_selection())
    scheduler = Scheduler(plan, work.jobs, Progress(len(work.jobs), "designs"))
    interrupted = True
    try:
        scheduler.start()
        scheduler.wait()
        interrupted = False
    finally:
        scheduler.conclude(interrupted=interrupted)
    return assemble(work, scheduler, {job.key: {c.id for c in job.criteria} for job in work.jobs}, [])
