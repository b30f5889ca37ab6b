from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from pytest_dcb.errors import UsageError
from pytest_dcb.plugin.snapshot import file_name
from pytest_dcb.report.snapshot import snapshot_in, text_of
from pytest_dcb.report.snapshot_changes import changes_between, default_threshold
from pytest_dcb.suite import Brief, Criterion

SAMPLE = Path(__file__).with_name("format-1.txt").read_text("utf-8")
"""As the first release wrote it. Never write it again."""
OLD = snapshot_in(SAMPLE)
quick = settings(derandomize=True, max_examples=50, deadline=None, database=None)


def test_a_committed_snapshot_still_parses():
    assert OLD.met == {"C01": True, "C02": True}
    assert (OLD.signature.palette["accent"], OLD.signature.segments[0].label) == ("#2255ff", "page")
    assert changes_between(OLD, OLD) == (1, [], [])


@quick
@given(st.text(), st.text(min_size=1))
def test_any_name_and_criterion_survive(model, words):
    brief = Brief("b", "t", "a", "p", [Criterion("C01", f"{words}\nSignature (x)\n", "scope", "major")])
    assert snapshot_in(text_of(OLD, model, brief)) == OLD


@pytest.mark.parametrize("text", ["", SAMPLE[:-60], SAMPLE.replace("[x]", "[ ]"), SAMPLE + "=======\n" + SAMPLE])
def test_damage_is_refused(text):
    with pytest.raises(UsageError, match="damaged"):
        snapshot_in(text)


def test_another_scorer_is_refused_with_the_remedy():
    with pytest.raises(UsageError, match=r"other@1.*--snapshot-update"):
        changes_between(OLD, replace(OLD, signature=replace(OLD.signature, scorer="other@1")))


def test_a_move_is_named_and_only_a_criterion_that_was_met_is_lost():
    first, *rest = OLD.signature.segments
    moved = replace(OLD.signature, segments=[replace(first, rect=(300, 0, *first.rect[2:])), *rest])
    changes = changes_between(OLD, replace(OLD, signature=moved, met={"C01": False, "C09": False}))
    assert (changes.lost, [line.partition(":")[0] for line in changes.lines]) == (["C01"], ["no longer met", "moved"])


@quick
@given(st.sets(st.text("aA/:.-\\é", min_size=1, max_size=4) | st.text("aA", min_size=300), max_size=20))
def test_names_never_share_a_file(names):
    files = {file_name(name).casefold() for name in names}
    assert len(files) == len(names)
    assert all(Path(file).name == file != ".." and len(file) < 100 for file in files)


def test_a_snapshot_of_the_first_scorer_keeps_its_threshold_and_names_its_encoder():
    assert default_threshold(OLD.signature) == 0.8
    for scorer, encoder in (("geometry@8c935285", "geometry"), ("layout@0wn", "FILE")):
        with pytest.raises(UsageError, match=rf"add --dcb-encoder={encoder}\b"):
            changes_between(replace(OLD, signature=replace(OLD.signature, scorer=scorer)), OLD)
