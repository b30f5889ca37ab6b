"""What `--dcb-stop-early` saves and risks on 80 tasks, beside the fixed gate: python -m benchmarks.stop_early

Each trial gives one simulated run to the real gate twice: whole, and look by look.
"""

import argparse
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec import structs
from tabulate import tabulate

from benchmarks.simulation import SPREAD, Generator, SimulatedDistances, miss_chances, simulated_run
from pytest_dcb.llm.client import DEFAULT_CONCURRENCY
from pytest_dcb.scores import sign_flip_test
from pytest_dcb.scores.gate import Gate, GateVerdict
from pytest_dcb.scores.looks import Looks
from pytest_dcb.scores.sequential import look_sizes, next_look

TASKS = 80
IN_FLIGHT = DEFAULT_CONCURRENCY // 2


class Rates(NamedTuple):
    fixed: float
    """How often the fixed gate fails."""
    early: float
    paid: float
    """The share of the designs that were requested, those in flight included."""


def _pooled(runs):
    designs = [structs.replace(d, sample=n) for n, run in enumerate(runs, 1) for d in run.designs_of["model"]]
    return structs.replace(runs[0], designs=designs + runs[0].designs_of["rival"], samples=len(runs), pooled=len(runs))


def _fails(gate, run, measure):
    gate.test_against(gate.baseline, run, SimulatedDistances(), verdict := GateVerdict())
    if measure:
        return any(change.failed and change.measure == measure for change in verdict.comparisons[0].changes)
    return bool(verdict.failures)


def _stopped(gate, run):
    run, looks = structs.replace(run, planned_tasks=TASKS), Looks(gate, IN_FLIGHT, SimulatedDistances())
    started = next_look(IN_FLIGHT, TASKS)
    for size in look_sizes(TASKS):
        prefix = run.on_briefs({brief.id for brief in run.briefs[: 2 * size]})
        if started < TASKS:
            started = looks.tasks_to_start(prefix, started)
        if started == size:
            break
    return prefix


def rates(trials, after, pooled=1, measure=""):
    """With `measure`, only a failure of that measure counts."""
    rng, before, found = np.random.default_rng(2), Generator(spread=after.spread), []
    for _ in range(trials):
        levels, chances = rng.normal(0.55, after.spread, (TASKS, 2)), miss_chances(rng, TASKS, before.miss)
        gate = Gate(baseline=_pooled([simulated_run(rng, levels, chances, before) for _ in range(pooled)]))
        run = simulated_run(rng, levels, chances, after)
        stopped = _stopped(gate, run)
        found.append([_fails(gate, run, measure), _fails(gate, stopped, measure), len(stopped.tasks) / TASKS])
    return Rates(*np.mean(found, axis=0))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000, help="for the unchanged model; the other rows have half")
    parser.add_argument("--spread", type=float, nargs=2, default=SPREAD, metavar=("ORIGINALITY", "RANGE"))
    args = parser.parse_args()
    # A real run meets each size once, and so keeps only a few.
    sign_flip_test._signs = cache(sign_flip_test._signs.__wrapped__)
    sound, half = Generator(spread=tuple(args.spread)), args.trials // 2
    rows = {
        "Unchanged": (args.trials, sound),
        "Unchanged, four runs pooled": (half, sound, 4),
        "Originality falls by 0.025": (half, replace(sound, originality_drop=0.025), 1, "originality"),
        "Originality falls by 0.05": (half, replace(sound, originality_drop=0.05), 1, "originality"),
        "Originality falls by 0.15": (half, replace(sound, originality_drop=0.15), 1, "originality"),
        "Appropriateness falls by 0.05": (half, replace(sound, appropriateness_drop=0.05)),
    }
    table = [[name, *(f"{rate:.1%}" for rate in rates(*arguments))] for name, arguments in rows.items()]
    print(tabulate(table, ["", "The fixed gate fails", "Stopping early fails", "Designs paid for"], "github"))


if __name__ == "__main__":
    main()
