"""All pairs and intervals of a saved run, beside the literal statement of the method."""

import random
import time
from statistics import fmean, quantiles

from pytest_dcb.run import load_run
from pytest_dcb.scores.intervals import RESAMPLES
from pytest_dcb.scores.measures import score_run
from pytest_dcb.scores.pairs import rival_pairs
from tests.similarity import literal

PAPER_PAIRS = 15_840
LITERAL_PAIRS = 400


def literal_interval(by_task):
    rng = random.Random(7)
    means = [fmean(value for task in rng.choices(by_task, k=len(by_task)) for value in task) for _ in range(RESAMPLES)]
    return quantiles(means, n=40)[::38]


def seconds_of(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def fast_and_literal(path):
    """The literal side is timed on a sample of the pairs and on one model's intervals, and scaled up."""
    run = load_run(path)
    first, *others = (run.designs_of[model.name] for model in run.in_role("subject"))
    sample = random.Random(1).sample(rival_pairs(run, first, [d for designs in others for d in designs]), LITERAL_PAIRS)
    a_pair = seconds_of(lambda: [literal.compare(pair.a.signature, pair.b.signature) for pair in sample]) / len(sample)
    # Appropriateness, critical met, originality and range. Ours also does the controls, archetypes and overall.
    shapes = ([[0.5] * per_task] * len(run.tasks) for per_task in (2, 2, 2 * len(others), 1))
    a_model = seconds_of(lambda: [literal_interval(by_task) for by_task in shapes])
    slow, fast = PAPER_PAIRS * a_pair + (1 + len(others)) * a_model, seconds_of(lambda: score_run(run))
    yield f"scoring, in process: {fast:.2f} s beside a literal {slow:.0f} s: {slow / fast:.0f}x"
