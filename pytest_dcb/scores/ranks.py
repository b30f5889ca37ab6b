"""Ranks a run's models, gives each rank's plausible range, and says in one sentence who leads."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from pytest_dcb.scores.intervals import Floats

MIN_TASKS = 6
"""With fewer tasks, one model wins them all by chance more than 1 time in 40, so no rank is ruled out."""

_TIE = 1e-9


class Rank(Struct, frozen=True):
    """1 is the best, and equal scores share a rank. The range holds the rank in 95% of resamples of the tasks."""

    value: int
    best: int
    worst: int

    def __str__(self) -> str:
        if self.best == self.worst:
            return str(self.value)
        return f"{self.value} [{self.best} to {self.worst}]"


def ranks_of(scores: Mapping[str, float], resampled: Mapping[str, Floats], tasks: int) -> dict[str, Rank]:
    """`resampled` holds each model's score in the same resamples of the tasks, so that comparisons are paired."""
    draws = np.array([resampled[name] for name in scores])
    draws = draws[:, np.isfinite(draws).all(axis=0)]
    ranks = {}
    for own, (name, score) in zip(draws, scores.items(), strict=True):
        value = 1 + sum(other > score + _TIE for other in scores.values())
        best, worst = 1, len(scores)
        if tasks >= MIN_TASKS and own.size:
            best = int(np.quantile(1 + (draws > own + _TIE).sum(axis=0), 0.025, method="lower"))
            worst = int(np.quantile((draws >= own - _TIE).sum(axis=0), 0.975, method="higher"))
        ranks[name] = Rank(value, min(best, value), max(worst, value))
    return ranks


def lead_sentence(ranks: Mapping[str, Rank], measure: str, tasks: int, strengths: Mapping[str, list[str]]) -> str:
    """Who leads on `measure`, and whether that is firm. `strengths` lists the measures in which a model is best."""
    leaders = [name for name, rank in ranks.items() if rank.value == 1]
    where = "overall" if measure == "overall" else f"on {measure}"
    if len(leaders) > 1:
        return f"{' and '.join(leaders)} tie for first place {where}."
    (leader,) = leaders
    opening = f"{leader} leads {where}"
    if best := strengths.get(leader):
        opening += f", with the highest {' and '.join(best)}"
    if tasks < MIN_TASKS:
        return f"{opening}, but the lead is not firm: that takes at least {MIN_TASKS} tasks, and it rests on {tasks}."
    if ranks[leader].worst == 1:
        return f"{opening}, and the lead is firm."
    contenders = [name for name, rank in ranks.items() if rank.best == 1 and name != leader] or ["another model"]
    return f"{opening}, but the lead is not firm: on other tasks, {' or '.join(contenders)} could be first."
