"""Variety: how different one model's designs are from brief to brief. It serves suites whose briefs are not paired.

A design stands in many pairs, so the pairs are not independent. The interval and the gate's test both count tasks.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, cycle, islice
from math import sqrt

import numpy as np

from pytest_dcb.run import DesignResult, Run
from pytest_dcb.scores.intervals import Estimate, Observation, TaskSums
from pytest_dcb.scores.pairs import Distances, Pair, paired_tasks
from pytest_dcb.store import key_of
from pytest_dcb.suite import Brief

MAX_PAIRS = 320
"""Of one viewport. With more, a sample is taken in which every brief has the same number of partners."""

_FEWEST_STEPS = 2
_FEWEST_TASKS = 4


def has_unpaired_briefs(run: Run) -> bool:
    """Whether creative range leaves some task out. Only then is variety measured."""
    return len(paired_tasks(run)) < len(run.tasks)


def _candidates(briefs: list[Brief]) -> Iterator[tuple[Brief, Brief]]:
    count = len(briefs)
    if count * (count - 1) // 2 <= MAX_PAIRS:
        yield from combinations(briefs, 2)
        return
    # Shuffled by a hash, since briefs with neighbouring ids are often of one kind.
    ring = sorted(briefs, key=lambda brief: key_of(brief.id))
    for step in range(1, max(MAX_PAIRS // count, _FEWEST_STEPS) + 1):
        yield from zip(ring, ring[step:] + ring[:step], strict=True)


def brief_pairs(run: Run) -> list[tuple[Brief, Brief]]:
    """The briefs whose designs are compared: of one viewport, and of different tasks and prompts."""
    by_viewport: dict[tuple[int, int], list[Brief]] = {}
    for brief in sorted(run.briefs, key=lambda brief: brief.id):
        by_viewport.setdefault(brief.window, []).append(brief)
    pairs = (pair for briefs in by_viewport.values() for pair in _candidates(briefs))
    return [(a, b) for a, b in pairs if a.task != b.task and a.prompt != b.prompt]


def variety_pairs(run: Run, own: Sequence[DesignResult]) -> list[Pair]:
    """One model's designs of each pair of briefs, sample by sample. Broken designs are among them."""
    designs = {(d.brief, d.sample): d for d in own if d.signature or d.status == "broken"}
    samples = sorted({sample for _, sample in designs})
    return [
        Pair(a.task, (a.id, b.id), designs[a.id, sample], designs[b.id, sample])
        for a, b in brief_pairs(run)
        for sample in samples
        if (a.id, sample) in designs and (b.id, sample) in designs
    ]


def working(pairs: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in pairs if pair.a.signature and pair.b.signature]


def _on_both_tasks(run: Run, pair: Pair, first: float, second: float) -> list[Observation]:
    return [Observation(pair.task, pair.unit, first), Observation(run.brief[pair.b.brief].task, pair.unit, second)]


def _jackknife_interval(sums: TaskSums) -> tuple[float, float]:
    """Student's 95% interval, with the standard error from leaving out each task and all the pairs that it is in."""
    from scipy.special import stdtrit  # Slow to import.

    sums = sums.on(sums.weights > 0)
    # Each pair was counted under two tasks.
    total, count, tasks = sums.totals.sum() / 2, sums.weights.sum() / 2, sums.tasks
    if tasks < _FEWEST_TASKS or sums.weights.max() >= count:
        return 0.0, 1.0
    left_out = (total - sums.totals) / (count - sums.weights)
    reach = float(stdtrit(tasks - 1, 0.975)) * sqrt((tasks - 1) * np.var(left_out))
    return max(sums.mean - reach, 0.0), min(sums.mean + reach, 1.0)


def variety_of(run: Run, own: Sequence[DesignResult], distances: Distances) -> Estimate | None:
    """Mean 1 - S over `variety_pairs`. None if no pair has two working designs.

    A pair with a broken design counts as 0. Were it left out, breaking the most alike designs would raise the mean.
    """
    pairs = variety_pairs(run, own) if has_unpaired_briefs(run) else []
    if not (whole := working(pairs)):
        return None
    apart = dict(zip(map(id, whole), distances.earned(whole), strict=True))
    observations = []
    for pair in pairs:
        distance = apart.get(id(pair), 0.0)
        observations += _on_both_tasks(run, pair, distance, distance)
    sums = TaskSums.of(observations, run.tasks)
    return Estimate(sums.mean, *_jackknife_interval(sums), len(pairs))


def _by_briefs(pairs: list[Pair]) -> dict[Hashable, list[Pair]]:
    grouped: dict[Hashable, list[Pair]] = {}
    for pair in pairs:
        grouped.setdefault(pair.unit, []).append(pair)
    return grouped


def variety_sides(
    run: Run, before: Sequence[DesignResult], after: Sequence[DesignResult], distances: Distances
) -> tuple[TaskSums, TaskSums]:
    """The baseline's variety and this run's, split by task so that the sign-flip test on them is exact.

    If nothing changed, any task's old and new designs could trade places. Let D be 1 - S, and give task i, for each
    partner j, the difference D(new i, new j) - D(old i, old j) + D(new i, old j) - D(old i, new j). The last two
    terms cancel between i and j, so the mean difference is the change in variety. Trading i's designs negates i's
    differences and leaves every other task's as they were, which is just what the test assumes.

    Only pairs that work on both sides count, since the gate fails broken designs by name.
    """
    earlier, present = (_by_briefs(working(variety_pairs(run, side))) for side in (before, after))
    old, new = list[Pair](), list[Pair]()
    for briefs, samples in present.items():
        if old_samples := earlier.get(briefs):
            # The side with fewer samples, such as a run beside a pooled baseline, uses its own again.
            count = max(len(samples), len(old_samples))
            old += islice(cycle(old_samples), count)
            new += islice(cycle(samples), count)
    new_old = [now._replace(b=was.b) for was, now in zip(old, new, strict=True)]
    old_new = [now._replace(a=was.a) for was, now in zip(old, new, strict=True)]
    apart = np.reshape(distances.earned([*old, *new, *new_old, *old_new]), (4, -1))
    old_side, new_side = [], []
    for pair, was, now, crossed in zip(new, apart[0], apart[1], apart[2] - apart[3], strict=True):
        old_side += _on_both_tasks(run, pair, was, was)
        new_side += _on_both_tasks(run, pair, now + crossed, now - crossed)
    return TaskSums.of(old_side, run.tasks), TaskSums.of(new_side, run.tasks)
