"""Lists the designs whose look changed most between two runs, for `diff` and the report. No gate uses it."""

from statistics import fmean

from msgspec import Struct

from pytest_dcb.run import DesignResult, Run
from pytest_dcb.scores.pairs import Distances, Pair, repeat_pairs, rival_pairs
from pytest_dcb.similarity.bands import band_for


class Movement(Struct):
    brief: str
    distance: float
    """Mean 1 - S between the old and the new samples."""
    noise: float | None
    """Mean 1 - S between samples of one run, if either has several."""
    band: str | None
    """The band of the mean S between old and new, if the scorer is calibrated."""

    @property
    def beyond_noise(self) -> float:
        return self.distance - (self.noise or 0)


def _by_brief(pairs: list[Pair], distances: Distances) -> dict[str, float]:
    found: dict[str, list[float]] = {}
    for pair, distance in zip(pairs, distances.of(pairs), strict=True):
        found.setdefault(pair.a.brief, []).append(distance)
    return {brief: fmean(values) for brief, values in found.items()}


def movements(run: Run, before: list[DesignResult], after: list[DesignResult], distances: Distances) -> list[Movement]:
    """For each brief with a working design on both sides, the farthest beyond its own repeat noise first."""
    before = [design for design in before if design.brief in run.brief]
    moved = _by_brief(rival_pairs(run, after, before), distances)
    noise = _by_brief(repeat_pairs(run, before) + repeat_pairs(run, after), distances)
    signatures = {design.brief: design.signature for design in after if design.signature}
    found = [
        Movement(brief, distance, noise.get(brief), band_for(1 - distance, signatures[brief]))
        for brief, distance in moved.items()
    ]
    return sorted(found, key=lambda movement: (-movement.beyond_noise, movement.brief))
