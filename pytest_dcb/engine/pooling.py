"""Makes runs that were evaluated in different ways, or on different briefs, fit into one pool."""

from collections.abc import Sequence

from msgspec.structs import replace

from pytest_dcb.engine.reevaluate import Reevaluation, cases_of
from pytest_dcb.engine.saved_runs import evaluated_alike
from pytest_dcb.engine.settings import Settings
from pytest_dcb.run import Run
from pytest_dcb.run.combine import members_of
from pytest_dcb.run.pool import newest_first


def _whole_briefs(reevaluation: Reevaluation) -> set[str]:
    """Those for which it has a design of every model. One that has become broken would lower the bar for good."""
    run, broken = reevaluation.run(), reevaluation.now_broken
    present = {(design.model, design.brief) for design in run.designs} - broken
    return {brief.id for brief in run.briefs if all((model.name, brief.id) in present for model in run.models)}


def fitted_for_pooling(runs: Sequence[tuple[str, Run]], settings: Settings) -> tuple[list[tuple[str, Run]], list[str]]:
    """The runs, oldest first, evaluated alike and cut down to the newest's briefs; and notes on what that took."""
    (newest_name, newest), *older = newest_first(runs)
    wanted = cases_of(members_of(newest))

    def plan(like: Run, evaluate: bool) -> list[Reevaluation]:
        return [Reevaluation(name, members_of(run), like, wanted, evaluate=evaluate) for name, run in older]

    again, reevaluations = evaluated_alike(newest, plan, settings)
    notes = [f"{newest_name} was evaluated again here."] if again else []
    fitted = [(newest_name, again or newest)]
    for one in reevaluations:
        scope, whole = one.scope(), _whole_briefs(one)
        changes = "; ".join(scope.changes)
        if one.lacking:
            notes.append(f"{one.what} is left out: it lacks the files to be evaluated again. Changed: {changes}.")
            continue
        fitted.append((one.what, one.run().on_briefs(whole)))
        if scope.evaluated_again:
            notes.append(f"{one.what} was evaluated again here. Changed: {changes}.")
    return [(name, replace(run, planned_tasks=0)) for name, run in reversed(fitted)], notes
