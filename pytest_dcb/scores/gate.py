"""Decides whether a run passes its gate, and holds the gate's default thresholds."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from msgspec import Struct

from pytest_dcb.errors import UsageError
from pytest_dcb.run import DesignResult, Run
from pytest_dcb.run.combine import first_difference
from pytest_dcb.run.comparable import is_enough
from pytest_dcb.scores.baseline import Change, Comparison, PairedDesigns, compare_model, pair_models, tested_measures
from pytest_dcb.scores.measures import ModelScores, Scores, shown_measures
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


def _design_name(run: Run, model: str, brief: str, sample: int) -> str:
    return f"{model}/{brief}/s{sample}" if run.samples > 1 else f"{model}/{brief}"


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
                verdict.failures += self._design_failures(run, name, None)
            verdict.failures += self._floor_failures(name, own)
        if run.stopped_early and not (verdict.failures or self.passes_early(run, scores, verdict, len(run.tasks))):
            verdict.failures.append(f"the run stopped early, and its {len(run.tasks)} tasks do not settle this gate")
        verdict.passed = not verdict.failures
        if verdict.passed:
            verdict.blind_spots = _blind_spots(self, run, verdict, subjects)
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
        return any(any(self._design_failures(run, m.name, compared.get(m.name))) for m in run.in_role("subject"))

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

    def test_against(self, baseline: Run, run: Run, distances: Distances, verdict: GateVerdict) -> None:
        """Add each model's comparison with the baseline to the verdict, with its failures and notes."""
        pairing = pair_models(run.in_role("subject"), baseline)
        compared = [PairedDesigns.of(baseline, earlier, run, model, distances) for earlier, model in pairing.pairs]
        expected = [_expected_measures(run, sides) for sides in compared]
        # Bonferroni's split of the false-alarm rate.
        level = max(self.alpha / max(sum(map(len, expected)), 1), smallest_level())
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
            verdict.failures += self._design_failures(run, name, comparison)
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

    def _design_failures(self, run: Run, model: str, comparison: Comparison | None) -> Iterator[str]:
        """The designs that fail by name, whatever the averages say."""
        broken = {(d.brief, d.sample): f"is broken: {d.reason}" for d in run.designs_of[model] if d.status == "broken"}
        damage = comparison.damage if comparison else []
        collapsed = {(one.brief, one.sample): one.reason for one in damage if one.collapsed}
        # Without an allowance, only what was already broken in the baseline is let through.
        if comparison and self.max_broken is None:
            broken = {key: reason for key, reason in broken.items() if key[0] in comparison.uncompared}
        ruined = broken | collapsed
        count, allowed, remark = len(ruined), self.max_broken or 0, ""
        if comparison and not comparison.redrawn and collapsed and self.max_broken and comparison.mended:
            count += comparison.mended
            remark = f", counting {comparison.mended} mended since the baseline, which offset nothing"
        if count > allowed:
            yield f"{model}: {count} broken or collapsed designs{remark}, and {allowed} allowed (--dcb-max-broken)"
            yield from (f"{_design_name(run, model, *key)} {reason}" for key, reason in ruined.items())
        if comparison and not comparison.redrawn:
            for one in damage:
                if not one.collapsed:
                    name = _design_name(run, model, one.brief, one.sample)
                    yield f"{name} {one.reason}, which is no chance: the other designs were not drawn anew"

    def _floor_failures(self, model: str, scores: ModelScores) -> Iterator[str]:
        for measure, minimum in self.minimums.items():
            if (estimate := scores.estimate(measure)) is None:
                yield f"{model}: {measure} is gated but null: {scores.missing[measure]}"
            elif estimate.value < minimum - _ROUNDING:
                # Enough digits that the value never prints as the minimum.
                shown = f"{estimate.value:.4f}" if round(estimate.value, 4) < minimum else f"{estimate.value:.12g}"
                yield f"{model}: {measure} is {shown}, under the minimum of {minimum:g}"


def _blind_spots(gate: Gate, run: Run, verdict: GateVerdict, subjects: dict[str, ModelScores]) -> str:
    unrun = []
    if run.stopped_early:
        unrun.append(f"any damage that is only in the {run.planned_tasks - len(run.tasks)} tasks that it did not run")
    if not verdict.comparisons:
        reach = "any drop that stays above the minimums" if verdict.minimums else "anything but broken designs"
        return f"With no baseline, this run could not have caught {'; '.join([reach, *unrun])}."
    # The test's own margin holds only for a drop spread as this run's changes are, so the fixed limit is quoted.
    limits = {change.measure: gate.max_drop(change.measure) for one in verdict.comparisons for change in one.changes}
    drops = ", ".join(f"{limit:.3f} in {measure.replace('_', ' ')}" for measure, limit in limits.items())
    missed = [f"a drop of up to {drops}, on a few tasks"] if drops else []
    if any(comparison.redrawn for comparison in verdict.comparisons):
        missed.append("a design that lost under a quarter of its criteria and under half of its critical ones")
    else:
        missed.append("a design that lost under a quarter of its criteria and no critical one")
    if untested := [name for name in shown_measures(run) if name in DEFAULT_MAX_DROPS and name not in limits]:
        missed.append(f"any drop in {' or '.join(untested).replace('_', ' ')}")
    if any((own.decided or 0) < 1 for own in subjects.values()):
        missed.append("a loss that only a judge can see")
    return f"This run could not have caught {'; '.join([*missed, *unrun])}."


def _unchecked_critical(run: Run) -> list[str]:
    skipped = {(design.brief, id) for design in run.designs for id in design.skipped}
    return [
        f"{brief.id}/{criterion.id}"
        for brief in run.briefs
        for criterion in brief.criteria
        if criterion.priority == "critical" and (brief.id, criterion.id) in skipped
    ]
