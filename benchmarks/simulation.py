"""How often the gate and the intervals are right, in seeded simulations: python -m benchmarks.simulation"""

import numpy as np
from tabulate import tabulate

from pytest_dcb.scores.gate import Gate
from pytest_dcb.scores.intervals import Tally, bootstrap, pass_rate
from pytest_dcb.scores.paired import sign_flip_p

GATE = Gate()
MEASURES = 4
CRITERIA_A_TASK = 32
SPREAD = 0.10


def _fails(before, after):
    changes = after - before
    return GATE.is_regression(-changes.mean(), sign_flip_p(changes), GATE.alpha / MEASURES)


def smooth_scores(rng, tasks, drop=0.0):
    """Each task has a level of its own, and each run scatters around it by `SPREAD`."""
    levels = rng.normal(0.55, SPREAD, tasks)
    return rng.normal(levels, SPREAD), rng.normal(levels - drop, SPREAD)


def sparse_rates(rng, tasks):
    """Most tasks never miss a criterion, and a few miss several."""
    miss = rng.beta(0.2, 6.4, tasks)
    return tuple(1 - rng.binomial(CRITERIA_A_TASK, miss) / CRITERIA_A_TASK for _ in range(2))


def false_alarms(trials, kinds=(smooth_scores,) * MEASURES, tasks=80):
    rng = np.random.default_rng(1)
    return np.mean([any([_fails(*kind(rng, tasks)) for kind in kinds]) for _ in range(trials)])  # noqa: C419


def detection(trials, drop=0.05, tasks=80):
    rng = np.random.default_rng(2)
    return np.mean([_fails(*smooth_scores(rng, tasks, drop)) for _ in range(trials)])


def diversity_coverage(trials, tasks=80):
    rng = np.random.default_rng(3)
    estimates = (bootstrap(Tally(rng.beta(12, 8, tasks), np.ones(tasks), tasks)) for _ in range(trials))
    return np.mean([estimate.low <= 0.6 <= estimate.high for estimate in estimates])


def pass_rate_coverage(trials, tasks=80):
    rng = np.random.default_rng(4)
    estimates = (
        pass_rate(Tally(2 * sparse_rates(rng, tasks)[0], np.full(tasks, 2.0), 2 * tasks)) for _ in range(trials)
    )
    return np.mean([estimate.low <= 6.4 / 6.6 <= estimate.high for estimate in estimates])


def main(trials=20_000):
    sizes, sparse = (80, 20, 8), (sparse_rates, sparse_rates, smooth_scores, smooth_scores)
    rows = {
        "False alarms": lambda tasks: false_alarms(trials, tasks=tasks),
        "False alarms, sparse and skewed pass rates": lambda tasks: false_alarms(trials, sparse, tasks),
        "A drop of 0.05 is detected": lambda tasks: detection(trials, tasks=tasks),
        "A diversity interval covers the truth": lambda tasks: diversity_coverage(trials, tasks),
        "A pass-rate interval covers the truth": lambda tasks: pass_rate_coverage(trials, tasks),
    }
    table = [[name, *(f"{rate(tasks):.1%}" for tasks in sizes)] for name, rate in rows.items()]
    print(tabulate(table, [f"{trials} trials", *(f"{tasks} tasks" for tasks in sizes)], "github"))


if __name__ == "__main__":
    main()
