"""Looks at the first tasks of a run under a gate, and decides how many tasks to pay for next."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from pytest_dcb.run import Run
from pytest_dcb.scores.gate import Gate, GateVerdict
from pytest_dcb.scores.measures import score_run
from pytest_dcb.scores.pairs import Distances
from pytest_dcb.scores.sequential import next_look
from pytest_dcb.scores.settled import misses_a_floor, shows_a_drop


@dataclass(frozen=True)
class Looks:
    gate: Gate
    ahead: int
    """How many tasks may be in flight beyond the last look."""
    distances: Distances = field(default_factory=Distances)

    def tasks_to_start(self, run: Run, started: int) -> int:
        """How many tasks should have been started, given a run of the first ones. It stops when no more are wanted."""
        if self._settles(run, started):
            return started
        return max(started, next_look(len(run.tasks) + self.ahead, run.planned_tasks))

    def has_too_many_broken(self, run: Run) -> bool:
        """Whether these designs, which need not be whole tasks, fail the gate whatever the others are like."""
        verdict = self._compared(run)
        # Whether designs were drawn anew is known only for whole tasks.
        verdict.comparisons = [replace(comparison, redrawn=True) for comparison in verdict.comparisons]
        return self.gate.fails_designs(run, verdict)

    def _compared(self, run: Run) -> GateVerdict:
        verdict = GateVerdict()
        if self.gate.baseline:
            self.gate.test_against(self.gate.baseline, run, self.distances, verdict)
        return verdict

    def _settles(self, run: Run, horizon: int) -> bool:
        gate, verdict = self.gate, self._compared(run)
        if gate.fails_designs(run, verdict):
            return True
        if shows_a_drop(run, verdict.comparisons, gate.limits, gate.tolerance, horizon):
            return True
        scores = score_run(run, self.distances) if gate.minimums else None
        if scores and misses_a_floor(run, scores, gate.minimums, horizon):
            return True
        return not verdict.failures and gate.passes_early(run, scores, verdict, horizon)
