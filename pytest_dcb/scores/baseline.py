"""Pairs a run's models with a baseline's, and measures what changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from statistics import fmean
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pytest_dcb.errors import UsageError
from pytest_dcb.run import DesignKey, DesignResult, ModelInfo, Run
from pytest_dcb.run.pool import draws_of
from pytest_dcb.scores.damage import Damage, count_unchanged, damage_to, design_pairs
from pytest_dcb.scores.intervals import Estimate, Floats, Observation
from pytest_dcb.scores.observations import BASE_MEASURES, PASS_RATES, TESTED_MEASURES, observations_of, task_sums_of
from pytest_dcb.scores.pairs import Distances, Pair, paired_tasks, rival_designs
from pytest_dcb.scores.sign_flip_test import paired_change
from pytest_dcb.scores.variety import variety_sides

_WORST_TASKS = 5


class TaskChange(Struct):
    task: str
    briefs: list[str]
    change: float
    fell: dict[str, float] = {}
    """Those of its briefs whose own score fell, and by how much. Empty for a measure of pairs of briefs."""


class Change(Struct):
    measure: str
    before: float
    after: float
    change: Estimate
    p: float
    detectable: float
    """The drop past which this measure fails."""
    worst: list[TaskChange]
    failed: bool = False


class Flip(Struct):
    brief: str
    criterion: str
    priority: str
    text: str
    met: bool
    """Whether it is met more often now than it was."""
    evidence: str


class Comparison(Struct):
    model: str
    baseline_model: str
    changes: list[Change]
    flips: list[Flip]
    designs: int
    identical: int
    """Designs whose HTML is the baseline's."""
    unchanged: int
    """Designs that look or read as they did in the baseline."""
    redrawn: bool
    """Whether most designs are new, so that chance can explain a loss."""
    damage: list[Damage]
    mended: int
    """Designs that were broken or damaged in the baseline, and are now neither."""
    level: float
    """A measure fails at a p of this or less."""
    interval_level: float
    """The chance on each side of a change's interval. It differs from `level` only in a run that stopped early."""
    baseline_runs: int
    """How many pooled runs it was compared with."""
    uncompared: list[str]
    """The briefs whose designs had nothing to be compared with."""


class Pairing(NamedTuple):
    pairs: list[tuple[ModelInfo, ModelInfo]]
    """(earlier, present)"""
    added: list[str]
    dropped: list[str]

    @property
    def notes(self) -> list[str]:
        return [
            *(f"{name} is not in the baseline, and was compared with nothing." for name in self.added),
            *(f"The baseline's {name} is not in this run." for name in self.dropped),
        ]


def pair_models(now: Sequence[ModelInfo], baseline: Run) -> Pairing:
    """By name, and then the two that are left if each side has just one."""
    before = {model.name: model for model in baseline.in_role("subject")}
    if not before:
        raise UsageError("the baseline has no model: its run selected no case. Save it again.")
    added = [model.name for model in now if model.name not in before]
    dropped = [name for name in before if all(model.name != name for model in now)]
    if len(added) == len(dropped) == 1:
        before[added.pop()] = before[dropped.pop()]
    if pairs := [(before[model.name], model) for model in now if model.name in before]:
        return Pairing(pairs, added, dropped)
    raise UsageError(f"the baseline has none of these models. Name one as it does ({', '.join(before)}): NAME=SOURCE.")


@dataclass(frozen=True)
class PairedDesigns:
    """One model's designs in two runs, cut down to the briefs and criteria of both, and the rivals that both face."""

    earlier: ModelInfo
    model: ModelInfo
    before: list[DesignResult]
    after: list[DesignResult]
    rivals: list[DesignResult]
    draws: list[list[DesignResult]]
    """`before`, apart for each run that was pooled into the baseline."""

    @classmethod
    def of(cls, baseline: Run, earlier: ModelInfo, run: Run, model: ModelInfo, distances: Distances) -> "PairedDesigns":
        old, new = baseline.designs_of[earlier.name], run.designs_of[model.name]
        before, after = _shared_with(old, new), _shared_with(new, old)
        rivals = rival_designs(run, model) or rival_designs(baseline, earlier)
        draws = draws_of(baseline, before)
        if len(draws) > 1:
            samples = baseline.samples // baseline.pooled
            whole = [_completed(draw, draws[0], number * samples) for number, draw in enumerate(draws)]
            counts = [count_unchanged(design_pairs(run, draw, after), distances) for draw in whole]
            closest = max(range(len(draws)), key=lambda number: counts[number][0])
            # Beside the other runs, the same designs again would fail by chance, and do so on every pull request.
            if not _is_redrawn(*counts[closest]):
                before, draws = whole[closest], [whole[closest]]
        return cls(earlier, model, before, after, rivals, draws)

    def pairs_by_design(self, run: Run) -> list[list[Pair]]:
        """For each present design, its pair with every pooled run that has its brief."""
        found: dict[DesignKey, list[Pair]] = {}
        for draw in self.draws:
            for pair in design_pairs(run, draw, self.after):
                found.setdefault(pair.b.key, []).append(pair)
        return list(found.values())


def _completed(draw: list[DesignResult], newest: list[DesignResult], earlier_samples: int) -> list[DesignResult]:
    """A pooled run's designs, with the newest run's for the briefs that it lacks, numbered as its own."""
    briefs = {design.brief for design in draw}
    return draw + [replace(d, sample=earlier_samples + d.sample) for d in newest if d.brief not in briefs]


def _is_redrawn(unchanged: int, working: int) -> bool:
    return not unchanged or 2 * unchanged < working


