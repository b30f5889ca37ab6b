"""Decides whether a run passes its gate, and holds the gate's default thresholds."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from msgspec import Struct

from pytest_dcb.errors import UsageError
from pytest_dcb.run import DesignResult, Run
from pytest_dcb.run.combine import first_difference
from pytest_dcb.run.comparable import is_enough
from pytest_dcb.scores.baseline import Change, Comparison, PairedDesigns, compare_model, pair_models, tested_measures
from pytest_dcb.scores.blind_spots import blind_spots
from pytest_dcb.scores.design_failures import design_failures
from pytest_dcb.scores.measures import ModelScores, Scores
from pytest_dcb.scores.pairs import Distances, task_pairs
from pytest_dcb.scores.scope import Scope, listing
from pytest_dcb.scores.sequential import share_of_level
from pytest_dcb.scores.settled import EARLY_INTERVAL_LEVEL, FEWEST_TASKS_TO_PASS, clears_floors, rules_out_drops
from pytest_dcb.scores.sign_flip_test import smallest_level
from pytest_dcb.scores.variety import variety_pairs, working

DEFAULT_ALPHA = 0.05
DEFAULT_TOLERANCE = 0.005
DEFAULT_MAX_DROPS = {
    "appropriateness": 0.05,
    "critical": 0.05,
    "originality": 0.075,
    "creative_range": 0.125,
    "variety": 0.125,
}
"""Chosen with benchmarks/simulation.py and variety.py, so that chance seldom reaches them in a run of 8 tasks."""

_ROUNDING = 1e-12
_UNTESTED = "cannot be tested against a baseline that lacks its designs"
_SAVE_AGAIN = "Run the baseline's commit again with --dcb-save, which reuses the designs that are paid for"


class GateVerdict(Struct):
    passed: bool = False
    failures: list[str] = []
    minimums: dict[str, float] = {}
    comparisons: list[Comparison] = []
    scope: Scope | None = None
    """What was done to make the baseline comparable, and what was left out."""
    notes: list[str] = []
    unchecked_critical: list[str] = []
    """Critical criteria, as `brief/criterion`, that went unchecked for want of a judge."""
    blind_spots: str = ""
    """For a pass, one line on what this run could not have caught."""

    @classmethod
    def begun_for(cls, run: Run) -> "GateVerdict":
        """With what holds under any gate: an incomplete run fails."""
        failures = [f"the run is incomplete: {gap}" for gap in run.gaps]
        return cls(failures=failures, unchecked_critical=_unchecked_critical(run))


def _expected_measures(run: Run, sides: PairedDesigns) -> set[str]:
    """The measures that the baseline has on this selection."""
    brief, rivalled = run.brief, {design.brief for design in sides.rivals if design.signature}
    decided = [c for d in sides.before for c in brief[d.brief].criteria if c.id in d.verdicts]
    present = {
        "appropriateness": any(criterion.scored for criterion in decided),
        "critical": any(criterion.priority == "critical" for criterion in decided),
        "originality": any(d.signature and d.brief in rivalled for d in sides.before),
        "creative_range": bool(task_pairs(run, sides.before)),
        "variety": "variety" in tested_measures(run) and bool(working(variety_pairs(run, sides.before))),
    }
    return {measure for measure, found in present.items() if found}


def _too_few_shared(run: Run, before: list[DesignResult], after: list[DesignResult]) -> str:
    """Empty if the baseline has enough of the run's tasks. Only whole ones count, as range needs both briefs."""
    briefs = {design.brief for design in after}
    tasks = {run.brief[id].task for id in briefs}
    whole = tasks - {run.brief[id].task for id in briefs - {design.brief for design in before}}
    if is_enough(len(whole), len(tasks)):
        return ""
    return (
        f"the baseline has every brief of only {len(whole)} of this run's {len(tasks)} tasks, and a gate needs half. "
        "Select what it selected, or save a new baseline."
    )


