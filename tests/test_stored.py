"""What a release saved opens, whole, in every later one."""

import gzip
import json
from pathlib import Path

import msgspec
import pytest

from pytest_dcb.run import load_run
from pytest_dcb.scores import pairs
from pytest_dcb.scores.measures import score_run

STORED = Path(__file__).with_name("stored")


def holds(now, then):
    """Later releases may add fields, and may lose none."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) >= len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("name", ["run-format-1", "run-format-2", "run-with-a-damaged-design"])
def test_a_released_run_opens_whole_and_scores_as_it_did(name):
    path = STORED / f"{name}.dcb"
    run = load_run(path)
    assert holds(json.loads(msgspec.json.encode(run)), json.loads(gzip.decompress(path.read_bytes()))["run"])
    assert len(run.kept_designs(run.designs)) == len(run.designs) >= 8
    scores = score_run(run).models
    for model, measures in json.loads(path.with_suffix(".json").read_text()).items():
        for measure, estimate in measures.items():
            assert msgspec.to_builtins(scores[model].estimate(measure)) == pytest.approx(estimate, abs=1e-9)


def test_scores_do_not_depend_on_how_many_pairs_are_worked_at_once(monkeypatch):
    run = load_run(STORED / "run-format-1.dcb")
    whole = score_run(run)
    monkeypatch.setattr(pairs, "_PAIRS_A_CALL", 3)
    assert score_run(run) == whole


def test_a_judges_failure_in_format_1_opens_as_unjudged(tmp_path):
    saved = json.loads(gzip.decompress((STORED / "run-format-1.dcb").read_bytes()))
    next(design for design in saved["run"]["designs"] if "status" not in design)["reason"] = "the judge gave no verdict"
    (tmp_path / "run.dcb").write_bytes(gzip.compress(json.dumps(saved).encode()))
    assert [design.status for design in load_run(tmp_path / "run.dcb").designs].count("unjudged") == 1
