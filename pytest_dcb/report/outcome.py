"""A run with all that was concluded from it, once, for every output to share."""

from dataclasses import dataclass

from pytest_dcb.run import Run
from pytest_dcb.scores.gate import Gate, GateVerdict
from pytest_dcb.scores.measures import Scores, score_run
from pytest_dcb.scores.pairs import Distances


@dataclass(frozen=True)
class Outcome:
    run: Run
    scores: Scores
    distances: Distances
    gate: GateVerdict | None = None
    baseline: Run | None = None

    @classmethod
    def of(cls, run: Run, gate: Gate | None = None) -> "Outcome":
        distances = Distances()
        scores = score_run(run, distances)
        if not gate:
            return cls(run, scores, distances)
        return cls(run, scores, distances, gate.decide(run, scores, distances), gate.baseline)

    @classmethod
    def of_saved(cls, run: Run, gate: Gate) -> "Outcome":
        """No plan has checked its baseline. An incomplete run needs no check, since it fails the gate."""
        if run.complete:
            gate.require_usable(run)
        return cls.of(run, gate)
