"""Says what happened to each design since the baseline, worst first, for the report. No gate uses it."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple, get_args

from pytest_dcb.run import DesignResult, Run
from pytest_dcb.scores.baseline import Comparison, PairedDesigns
from pytest_dcb.scores.damage import SAME_LOOK, Damage
from pytest_dcb.scores.pairs import Distances, Pair, rival_pairs, task_pairs
from pytest_dcb.suite import Criterion

Kind = Literal["broken", "worse", "error", "still broken", "better", "redrawn", "unchanged"]
KINDS: tuple[Kind, ...] = get_args(Kind)

MORE_ALIKE = 0.05
"""A design is worse if its S with its rivals, or with its task's other design, has risen by this much."""


class Flipped(NamedTuple):
    criterion: Criterion
    met_in: int
    """How many of the baseline's runs met it."""
    decided_in: int
    """How many of them decided it."""


class Likeness(NamedTuple):
    """A mean S in the baseline and now."""

    before: float
    after: float


@dataclass(frozen=True)
class DesignChange:
    before: DesignResult
    """Of a pool's designs, the one that is most typical in what it met."""
    after: DesignResult
    lost: list[Flipped]
    gained: list[Flipped]
    damage: Damage | None
    similarity: float | None
    """S between the two, if both work."""
    likeness: dict[str, Likeness]
    """To its `rivals`, and to the other design of its `task`. Empty if its own look is unchanged."""

    @property
    def rise_in_likeness(self) -> float:
        return max((after - before for before, after in self.likeness.values()), default=0)

    @property
    def is_same_page(self) -> bool:
        """A high S is not enough: it hardly notices a change far down the page."""
        before, after = self.before, self.after
        if before.rendering and after.rendering:
            return before.rendering == after.rendering
        return bool(after.digest) and before.digest == after.digest

    @property
    def kind(self) -> Kind:
        was_broken = self.before.status == "broken"
        if self.after.status == "broken":
            return "still broken" if was_broken and not self.damage else "broken"
        if self.lost or self.damage or self.rise_in_likeness >= MORE_ALIKE:
            return "worse"
        if not self.after.answered:
            return "error"
        if self.gained or was_broken:
            return "better"
        return "unchanged" if self.is_same_page else "redrawn"

    @property
    def order(self) -> tuple[float, ...]:
        """Sorts the worst first."""
        return (
            KINDS.index(self.kind),
            not (self.damage and self.damage.collapsed),
            -sum(one.criterion.priority == "critical" for one in self.lost),
            -len(self.lost),
            -self.rise_in_likeness,
            self.similarity or 0,
        )


def _flipped(run: Run, earlier: Sequence[DesignResult], now: DesignResult) -> tuple[list[Flipped], list[Flipped]]:
    """The lost criteria and the gained. A pool met what at least half of its runs met, as it does for the gate."""
    lost, gained = list[Flipped](), list[Flipped]()
    for criterion in sorted(run.brief[now.brief].criteria, key=lambda criterion: criterion.priority):
        answers = [old.verdicts[criterion.id].met for old in earlier if criterion.id in old.verdicts]
        if answers and (verdict := now.verdicts.get(criterion.id)) is not None:
            was_met = 2 * sum(answers) >= len(answers)
            if verdict.met != was_met:
                (lost if was_met else gained).append(Flipped(criterion, sum(answers), len(answers)))
    return lost, gained


def _most_typical(earlier: Sequence[DesignResult]) -> DesignResult:
    """The first of those that agree with the others on the most verdicts."""
    answers = [{old.status, *((id, verdict.met) for id, verdict in old.verdicts.items())} for old in earlier]
    agreement = [
        (sum(len(own & other) for other in answers), old.status != "broken")
        for own, old in zip(answers, earlier, strict=True)
    ]
    return earlier[agreement.index(max(agreement))]


def _similarities(pairs: list[Pair], distances: Distances) -> dict[int, list[float]]:
    """By the `id` of each design, the S of each pair that it is in."""
    found: dict[int, list[float]] = {}
    for pair, distance in zip(pairs, distances.of(pairs), strict=True):
        for design in (pair.a, pair.b):
            found.setdefault(id(design), []).append(1 - distance)
    return found


def _likeness(found: dict[int, list[float]], earlier: Sequence[DesignResult], now: DesignResult) -> Likeness | None:
    before, after = [value for old in earlier for value in found.get(id(old), [])], found.get(id(now))
    return Likeness(fmean(before), fmean(after)) if before and after else None


def design_changes(run: Run, sides: PairedDesigns, comparison: Comparison, distances: Distances) -> list[DesignChange]:
    """One for each design that the gate compared, paired as the gate pairs them."""
    damage = {(one.brief, one.sample): one for one in comparison.damage}
    both = sides.before, sides.after
    similarities = {
        "rivals": _similarities([pair for side in both for pair in rival_pairs(run, side, sides.rivals)], distances),
        "task": _similarities([pair for side in both for pair in task_pairs(run, side)], distances),
    }
    changes = []
    for pairs in sides.pairs_by_design(run):
        earlier, now = [pair.a for pair in pairs], pairs[0].b
        before, similarity, likeness = _most_typical(earlier), None, {}
        if before.signature and now.signature:
            similarity = 1 - distances.of([pairs[0]._replace(a=before)])[0]
            if similarity < SAME_LOOK:
                likeness = {to: found for to, own in similarities.items() if (found := _likeness(own, earlier, now))}
        lost, gained = _flipped(run, earlier, now)
        changes.append(
            DesignChange(before, now, lost, gained, damage.get((now.brief, now.sample)), similarity, likeness)
        )
    return sorted(changes, key=lambda change: change.order)
