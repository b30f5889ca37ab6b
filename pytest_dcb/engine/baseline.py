"""Makes a gate's baseline comparable with the run that it gates."""

from dataclasses import replace

from msgspec import structs

from pytest_dcb.engine.reevaluate import Reevaluation, cases_of
from pytest_dcb.run import Run
from pytest_dcb.scores.baseline import pair_models, tested_measures
from pytest_dcb.scores.gate import Gate
from pytest_dcb.scores.pairs import rivals_of
from pytest_dcb.scores.scope import untested_measures


def baseline_reevaluation(baseline: Run, run: Run, *, evaluate: bool = True) -> Reevaluation:
    """Of only the designs that the gate will use. `run` need hold no more than its selected cases."""
    selected, wanted = cases_of(run), dict[tuple[str, str], set[str]]()
    for earlier, model in pair_models(run.in_role("subject"), baseline).pairs:
        # Both sides face the run's rivals if it has any.
        rivalled = rivals_of(model, run.models, run.same_lab)
        rivals = [] if rivalled else rivals_of(earlier, baseline.models, baseline.same_lab)
        for design in run.designs_of[model.name]:
            wanted.setdefault((earlier.name, design.brief), set()).update(selected[model.name, design.brief])
            for rival in rivals:
                wanted.setdefault((rival.name, design.brief), set())
    return Reevaluation("the baseline", baseline, run, wanted, evaluate=evaluate)


def with_baseline(gate: Gate, reevaluation: Reevaluation) -> Gate:
    """The gate, with its baseline as far as that has been evaluated again."""
    baseline, scope, run = reevaluation.run(), reevaluation.scope(), reevaluation.like
    if reevaluation.lacking and not reevaluation.waiting:
        whole = reevaluation.with_all_files()
        for earlier, model in pair_models(run.in_role("subject"), baseline).pairs:
            rivalled = bool(rivals_of(model, run.models, run.same_lab))
            thin = untested_measures(baseline, whole, earlier, rivalled=rivalled)
            if untested := [measure for measure in tested_measures(run) if measure in thin]:
                scope.untested[earlier.name] = untested
    # Anything at all would pass beside a design that has become broken.
    broken = reevaluation.now_broken
    designs = [design for design in baseline.designs if (design.model, design.brief) not in broken]
    return replace(
        gate, baseline=structs.replace(baseline, designs=designs), scope=scope, saved_baseline=reevaluation.saved
    )