@dataclass(frozen=True)
class Gate:
    minimums: dict[str, float] = field(default_factory=dict)
    baseline: Run | None = None
    alpha: float = DEFAULT_ALPHA
    """The chance that an unchanged run fails, over all measures and models."""
    tolerance: float = DEFAULT_TOLERANCE
    max_broken: int | None = None
    max_drops: dict[str, float] = field(default_factory=dict)
    """Those that the user set."""
    scope: Scope = field(default_factory=Scope)
    """Of the baseline, once it has been made comparable with the run."""
    saved_baseline: Run | None = None
    """The baseline as it was before that."""

    def __post_init__(self) -> None:
        if not 0.001 <= self.alpha < 0.5:
            raise UsageError(f"--dcb-alpha is {self.alpha}. Give a false-alarm rate from 0.001 to under 0.5.")
        if not 0 <= self.tolerance < 1:
            raise UsageError(f"--dcb-tolerance is {self.tolerance}. Give a fraction from 0 to under 1.")
        if self.max_broken is not None and self.max_broken < 0:
            raise UsageError(f"--dcb-max-broken is {self.max_broken}. Give a number of 0 or more.")

    def __bool__(self) -> bool:
        return bool(self.minimums or self.baseline or self.max_broken is not None)

    def require_whole_baseline(self) -> None:
        if (baseline := self.baseline) is None:
            return
        if not baseline.complete:
            raise UsageError(f"the baseline is incomplete ({baseline.gaps[0]}). Save one from a complete run.")
        if baseline.stopped_early:
            raise UsageError(
                f"the baseline stopped early, after {len(baseline.tasks)} of {baseline.planned_tasks} tasks. "
                "Save one from a run without --dcb-stop-early, which reuses the designs that are paid for."
            )

    def require_usable(self, planned: Run) -> None:
        """Refuse a baseline that this run cannot be tested against. `planned` need hold only the selected cases."""
        if (baseline := self.baseline) is None:
            return
        if difference := first_difference(baseline, planned):
            raise UsageError(f"the baseline has {difference}, and has not been evaluated again.")
        pairs, added, dropped = pair_models(planned.in_role("subject"), baseline)
        if added and dropped:
            raise UsageError(
                f"the baseline lacks {', '.join(added)} and this run lacks {', '.join(dropped)}, so it is unclear "
                "which replaces which. Give each new model the name of the one that it replaces: NAME=SOURCE."
            )
        for earlier, model in pairs:
            before = baseline.designs_of[earlier.name]
            if shortfall := _too_few_shared(planned, before, planned.designs_of[model.name]):
                raise UsageError(" ".join([f"{model.name}: {shortfall}", *self.scope.notes("baseline")]))
            if earlier.name in self.scope.untested and not any(d.verdicts or d.signature for d in before):
                raise UsageError(
                    f"nothing in the baseline can be compared: it lacks the files to evaluate its designs again, and "
                    f"since it was saved these have changed: {'; '.join(self.scope.changes)}. {_SAVE_AGAIN}."
                )

    def decide(self, run: Run, scores: Scores, distances: Distances) -> GateVerdict:
        verdict = GateVerdict.begun_for(run)
        verdict.minimums = self.minimums
        subjects = scores.in_role("subject")
        if not subjects:
            verdict.failures.append("no benchmark case was selected")
        elif self.baseline:
            self.test_against(self.baseline, run, distances, verdict)
        compared = {comparison.model for comparison in verdict.comparisons}
        for name, own in subjects.items():
            if name not in compared:
                verdict.failures += design_failures(run, name, None, self.max_broken)
            verdict.failures += self._floor_failures(name, own)
        if run.stopped_early and not (verdict.failures or self.passes_early(run, scores, verdict, len(run.tasks))):
            verdict.failures.append(f"the run stopped early, and its {len(run.tasks)} tasks do not settle this gate")
        verdict.passed = not verdict.failures
        if verdict.passed:
            verdict.blind_spots = blind_spots(run, subjects, verdict.comparisons, self.limits, bool(self.minimums))
        return verdict

    def passes_early(self, run: Run, scores: Scores | None, verdict: GateVerdict, horizon: int) -> bool:
        """Whether the first tasks of a run leave no doubt about its measures. Only minimums need `scores`."""
        uncompared = {run.brief[id].task for comparison in verdict.comparisons for id in comparison.uncompared}
        return (
            horizon - len(uncompared) >= FEWEST_TASKS_TO_PASS
            and is_enough(horizon - len(uncompared), horizon)
            # The other tasks say nothing about a brief that has never been tried.
            and run.brief.keys() >= {*self.scope.new_briefs, *self.scope.reworded_briefs}
            # A count of broken designs is known only at the end.
            and bool(self.baseline or self.minimums)
            and rules_out_drops(run, verdict.comparisons, self.limits, self.tolerance, horizon)
            and (scores is None or clears_floors(run, scores, self.minimums, horizon))
            and not self._nears_max_broken(run, verdict)
        )

    def fails_designs(self, run: Run, verdict: GateVerdict) -> bool:
        """Whether any design fails by name, given the verdict's comparisons."""
        compared = {comparison.model: comparison for comparison in verdict.comparisons}
        return any(
            any(design_failures(run, m.name, compared.get(m.name), self.max_broken)) for m in run.in_role("subject")
        )

    def _nears_max_broken(self, run: Run, verdict: GateVerdict) -> bool:
        """Whether designs break at a rate that would use up the allowance over the whole run."""
        if not self.max_broken:
            return False
        share = self.max_broken * len(run.tasks) // run.planned_tasks
        return replace(self, max_broken=share).fails_designs(run, verdict)

    @property
    def limits(self) -> dict[str, float]:
        return {measure: self.max_drop(measure) for measure in DEFAULT_MAX_DROPS}

    def max_drop(self, measure: str) -> float:
        """A drop that the user tolerates is not failed by a default."""
        return self.max_drops.get(measure, max(DEFAULT_MAX_DROPS[measure], self.tolerance))

    def level_of_each(self, tests: int) -> float:
        """Bonferroni's split of the false-alarm rate over this many tests."""
        return max(self.alpha / max(tests, 1), smallest_level())

    def test_against(self, baseline: Run, run: Run, distances: Distances, verdict: GateVerdict) -> None:
        """Add each model's comparison with the baseline to the verdict, with its failures and notes."""
        pairing = pair_models(run.in_role("subject"), baseline)
        compared = [PairedDesigns.of(baseline, earlier, run, model, distances) for earlier, model in pairing.pairs]
        expected = [_expected_measures(run, sides) for sides in compared]
        level = self.level_of_each(sum(map(len, expected)))
        if run.planned_tasks:
            level *= share_of_level(len(run.tasks), run.planned_tasks)
        interval_level = EARLY_INTERVAL_LEVEL if run.stopped_early else level
        for sides, measures in zip(compared, expected, strict=True):
            name, comparison = sides.model.name, compare_model(run, sides, level, interval_level, distances)
            verdict.comparisons.append(comparison)
            self._check_coverage(run, sides, comparison, verdict)
            for measure in sorted(measures - {change.measure for change in comparison.changes}):
                verdict.failures.append(f"{name}: {measure} is null, and the baseline has it")
            for change in comparison.changes:
                if failure := self._decide_change(change, level):
                    verdict.failures.append(f"{name}: {failure}")
            verdict.failures += design_failures(run, name, comparison, self.max_broken)
        verdict.failures += [f"the baseline is incomplete: {gap}" for gap in baseline.gaps]
        verdict.scope = self.scope
        verdict.notes += [*self.scope.notes("baseline"), *pairing.notes]

    def _check_coverage(self, run: Run, sides: PairedDesigns, comparison: Comparison, verdict: GateVerdict) -> None:
        """Fail a comparison that leaves out too much, and name the briefs that only this model's baseline lacks."""
        name, earlier, scope = sides.model.name, sides.earlier.name, self.scope
        # The first tasks of a run may well be the new ones. `passes_early` asks for enough of the others.
        if not run.stopped_early and (shortfall := _too_few_shared(run, sides.before, run.designs_of[name])):
            verdict.failures.append(f"{name}: {shortfall}")
        named = {*scope.new_briefs, *scope.reworded_briefs}
        if others := [
            id for id in comparison.uncompared if id not in named and f"{earlier}/{id}" not in scope.now_broken
        ]:
            verdict.notes.append(f"Not compared, since the baseline's {earlier} lacks them: {listing(others)}.")
        verdict.failures += [f"{name}: {failure}" for failure in self.untested_failures(earlier)]
        for measure in scope.untested.get(earlier, []):
            if measure in self.minimums:
                verdict.notes.append(f"{name}: {measure} {_UNTESTED}, and is held only to its minimum.")

    def untested_failures(self, baseline_model: str) -> list[str]:
        """A measure that cannot be tested passes only if the user has given it a minimum."""
        return [
            f"{measure} {_UNTESTED}. {_SAVE_AGAIN}, or set --dcb-min={measure}=VALUE"
            for measure in self.scope.untested.get(baseline_model, [])
            if measure not in self.minimums
        ]

    def _decide_change(self, change: Change, level: float) -> str:
        """Set whether the measure failed and the drop at which it would. Returns the failure, or "" for none."""
        drop, max_drop = -change.change.value, self.max_drop(change.measure)
        change.detectable = min(max(change.detectable, self.tolerance), max_drop)
        failure = ""
        if drop > max_drop + _ROUNDING:
            failure = f"{change.measure} fell by {drop:.3f}, past the limit of {max_drop:g} (--dcb-max-drop)"
        elif change.p <= level and drop >= self.tolerance:
            failure = f"{change.measure} fell by {drop:.3f} (p = {change.p:.2g})"
        change.failed = bool(failure)
        return failure

    def _floor_failures(self, model: str, scores: ModelScores) -> Iterator[str]:
        for measure, minimum in self.minimums.items():
            if (estimate := scores.estimate(measure)) is None:
                yield f"{model}: {measure} is gated but null: {scores.missing[measure]}"
            elif estimate.value < minimum - _ROUNDING:
                # Enough digits that the value never prints as the minimum.
                shown = f"{estimate.value:.4f}" if round(estimate.value, 4) < minimum else f"{estimate.value:.12g}"
                yield f"{model}: {measure} is {shown}, under the minimum of {minimum:g}"


def _unchecked_critical(run: Run) -> list[str]:
    skipped = {(design.brief, id) for design in run.designs for id in design.skipped}
    return [
        f"{brief.id}/{criterion.id}"
        for brief in run.briefs
        for criterion in brief.criteria
        if criterion.priority == "critical" and (brief.id, criterion.id) in skipped
    ]
