"""Makes saved runs comparable outside pytest, for the commands and the API."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pytest_dcb.engine.baseline import baseline_reevaluation, with_baseline
from pytest_dcb.engine.plan import Plan
from pytest_dcb.engine.progress import Progress
from pytest_dcb.engine.reevaluate import Reevaluation, as_evaluated_by, cases_of
from pytest_dcb.engine.scheduler import Scheduler
from pytest_dcb.engine.settings import Settings
from pytest_dcb.engine.setup import RunSetup, set_up_run
from pytest_dcb.errors import IncompleteError, UsageError
from pytest_dcb.run import Run
from pytest_dcb.scores.gate import Gate
from pytest_dcb.similarity.scorer import encoder_of


def complete(setup: RunSetup, reevaluations: Sequence[Reevaluation]) -> None:
    """Evaluate every design that these are waiting for, under one estimate and one budget."""
    if not any(one.waiting for one in reevaluations):
        return
    scheduler = Scheduler(setup, Plan([], reevaluations[0].like, [], reevaluations), Progress(0, "designs"))
    try:
        scheduler.start()
        scheduler.wait()
    finally:
        scheduler.stop()
    if scheduler.runner.fatal:
        raise IncompleteError(scheduler.runner.fatal)


def _set_up_like(run: Run, settings: Settings) -> RunSetup:
    """With the run's encoder and judge, unless the settings name their own."""
    encoder, judge = settings.encoder or encoder_of(run.scorer), settings.judge or run.judge
    need = "the runs were not evaluated alike, so their designs must be evaluated again"
    if not encoder:
        raise UsageError(f"{need}. Name the map of the scorer {run.scorer} with --encoder=FILE.")
    # A judge with its own parameters has their digest after its name.
    if not settings.judge and judge and " " in judge:
        raise UsageError(f"{need}. Name the variant of the judge {judge} with --judge=NAME.")
    return set_up_run(replace(settings, encoder=encoder, judge=judge, judge_all=run.judge_all))


def _never_paying(reevaluation: Reevaluation) -> Callable[[], None]:
    def refuse() -> None:
        if count := len(reevaluation.waiting):
            raise UsageError(
                f"{count} designs of {reevaluation.what} need verdicts that the store lacks. "
                f"To pay for them, add --judge={reevaluation.like.judge}."
            )

    return refuse


def evaluated_alike(
    newest: Run, older: Callable[[Run, bool], list[Reevaluation]], settings: Settings
) -> tuple[Run | None, list[Reevaluation]]:
    """Returns `newest` evaluated again, or None if it stands as it is, and the older runs' finished reevaluations.

    `older` plans those, given the run to resemble and whether to evaluate. Where they need work, it can only be done
    with this machine's browser and rules, so `newest` needs it too unless it was made with the same.
    """
    planned = older(newest, True)
    if not any(one.waiting for one in planned):
        return None, planned
    setup = _set_up_like(newest, settings)
    here = as_evaluated_by(newest, setup.evaluator, judge_all=newest.judge_all)
    own = Reevaluation("the newer run", newest, here, cases_of(newest))
    if not own.lacking:
        planned = older(here, True)
        if here.judge and not settings.judge:
            for one in (own, *planned):
                one.on_change = _never_paying(one)
        complete(setup, [own, *planned])
    if own.lacking:
        return None, older(newest, False)
    return own.run() if own.scope().evaluated_again else None, planned


def gated_alike(run: Run, gate: Gate, settings: Settings) -> tuple[Run, Gate]:
    """A saved run and a gate whose baseline, if it has one, is comparable with it."""
    if (baseline := gate.baseline) is None:
        return run, gate
    again, (reevaluation,) = evaluated_alike(
        run, lambda like, evaluate: [baseline_reevaluation(baseline, like, evaluate=evaluate)], settings
    )
    gate = with_baseline(gate, reevaluation)
    gate.scope.run_evaluated_again = again is not None
    return again or run, gate
