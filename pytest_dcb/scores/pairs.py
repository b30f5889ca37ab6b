"""Chooses the pairs of designs to compare for each measure, and caches their distances."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from pytest_dcb.llm.labs import canonical_lab
from pytest_dcb.run import DesignResult, ModelInfo, Run
from pytest_dcb.scores.intervals import Observation
from pytest_dcb.similarity import compare_many

REFERENCE_SOURCE = "example:reference"
_PAIRS_A_CALL = 4000


class Pair(NamedTuple):
    task: str
    unit: Hashable
    """Pairs of one unit differ only in their samples."""
    a: DesignResult
    b: DesignResult


def rivals_of(model: ModelInfo, models: Sequence[ModelInfo], same_lab: bool) -> list[ModelInfo]:
    """The models that this one's originality is measured against.

    They are the panel's if there is one, else the run's, in both cases of other labs. Without any, the reference set.
    """
    panel = [other for other in models if other.role == "panel"]
    candidates = panel or [other for other in models if other.role == "subject"]
    if model.role == "human":
        return candidates
    rivals = [
        other
        for other in candidates
        if other != model and (same_lab or canonical_lab(other.lab) != canonical_lab(model.lab))
    ]
    if rivals or panel or model.source == REFERENCE_SOURCE:
        return rivals
    return [other for other in models if other.role == "reference"]


def rival_designs(run: Run, model: ModelInfo) -> list[DesignResult]:
    """Damaged ones are left out, since every design is unlike those."""
    rivals = rivals_of(model, run.models, run.same_lab)
    return [design for rival in rivals for design in run.designs_of[rival.name] if not design.damaged]


def _by_brief(designs: Iterable[DesignResult]) -> dict[str, list[DesignResult]]:
    """A broken design has no signature, and so is in no pair."""
    grouped: dict[str, list[DesignResult]] = {}
    for design in designs:
        if design.signature:
            grouped.setdefault(design.brief, []).append(design)
    return grouped


def rival_pairs(run: Run, own: Iterable[DesignResult], rivals: Iterable[DesignResult]) -> list[Pair]:
    """Each design with each rival's design of the same brief, for originality."""
    theirs = _by_brief(rivals)
    return [
        Pair(run.brief[brief].task, (brief, b.model), a, b)
        for brief, designs in _by_brief(own).items()
        for a in designs
        for b in theirs.get(brief, [])
    ]


def paired_tasks(run: Run) -> set[str]:
    """The tasks that have two briefs of one viewport."""
    counts = Counter((brief.task, brief.window) for brief in run.briefs)
    return {task for (task, _), count in counts.items() if count > 1}


def task_pairs(run: Run, own: Iterable[DesignResult]) -> list[Pair]:
    """The designs of a task's two briefs, sample by sample, for creative range."""
    sides: dict[tuple[str, int], list[DesignResult]] = {}
    for design in own:
        if design.signature:
            sides.setdefault((run.brief[design.brief].task, design.sample), []).append(design)
    paired = paired_tasks(run)
    return [Pair(task, task, *both[:2]) for (task, _), both in sides.items() if len(both) > 1 and task in paired]


def repeat_pairs(run: Run, own: Iterable[DesignResult]) -> list[Pair]:
    """Every two samples of one brief."""
    return [
        Pair(run.brief[brief].task, brief, a, b)
        for brief, designs in _by_brief(own).items()
        for position, a in enumerate(designs)
        for b in designs[position + 1 :]
    ]


def unrelated_pairs(run: Run, own: Iterable[DesignResult]) -> list[Pair]:
    """A control: one design of each task, against one of the next task of its viewport and another archetype."""
    last = {run.brief[brief].task: designs[0] for brief, designs in _by_brief(own).items()}
    tasks = sorted(last)
    archetype = {task: run.brief[design.brief].archetype for task, design in last.items()}
    window = {task: run.brief[design.brief].window for task, design in last.items()}
    pairs = []
    for position, task in enumerate(tasks):
        following = [tasks[(position + step) % len(tasks)] for step in range(1, min(len(tasks), 20))]
        if following := [other for other in following if window[other] == window[task]]:
            other = next((other for other in following if archetype[other] != archetype[task]), following[0])
            pairs.append(Pair(task, task, last[task], last[other]))
    return pairs


class Distances:
    """1 - S of pairs, each computed once."""

    def __init__(self) -> None:
        # The designs are kept, since their ids are the keys.
        self._known: dict[tuple[int, int], float] = {}
        self._kept: list[Pair] = []

    def of(self, pairs: Sequence[Pair]) -> list[float]:
        keys = [(i, j) if (i := id(pair.a)) < (j := id(pair.b)) else (j, i) for pair in pairs]
        if new := {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in self._known}:
            # A task's pairs share their designs, which a call decodes once and holds in memory.
            by_task = sorted(new, key=lambda key: new[key].task)
            for start in range(0, len(new), _PAIRS_A_CALL):
                some = by_task[start : start + _PAIRS_A_CALL]
                signatures = [(a, b) for key in some if (a := new[key].a.signature) and (b := new[key].b.signature)]
                self._known.update(zip(some, (1 - compare_many(signatures)[:, 0]).tolist(), strict=True))
            self._kept += new.values()
        return [self._known[key] for key in keys]

    def earned(self, pairs: Sequence[Pair]) -> list[float]:
        """What each pair counts for in a measure: its distance, or 0 if either design is damaged.

        Were those pairs left out, damaging the most alike designs would raise the mean.
        """
        apart = zip(pairs, self.of(pairs), strict=True)
        return [0.0 if pair.a.damaged or pair.b.damaged else distance for pair, distance in apart]

    def observed(self, pairs: Sequence[Pair]) -> list[Observation]:
        return observations(pairs, self.earned(pairs))


def observations(pairs: Sequence[Pair], values: Sequence[float]) -> list[Observation]:
    return [Observation(pair.task, pair.unit, value) for pair, value in zip(pairs, values, strict=True)]
