"""Short runs of benchmarks/simulation.py. The bounds allow two standard errors for their few trials."""

import pytest

from benchmarks import simulation


@pytest.mark.parametrize("kind", [simulation.smooth_scores, simulation.sparse_rates])
def test_the_gate_seldom_cries_wolf(kind):
    assert simulation.false_alarms(300, (kind,) * 4) <= 0.075


def test_the_gate_detects_a_real_drop():
    assert simulation.detection(400) >= 0.76


def test_the_intervals_cover():
    assert 0.92 <= simulation.diversity_coverage(500) <= 0.98
    assert simulation.pass_rate_coverage(200) >= 0.93
