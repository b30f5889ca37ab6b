"""The gate: minimums, the baseline and broken designs, decided once."""

from dataclasses import dataclass, field
from math import ceil, isfinite

from msgspec import Struct

from pytest_dcb.errors import UsageError
from pytest_dcb.run import Run
from pytest_dcb.run.combine import differences
from pytest_dcb.scores.baseline import Comparison, Sides, compare_model, pair_models
from pytest_dcb.scores.measures import MEASURES, Scores
from pytest_dcb.scores.paired import smallest_level, tasks_needed
from pytest_dcb.scores.pairs import Distances, task_pairs

DEFAULT_ALPHA = 0.05
DEFAULT_TOLERANCE = 0.005


class GateVerdict(Struct):
    passed: bool
    failures: list[str]
    minimums: dict[str, float]
    comparisons: list[Comparison]
    notes: list[str]
    unchecked_critical: list[str]
    """Critical criteria, as `brief/criterion`, that went unchecked for want of a judge."""


def parse_minimums(arguments: list[str]) -> dict[str, float]:
    minimums = {}
    for argument in arguments:
        name, _, text = (part.strip() for part in argument.partition("="))
        if (measure := name.lower().replace("-", "_")) not in MEASURES:
            raise UsageError(
                f"--dcb-min: `{name}` is no measure. Write MEASURE=VALUE with one of: {', '.join(MEASURES)}."
            )
        try:
            value = float(text)
        except ValueError:
            value = float("nan")
        if not (isfinite(value) if measure == "overall" else 0 <= value <= 1):
            fix = "a number, such as overall=50" if measure == "overall" else f"a fraction from 0 to 1: {measure}=0.9"
            raise UsageError(f"--dcb-min: `{argument}` needs {fix}.")
        minimums[measure] = value
    return minimums


def _testable_tasks(run: Run, sides: Sides) -> dict[str, int]:
    """For each measure that the baseline has on this selection, its number of tasks."""
    brief, rivalled = run.brief, {design.brief for design in sides.rivals if design.status == "ok"}
    decided = [(brief[d.brief].task, c) for d in sides.before for c in brief[d.brief].criteria if c.id in d.verdicts]
    tasks = {
        "appropriateness": {task for task, criterion in decided if criterion.scored},
        "critical": {task for task, criterion in decided if criterion.priority == "critical"},
        "originality": {brief[d.brief].task for d in sides.before if d.signature and d.brief in rivalled},
        "creative_range": {pair.task for pair in task_pairs(run, sides.before)},
    }
    return {measure: len(found) for measure, found in tasks.items() if found}


def _tests(run: Run, compared: list[Sides]) -> dict[str, dict[str, int]]:
    return {sides.model.name: _testable_tasks(run, sides) for sides in compared}


