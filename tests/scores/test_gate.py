"""The gate's rules for single designs, on runs made by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_dcb.report.outcome import Outcome
from pytest_dcb.run import DesignResult, ModelInfo, Run, SuiteInfo
from pytest_dcb.scores.gate import Gate
from pytest_dcb.similarity import Segment, Signature
from pytest_dcb.suite import Brief, Criterion
from pytest_dcb.verdicts.verdict import Verdict

CRITERIA = [Criterion(f"C{n}", "Met.", "content", "critical" if n < 4 else "major") for n in range(16)]
BROKEN = "broken"


def signature(kind):
    segments = [Segment((0, 0, 800, 200), 1, "part", 160_000, "first", 0.2)]
    return Signature("test", {}, segments, (127 * np.eye(64, dtype=np.int8)[kind]).tobytes())


def run_with(faults, *, look=0, tasks=40, quote=""):
    """`faults` has, by the design's number, the criteria that it misses or `BROKEN`."""
    briefs = [Brief(f"b{n}", f"t{n // 2}", "any", "A brief.", CRITERIA) for n in range(2 * tasks)]
    designs = []
    for number, brief in enumerate(briefs):
        fault = faults.get(number, ())
        verdicts = {c.id: Verdict(fault != BROKEN and n not in fault, quote) for n, c in enumerate(CRITERIA)}
        state = (
            {"status": "broken", "reason": "blank"} if fault == BROKEN else {"signature": signature(look + number % 2)}
        )
        designs.append(DesignResult("m", brief.id, verdicts=verdicts, **state))
    models = [ModelInfo("m", "m", "dir")]
    return Run(suite=SuiteInfo("", "", "", 1), scorer="test", models=models, briefs=briefs, designs=designs)


def verdict(before, after, *, redrawn, tasks=40, **gate):
    run = run_with(after, look=2 * redrawn, tasks=tasks)
    return Outcome.of(run, Gate(baseline=run_with(before, tasks=tasks), **gate)).gate


@pytest.mark.parametrize(
    ("before", "after", "if_redrawn", "if_not"),
    [
        ({}, {}, True, True),
        ({}, {3: [4, 5, 6]}, True, True),
        ({}, {3: [4, 5, 6, 7]}, False, False),
        ({}, {3: [0]}, True, False),
        ({}, {3: [0, 1]}, False, False),
        ({3: [0, 1]}, {3: [0, 1]}, True, True),
        ({3: [8, 9, 10, 11]}, {3: [4, 5, 6, 7]}, False, False),
        ({}, {3: BROKEN}, False, False),
        ({3: BROKEN}, {3: BROKEN}, True, True),
        ({2: BROKEN}, {3: BROKEN}, False, False),
    ],
)
def test_which_losses_fail_by_name(before, after, if_redrawn, if_not):
    for redrawn, passes in ((True, if_redrawn), (False, if_not)):
        found = verdict(before, after, redrawn=redrawn)
        assert found.passed == passes
        assert any(failure.startswith("m/b3 ") for failure in found.failures) != passes


def test_the_allowance_covers_collapses_and_a_mended_design_frees_it_only_among_new_draws():
    assert verdict({}, {3: range(5)}, redrawn=True, max_broken=1).passed
    assert not verdict({}, {3: range(5), 9: BROKEN}, redrawn=True, max_broken=1).passed
    assert verdict({2: BROKEN}, {3: BROKEN}, redrawn=True, max_broken=1).passed
    assert not verdict({2: BROKEN}, {3: BROKEN}, redrawn=False, max_broken=1).passed


def test_a_large_drop_on_few_tasks_fails_whatever_p_and_the_allowance_are():
    found = verdict({}, dict.fromkeys(range(12), range(12)), redrawn=True, tasks=8, max_broken=99)
    changes = found.comparisons[0].changes
    assert [(c.measure, c.p) for c in changes if c.failed] == [("appropriateness", 1 / 64), ("critical", 1 / 64)]


FAULTS = st.dictionaries(st.integers(0, 19), st.sets(st.integers(0, 15), max_size=4) | st.just(BROKEN), max_size=20)


@settings(max_examples=60)
@given(FAULTS, FAULTS)
def test_a_measure_fails_exactly_when_its_drop_passes_the_printed_limit(before, after):
    for change in verdict(before, after, redrawn=True, tasks=10).comparisons[0].changes:
        excess = -change.change.value - change.detectable
        assert excess >= -1e-9 if change.failed else excess <= 1e-9


@pytest.mark.parametrize(("quote", "passes"), [("the same words", False), ("other words", True)])
def test_a_new_theme_over_the_same_words_is_no_new_draw(quote, passes):
    baseline, restyled = run_with({}, quote="the same words"), run_with({3: [0]}, look=2, quote=quote)
    assert Outcome.of(restyled, Gate(baseline=baseline)).gate.passed == passes
