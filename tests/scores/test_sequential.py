"""Early verdicts and pooled baselines, on runs made by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from benchmarks import stop_early
from benchmarks.simulation import Generator
from pytest_dcb.errors import UsageError
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.run.pool import pool_runs
from pytest_dcb.scores.gate import Gate
from pytest_dcb.scores.scope import Scope
from pytest_dcb.scores.sensitivity import Sensitivity
from pytest_dcb.scores.sequential import look_sizes, share_of_level
from tests.scores.test_gate import BROKEN, run_with


@given(st.integers(1, 2000))
def test_all_looks_together_use_the_level_once(planned):
    shares = [share_of_level(size, planned) for size in look_sizes(planned)]
    assert sum(shares) == pytest.approx(1)
    assert shares[-1] >= 0.8


def early(faults, tasks, **gate):
    run = replace(run_with(faults, look=2, tasks=tasks), planned_tasks=80)
    return Outcome.of(run, Gate(**gate)).gate.passed


def test_a_run_that_stopped_passes_only_a_gate_that_its_tasks_settle():
    baseline = run_with({}, tasks=80)
    assert early({}, 20, baseline=baseline)
    assert not early({}, 16, baseline=baseline)
    assert not early(dict.fromkeys(range(0, 10, 2), (9,)), 20, baseline=baseline)
    assert early({}, 20, minimums={"appropriateness": 0.8})
    assert not early({}, 20, minimums={"appropriateness": 0.99})
    assert not early({}, 40, max_broken=0)
    assert early({3: BROKEN}, 60, baseline=baseline, max_broken=4)
    assert not early({3: BROKEN}, 60, baseline=baseline, max_broken=1)


def test_tasks_that_the_baseline_lacks_settle_nothing_and_are_no_failure():
    whole = run_with({}, tasks=80)
    baseline = whole.on_briefs({brief.id for brief in whole.briefs[16:]})
    assert not early({}, 24, baseline=baseline)
    assert early({}, 28, baseline=baseline)
    assert not early({}, 28, baseline=baseline, scope=Scope(reworded_briefs=["b100"]))
    stopped = replace(run_with({20: BROKEN}, look=2, tasks=12), planned_tasks=80)
    failures = Outcome.of(stopped, Gate(baseline=baseline)).gate.failures
    assert failures
    assert not any("needs half" in failure for failure in failures)


def test_a_plain_drop_is_caught_on_a_fifth_of_the_designs():
    found = stop_early.rates(4, Generator(originality_drop=0.15), measure="originality")
    assert (found.early, found.paid <= 0.2) == (1, True)


def drawn(look, faults):
    run = run_with(faults, look=look)
    return replace(run, designs=[replace(design, digest=f"{look}") for design in run.designs], created=f"200{look}")


def test_a_pool_compares_a_stored_run_with_itself_and_a_new_one_with_the_usual_design():
    worse = dict.fromkeys(range(80), (9,))
    runs = [drawn(0, worse), drawn(2, {5: BROKEN}), drawn(4, {7: BROKEN}), drawn(6, {7: BROKEN}), drawn(8, {7: BROKEN})]
    pool, notes = pool_runs([(f"run {n}", run) for n, run in enumerate(runs)])
    assert (pool.pooled, pool.samples, notes) == (5, 5, [])

    def gated(run):
        return Outcome.of(run, Gate(baseline=pool)).gate

    assert gated(runs[0]).passed
    assert gated(drawn(10, {7: BROKEN})).passed
    assert "m/b5 worked in the baseline, and is now broken: blank" in gated(drawn(10, {5: BROKEN})).failures
    assert not gated(drawn(10, worse)).passed

    newest, notes = pool_runs([("pool", pool), ("new", drawn(9, {}))], most=2)
    assert {design.digest for design in newest.designs} == {"9", "8"}
    assert len(notes) == 4
    with pytest.raises(UsageError, match="stopped early"):
        pool_runs([("pool", pool), ("early", replace(drawn(9, {}), planned_tasks=80))])


def test_a_pool_gates_a_brief_that_only_its_newest_run_has():
    def first(briefs, run):
        return run.on_briefs({f"b{number}" for number in range(briefs)})

    old = [("few", first(30, drawn(0, {}))), ("a", first(61, drawn(2, {}))), ("b", first(61, drawn(4, {})))]
    pool, notes = pool_runs([*old, ("new", drawn(6, {}))])
    assert (pool.pooled, len(pool.briefs)) == (3, 80)
    assert notes[-1] == "few has under half of the briefs of new, and is left out."
    assert not Outcome.of(pool, Gate()).scores.models["m"].missing_designs
    for look in (2, 6, 8):
        sound, broken = (Outcome.of(drawn(look, faults), Gate(baseline=pool)).gate for faults in ({}, {70: BROKEN}))
        assert (sound.passed, sound.comparisons[0].uncompared) == (True, [])
        assert "m/b70 worked in the baseline, and is now broken: blank" in broken.failures


def test_the_dry_runs_estimate_agrees_with_the_simulated_power():
    """docs/gates.md has 83% at a drop of 0.05 on 24 tasks."""
    originality = Sensitivity(0.05 * 2**0.5, 0.0125, 0.075, 0.005)
    assert originality.detectable(24) == pytest.approx(0.047, abs=0.002)
    assert originality.tasks_for(0.05) == 22
    assert originality.tasks_for(0.001) is None


def test_a_pass_rate_with_no_noise_still_needs_enough_lost_criteria():
    """The test needs seven changed tasks, and each has lost at least one of its eight critical criteria."""
    assert Sensitivity(0.014, 0.0125, 0.05, 0.005, step=1 / 8).detectable(40) > 7 / (8 * 40)