@dataclass(frozen=True)
class Gate:
    minimums: dict[str, float] = field(default_factory=dict)
    baseline: Run | None = None
    alpha: float = DEFAULT_ALPHA
    """The chance that an unchanged run fails, over all measures and models."""
    tolerance: float = DEFAULT_TOLERANCE
    max_broken: int | None = None

    def __post_init__(self) -> None:
        if not 0.001 <= self.alpha < 0.5:
            raise UsageError(f"--dcb-alpha is {self.alpha}. Give a false-alarm rate from 0.001 to under 0.5.")
        if not 0 <= self.tolerance < 1:
            raise UsageError(f"--dcb-tolerance is {self.tolerance}. Give a fraction from 0 to under 1.")

    def __bool__(self) -> bool:
        return bool(self.minimums or self.baseline or self.max_broken is not None)

    def require_usable(self, planned: Run) -> None:
        """Refuse a baseline that this run cannot be tested against. `planned` need hold only the selected cases."""
        if (baseline := self.baseline) is None:
            return
        if not baseline.complete:
            raise UsageError(f"the baseline is incomplete ({baseline.gaps[0]}). Save one from a complete run.")
        for difference in differences(baseline, planned).values():
            raise UsageError(f"the baseline has {difference}. Run as it was run, or save a new baseline.")
        pairs, added, dropped = pair_models(planned.in_role("subject"), baseline)
        if added and dropped:
            raise UsageError(
                f"the baseline lacks {', '.join(added)} and this run lacks {', '.join(dropped)}, so it is unclear "
                "which replaces which. Give each new model the name of the one that it replaces: NAME=SOURCE."
            )
        for earlier, model in pairs:
            known = {d.brief: d.verdicts for d in baseline.designs_of[earlier.name]}
            for design in planned.designs_of[model.name]:
                if design.brief not in known or design.verdicts.keys() - known[design.brief].keys():
                    raise UsageError(
                        f"the baseline lacks cases of the brief {design.brief}, which would go ungated. "
                        "Select what it selected, or save a baseline that covers this selection."
                    )
        tests = _tests(planned, [Sides.of(baseline, earlier, planned, model) for earlier, model in pairs])
        needed = tasks_needed(self._level(tests))
        for name, tasks in tests.items():
            if (most := max(tasks.values(), default=0)) < needed:
                raise UsageError(
                    f"the selection is too small ever to fail: {name} has {most} tasks to compare with the baseline, "
                    f"and the test needs {needed}. Select more tasks, raise --dcb-alpha, or gate with --dcb-min."
                )

    def decide(self, run: Run, scores: Scores, distances: Distances) -> GateVerdict:
        verdict = GateVerdict(False, [], self.minimums, [], [], _unchecked_critical(run))
        verdict.failures += [f"the run is incomplete: {gap}" for gap in run.gaps]
        subjects = scores.in_role("subject")
        if not subjects:
            verdict.failures.append("no benchmark case was selected")
        elif self.baseline:
            self._test_against(self.baseline, run, distances, verdict)
        broken_before = {comparison.model: ceil(comparison.broken_before) for comparison in verdict.comparisons}
        for name, own in subjects.items():
            allowed = broken_before.get(name, 0) if self.max_broken is None else self.max_broken
            if own.broken > allowed:
                verdict.failures.append(
                    f"{name}: {own.broken} broken designs, and {allowed} allowed (--dcb-max-broken)"
                )
            for measure, minimum in self.minimums.items():
                if (estimate := own.estimate(measure)) is None:
                    verdict.failures.append(f"{name}: {measure} is gated but null: {own.missing[measure]}")
                elif estimate.value < minimum - 1e-12:
                    verdict.failures.append(
                        f"{name}: {measure} is {estimate.value:.4f}, under the minimum of {minimum:g}"
                    )
        verdict.passed = not verdict.failures
        return verdict

    def is_regression(self, drop: float, p: float, level: float) -> bool:
        return p <= level and drop >= self.tolerance

    def _level(self, tests: dict[str, dict[str, int]]) -> float:
        """Bonferroni's split of the false-alarm rate."""
        return max(self.alpha / max(sum(map(len, tests.values())), 1), smallest_level())

    def _test_against(self, baseline: Run, run: Run, distances: Distances, verdict: GateVerdict) -> None:
        pairing = pair_models(run.in_role("subject"), baseline)
        compared = [Sides.of(baseline, earlier, run, model) for earlier, model in pairing.pairs]
        tests = _tests(run, compared)
        level = self._level(tests)
        for sides in compared:
            model, comparison = sides.model, compare_model(baseline, run, sides, level, distances)
            verdict.comparisons.append(comparison)
            for measure in sorted(tests[model.name].keys() - {change.measure for change in comparison.changes}):
                verdict.failures.append(f"{model.name}: {measure} is null, and the baseline has it")
            for change in comparison.changes:
                drop = -change.change.value
                change.detectable = max(change.detectable, self.tolerance)
                change.failed = self.is_regression(drop, change.p, level)
                if change.failed:
                    verdict.failures.append(f"{model.name}: {change.measure} fell by {drop:.3f} (p = {change.p:.2g})")
                elif change.change.n < tasks_needed(level):
                    change.detectable = 1.0
                    verdict.notes.append(f"{model.name}: {change.measure} has too few tasks ever to fail.")
        verdict.notes += pairing.notes
        if baseline.browser != run.browser:
            verdict.notes.append(f"The baseline's browser was {baseline.browser}; this run's is {run.browser}.")
        if baseline.rules != run.rules:
            verdict.notes.append("Another release's rules decided the baseline. Save a new one when this run is good.")


def _unchecked_critical(run: Run) -> list[str]:
    skipped = {(design.brief, id) for design in run.designs for id in design.skipped}
    return [
        f"{brief.id}/{criterion.id}"
        for brief in run.briefs
        for criterion in brief.criteria
        if criterion.priority == "critical" and (brief.id, criterion.id) in skipped
    ]