def _shared_with(designs: list[DesignResult], others: list[DesignResult]) -> list[DesignResult]:
    decided: dict[str, set[str]] = {}
    for other in others:
        decided.setdefault(other.brief, set()).update(other.verdicts)
    return [
        design
        if design.verdicts.keys() <= decided[design.brief]
        else replace(design, verdicts={id: v for id, v in design.verdicts.items() if id in decided[design.brief]})
        for design in designs
        if design.brief in decided
    ]


def _flips(run: Run, sides: PairedDesigns) -> list[Flip]:
    def answers(designs: list[DesignResult]) -> dict[tuple[str, str], list[tuple[bool, str]]]:
        found: dict[tuple[str, str], list[tuple[bool, str]]] = {}
        for design in designs:
            for criterion, verdict in design.verdicts.items():
                found.setdefault((design.brief, criterion), []).append((verdict.met, verdict.evidence))
        return found

    before, after, flips = answers(sides.before), answers(sides.after), []
    for brief in run.briefs:
        for criterion in brief.criteria:
            if (old := before.get((brief.id, criterion.id))) and (new := after.get((brief.id, criterion.id))):
                rise = sum(met for met, _ in new) / len(new) - sum(met for met, _ in old) / len(old)
                if rise:
                    evidence = (max if rise > 0 else min)(new)[1]
                    flips.append(Flip(brief.id, criterion.id, criterion.priority, criterion.text, rise > 0, evidence))
    return sorted(flips, key=lambda flip: (flip.met, flip.priority, flip.brief, flip.criterion))


def _same_units(own: list[Observation], other: list[Observation]) -> list[Observation]:
    units = {observed.unit for observed in other}
    return [observed for observed in own if observed.unit in units]


def _falls_by_brief(old: list[Observation], new: list[Observation]) -> dict[str, float]:
    """For a measure whose unit is a brief, or a brief and a rival."""

    def means(observations: list[Observation]) -> dict[str, float]:
        values: dict[str, list[float]] = {}
        for observed in observations:
            brief = observed.unit[0] if isinstance(observed.unit, tuple) else observed.unit
            values.setdefault(str(brief), []).append(observed.value)
        return {brief: fmean(own) for brief, own in values.items()}

    before, after = means(_same_units(old, new)), means(_same_units(new, old))
    return {brief: after[brief] - was for brief, was in before.items() if after[brief] - was < -1e-9}


def _worst_tasks(run: Run, by_task: Floats, falls: dict[str, float]) -> Iterator[TaskChange]:
    for place in np.argsort(by_task, kind="stable")[:_WORST_TASKS]:
        if (change := float(by_task[place])) < -1e-9:
            briefs = [brief.id for brief in run.briefs if brief.task == run.tasks[place]]
            fell = {brief: falls[brief] for brief in briefs if brief in falls}
            yield TaskChange(run.tasks[place], briefs, change, fell)


def tested_measures(run: Run) -> tuple[str, ...]:
    """Variety is tested only where no task has a creative range, so that it takes no power from the other tests."""
    return BASE_MEASURES if paired_tasks(run) else TESTED_MEASURES


def _changes(run: Run, sides: PairedDesigns, level: float, interval_level: float, distances: Distances) -> list[Change]:
    old, new = (observations_of(run, side, sides.rivals, distances) for side in (sides.before, sides.after))
    before = task_sums_of(run, {measure: _same_units(old[measure], new[measure]) for measure in BASE_MEASURES})
    after = task_sums_of(run, {measure: _same_units(new[measure], old[measure]) for measure in BASE_MEASURES})
    if "variety" in (measures := tested_measures(run)):
        before["variety"], after["variety"] = variety_sides(run, sides.before, sides.after, distances)
    changes = []
    for measure in measures:
        if paired := paired_change(before[measure], after[measure], level):
            shown = (
                paired if interval_level == level else paired_change(before[measure], after[measure], interval_level)
            )
            of_briefs = measure in (*PASS_RATES, "originality")
            falls = _falls_by_brief(old[measure], new[measure]) if of_briefs else {}
            worst = list(_worst_tasks(run, paired.by_task, falls))
            changes.append(
                Change(measure, paired.before, paired.after, (shown or paired).change, paired.p, paired.margin, worst)
            )
    return changes


def _damage(run: Run, sides: PairedDesigns) -> Iterator[Damage]:
    """Against pooled runs, a design has the damage that it shows beside at least half of those with its brief."""
    for pairs in sides.pairs_by_design(run):
        found = [damage for pair in pairs if (damage := damage_to(run, pair.a, pair.b))]
        if len(found) >= (half := ceil(len(pairs) / 2)):
            yield sorted(found, key=lambda damage: not damage.collapsed)[half - 1]


def _is_mended(old: DesignResult, new: DesignResult) -> bool:
    return (old.status == "broken" or bool(old.damaged)) and new.status == "ok" and not new.damaged


def compare_model(
    run: Run, sides: PairedDesigns, level: float, interval_level: float, distances: Distances
) -> Comparison:
    """`level` is the false-alarm rate of each single test."""
    known = {(design.brief, design.digest) for design in sides.before if design.digest}
    pairs = design_pairs(run, sides.draws[0], sides.after)
    unchanged, working = count_unchanged(pairs, distances)
    return Comparison(
        sides.model.name,
        sides.earlier.name,
        _changes(run, sides, level, interval_level, distances),
        _flips(run, sides),
        designs=len(sides.after),
        identical=sum((design.brief, design.digest) in known for design in sides.after),
        unchanged=unchanged,
        redrawn=_is_redrawn(unchanged, working),
        damage=list(_damage(run, sides)),
        mended=sum(_is_mended(pair.a, pair.b) for pair in pairs),
        level=level,
        interval_level=interval_level,
        baseline_runs=len(sides.draws),
        uncompared=sorted({d.brief for d in run.designs_of[sides.model.name]} - {d.brief for d in sides.after}),
    )
