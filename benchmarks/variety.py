"""How often variety's gate and interval are right, in seeded simulations: python -m benchmarks.variety

A design is a point, and two designs are as far apart as their points. Each brief pulls its designs towards a place of
its own. With some chance a design is a near copy of the generator's one template instead.
"""

import argparse
from functools import cache

import numpy as np
from tabulate import tabulate

from pytest_dcb.run import DesignResult, ModelInfo, Run, SuiteInfo
from pytest_dcb.scores.gate import Gate, GateVerdict
from pytest_dcb.scores.pairs import Distances
from pytest_dcb.scores.variety import variety_of
from pytest_dcb.suite import Brief

DIMENSIONS, BRIEF_SPREAD, DRAW_SPREAD, COPY_SPREAD = 8, 0.1, 0.1, 0.01


class PointDistances(Distances):
    def of(self, pairs):
        ends = np.reshape([(pair.a.signature, pair.b.signature) for pair in pairs], (-1, 2, DIMENSIONS))
        return np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).tolist()


def _points(rng, places, copies):
    points = rng.normal(places, DRAW_SPREAD)
    copied = rng.random(len(places)) < copies
    points[copied] = rng.normal(0, COPY_SPREAD, points[copied].shape)
    return points


def _places(rng, briefs):
    return rng.normal(0, BRIEF_SPREAD, (briefs, DIMENSIONS))


def run_of(points):
    briefs = [Brief(f"b{n}", f"b{n}", "any", f"Brief {n}.") for n in range(len(points))]
    designs = [DesignResult("m", b.id, signature=point) for b, point in zip(briefs, points.tolist(), strict=True)]
    models = [ModelInfo("m", "m", "dir")]
    return Run(suite=SuiteInfo("", "", "", len(briefs)), scorer="", models=models, briefs=briefs, designs=designs)


def failure_rate(trials, briefs, copies_before=0.0, copies_after=0.0, **gate):
    """Variety is the only measure of these runs, so it has the whole false-alarm rate to itself."""
    rng, failed = np.random.default_rng(1), 0
    for _ in range(trials):
        places = _places(rng, briefs)
        baseline, run = (run_of(_points(rng, places, copies)) for copies in (copies_before, copies_after))
        Gate(**gate).test_against(baseline, run, PointDistances(), verdict := GateVerdict())
        failed += bool(verdict.failures)
    return failed / trials


@cache
def _true_variety(copies):
    rng = np.random.default_rng(2)
    a, b = (_points(rng, _places(rng, 200_000), copies) for _ in range(2))
    return np.linalg.norm(a - b, axis=1).mean()


def coverage(trials, briefs, copies=0.0):
    rng, covered = np.random.default_rng(3), 0
    for _ in range(trials):
        run = run_of(_points(rng, _places(rng, briefs), copies))
        estimate = variety_of(run, run.designs, PointDistances())
        covered += estimate.low <= _true_variety(copies) <= estimate.high
    return covered / trials


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    trials, sizes = parser.parse_args().trials, (8, 24, 80)
    rows = {
        "False alarms": lambda briefs: failure_rate(trials, briefs),
        "False alarms, a fifth are copies in both runs": lambda briefs: failure_rate(trials, briefs, 0.2, 0.2),
        "A fifth turning into copies is caught": lambda briefs: failure_rate(trials, briefs, 0, 0.2),
        "Half turning into copies is caught": lambda briefs: failure_rate(trials, briefs, 0, 0.5),
        "The interval covers the truth": lambda briefs: coverage(trials, briefs),
        "The same, a fifth are copies": lambda briefs: coverage(trials, briefs, 0.2),
    }
    table = [[name, *(f"{rate(briefs):.1%}" for briefs in sizes)] for name, rate in rows.items()]
    print(tabulate(table, ["", *(f"{briefs} briefs" for briefs in sizes)], "github"))


if __name__ == "__main__":
    main()
