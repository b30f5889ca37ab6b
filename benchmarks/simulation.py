"""How often the gate and the intervals are right, in seeded simulations: python -m benchmarks.simulation

Each trial makes two runs of a simulated generator, and gives them to the real gate.
"""

import argparse
from dataclasses import dataclass
from functools import cache

import numpy as np
from tabulate import tabulate

from pytest_dcb.run import DesignResult, ModelInfo, Run, SuiteInfo
from pytest_dcb.scores.damage import COLLAPSED_CRITICAL_SHARE, COLLAPSED_SHARE
from pytest_dcb.scores.gate import Gate, GateVerdict
from pytest_dcb.scores.intervals import TaskSums, bootstrap, pass_rate
from pytest_dcb.scores.pairs import Distances
from pytest_dcb.suite import Brief, Criterion
from pytest_dcb.verdicts.verdict import Verdict

# As in the built-in suite without a judge.
CRITERIA = [Criterion(f"C{n}", "Met.", "content", "critical" if n < 5 else "major") for n in range(15)]
CRITICAL = np.array([criterion.priority == "critical" for criterion in CRITERIA])
SPREAD = (0.05, 0.10)
"""Of a task's originality and of its range, which rests on a single pair."""
MISS_SHAPE = 0.5
"""Most briefs are almost never missed, and a few are often."""

_VERDICTS = (Verdict(False, ""), Verdict(True, ""))
_MODELS = [ModelInfo("model", "one", "dir"), ModelInfo("rival", "other", "dir", "panel")]


@dataclass(frozen=True)
class Generator:
    """A model whose originality and range scatter by `spread` on each task, from run to run."""

    miss: float = 0.03
    """The chance that it misses a criterion, on average over briefs."""
    bounded: bool = True
    """Whether a design is drawn again if it misses enough criteria to count as collapsed."""
    collapse: float = 0.0
    """The chance that a design is an error page."""
    error_tasks: int = 0
    """The number of tasks whose designs are all error pages."""
    originality_drop: float = 0.0
    appropriateness_drop: float = 0.0
    spread: tuple[float, float] = SPREAD


@dataclass
class Look:
    """Stands in for a design's signature."""

    from_rival: float
    from_sibling: float


class SimulatedDistances(Distances):
    def of(self, pairs):
        return [self._distance(pair.a, pair.b) for pair in pairs]

    def _distance(self, a, b):
        if b.model == "rival":
            return a.signature.from_rival
        return a.signature.from_sibling if a.brief != b.brief else 0.5


@cache
def _briefs(tasks):
    return [Brief(f"t{task}{side}", f"t{task}", "any", "A brief.", CRITERIA) for task in range(tasks) for side in "ab"]


def _misses(rng, chances, generator):
    missed = rng.random((len(chances), len(CRITERIA))) < chances[:, None]
    while generator.bounded:
        bad = (missed.mean(axis=1) >= COLLAPSED_SHARE) | (missed[:, CRITICAL].mean(axis=1) >= COLLAPSED_CRITICAL_SHARE)
        if not bad.any():
            break
        missed[bad] = rng.random((bad.sum(), len(CRITERIA))) < chances[bad, None]
    # The hardest drop to catch is spread thinly: one more ordinary criterion in a share of the designs.
    missed[:, -1] |= rng.random(len(chances)) < generator.appropriateness_drop * len(CRITERIA)
    ruined = rng.random(len(chances)) < generator.collapse
    ruined[: 2 * generator.error_tasks] = True
    # An error page still meets the rules that only forbid something.
    missed[ruined] = np.arange(len(CRITERIA)) % 4 != 0
    return missed


def simulated_run(rng, levels, chances, generator):
    briefs = _briefs(len(levels))
    apart = rng.normal(levels - [generator.originality_drop, 0], generator.spread).repeat(2, axis=0).tolist()
    designs = []
    for brief, missed, distances in zip(briefs, _misses(rng, chances, generator).tolist(), apart, strict=True):
        verdicts = {criterion.id: _VERDICTS[not miss] for criterion, miss in zip(CRITERIA, missed, strict=True)}
        designs.append(DesignResult("model", brief.id, verdicts=verdicts, signature=Look(*distances)))
        designs.append(DesignResult("rival", brief.id, signature=Look(0, 0)))
    return Run(suite=SuiteInfo("", "", "", len(briefs)), scorer="", models=_MODELS, briefs=briefs, designs=designs)


