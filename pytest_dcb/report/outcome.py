"""The `Outcome` type: a run with its scores and the gate's verdict, computed once for all outputs."""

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
    saved_baseline: Run | None = None
    """The baseline before it was made comparable with the run."""

    @classmethod
    def of(cls, run: Run, gate: Gate | None = None) -> "Outcome":
        distances = Distances()
        scores = score_run(run, distances)
        if not gate:
            return cls(run, scores, distances)
        return cls(run, scores, distances, gate.decide(run, scores, distances), gate.baseline, gate.saved_baseline)

    @classmethod
    def of_saved(cls, run: Run, gate: Gate) -> "Outcome":
        """As `of`, after checking that the gate can be applied to this run. An incomplete run fails it anyway."""
        if run.complete:
            gate.require_usable(run)
        return cls.of(run, gate)
