"""Short runs of benchmarks/simulation.py. The bounds allow two standard errors for their few trials."""

import pytest

from benchmarks import simulation
from benchmarks.simulation import Generator


def test_the_gate_seldom_fails_an_unchanged_generator():
    assert simulation.failure_rate(300, 8, Generator()) <= 0.075


@pytest.mark.parametrize("tasks", [8, 24, 80])
@pytest.mark.parametrize("error_tasks", [1, 2, 6])
def test_error_pages_are_always_caught(tasks, error_tasks):
    assert simulation.failure_rate(3, tasks, Generator(), Generator(error_tasks=error_tasks)) == 1


def test_the_gate_detects_a_real_drop():
    assert simulation.power(100, 80, "originality") >= 0.70


def test_the_intervals_cover():
    assert 0.92 <= simulation.diversity_coverage(500) <= 0.98
    assert simulation.pass_rate_coverage(200) >= 0.93