def miss_chances(rng, tasks, miss):
    return rng.beta(MISS_SHAPE, MISS_SHAPE * (1 - miss) / miss, 2 * tasks)


def verdicts(trials, tasks, before, after=None, **gate):
    """The gate's verdict in each trial, on a run of `after` (by default the same generator) against one of `before`."""
    rng = np.random.default_rng(1)
    for _ in range(trials):
        levels, chances = rng.normal(0.55, SPREAD, (tasks, 2)), miss_chances(rng, tasks, before.miss)
        baseline, run = (simulated_run(rng, levels, chances, generator) for generator in (before, after or before))
        Gate(**gate).test_against(baseline, run, SimulatedDistances(), verdict := GateVerdict())
        yield verdict


def failure_rate(trials, tasks, before, after=None, **gate):
    return np.mean([bool(verdict.failures) for verdict in verdicts(trials, tasks, before, after, **gate)])


def power(trials, tasks, measure):
    """How often a drop of 0.05 fails that very measure. Alarms about anything else are not counted."""
    found = verdicts(trials, tasks, Generator(), Generator(**{f"{measure}_drop": 0.05}))
    return np.mean([any(c.failed and c.measure == measure for c in one.comparisons[0].changes) for one in found])


def chance_drops(trials, tasks):
    """For each measure, the drop that an unchanged generator passes in 1 run of 200."""
    changes = [verdict.comparisons[0].changes for verdict in verdicts(trials, tasks, Generator())]
    drops = np.quantile([[-change.change.value for change in own] for own in changes], 0.995, axis=0)
    return {change.measure: round(float(drop), 3) for change, drop in zip(changes[0], drops, strict=True)}


def diversity_coverage(trials, tasks=80):
    rng = np.random.default_rng(3)
    estimates = (bootstrap(TaskSums(rng.beta(12, 8, tasks), np.ones(tasks), tasks)) for _ in range(trials))
    return np.mean([estimate.low <= 0.6 <= estimate.high for estimate in estimates])


def pass_rate_coverage(trials, tasks=80):
    rng, covered = np.random.default_rng(4), 0
    for _ in range(trials):
        rates = 1 - rng.binomial(len(CRITERIA), miss_chances(rng, tasks, 0.03)) / len(CRITERIA)
        estimate = pass_rate(TaskSums(rates.reshape(tasks, 2).sum(axis=1), np.full(tasks, 2.0), 2 * tasks))
        covered += estimate.low <= 0.97 <= estimate.high
    return covered / trials


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    trials, sizes, sound = parser.parse_args().trials, (8, 24, 80), Generator()
    few, flaky = trials // 4, Generator(collapse=0.01)
    rows = {
        "False alarms": lambda tasks: failure_rate(trials, tasks, sound),
        **{
            f"Error pages on {count} tasks are caught": lambda tasks, count=count: failure_rate(
                trials // 10, tasks, sound, Generator(error_tasks=count)
            )
            for count in (1, 2, 6)
        },
        "A drop of 0.05 in originality is caught": lambda tasks: power(trials, tasks, "originality"),
        "A drop of 0.05 in appropriateness is caught": lambda tasks: power(few, tasks, "appropriateness"),
        "False alarms, 1% of designs collapse": lambda tasks: failure_rate(few, tasks, flaky),
        "The same with --dcb-max-broken=5": lambda tasks: failure_rate(few, tasks, flaky, max_broken=5),
        "False alarms, 3% misses with no bound": lambda tasks: failure_rate(few, tasks, Generator(bounded=False)),
        "False alarms, 1% misses with no bound": lambda tasks: failure_rate(few, tasks, Generator(0.01, bounded=False)),
        "A diversity interval covers the truth": lambda tasks: diversity_coverage(trials, tasks),
        "A pass-rate interval covers the truth": lambda tasks: pass_rate_coverage(trials, tasks),
    }
    print("Chance drops on 8 tasks:", chance_drops(trials, 8), flush=True)
    table = [[name, *(f"{rate(tasks):.1%}" for tasks in sizes)] for name, rate in rows.items()]
    print(tabulate(table, ["", *(f"{tasks} tasks" for tasks in sizes)], "github"))


if __name__ == "__main__":
    main()
