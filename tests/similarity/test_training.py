"""`pytest-dcb train` and `validate`, and the maps that they write and read."""

import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy.stats import mannwhitneyu

from pytest_dcb.cli import main
from pytest_dcb.errors import UsageError
from pytest_dcb.llm.client import Client
from pytest_dcb.similarity import load_scorer
from pytest_dcb.similarity.projection import read_map
from pytest_dcb.similarity.training.checks import auc
from pytest_dcb.similarity.training.screens import screen
from pytest_dcb.store import Store


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Two labs' designs for four prompts, and reruns by one of them."""
    folder = tmp_path_factory.mktemp("corpus")
    for (model, nav), body in product([("gpt-a", "side"), ("opus-b", "top")], ["table", "cards", "list", "form"]):
        (folder / model).mkdir(exist_ok=True)
        (folder / model / f"{body}.html").write_text(screen(nav=nav, body=body, items=4, aside=nav == "top").html)
    for body in ("table", "cards"):
        (folder / "gpt-a" / f"{body}.2.html").write_text(screen(body=body, items=5, subject="Order").html)
    (folder / "gpt-a" / "blank.html").write_text("<html><body></body></html>")
    return folder


@pytest.fixture(scope="module")
def dcb(shared_store):
    return lambda *arguments: main([*map(str, arguments), "--store", str(shared_store)])


@pytest.fixture(scope="module")
def trained(dcb, corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("maps") / "my own.dcbmap"
    assert dcb("train", corpus, "--output", path) == 0
    return path


def test_training_is_repeatable_and_says_what_it_left_out(dcb, corpus, trained, tmp_path, capfd):
    assert dcb("train", corpus, "--output", tmp_path / "again") == 0
    assert (tmp_path / "again").read_bytes() == trained.read_bytes()
    out, err = capfd.readouterr()
    assert "on the 2 of 10 pages that were held out" in out
    assert "blank.html: the page is blank" in err


def test_validate_measures_the_map_that_it_is_given(dcb, corpus, trained, tmp_path, capfd):
    assert dcb("validate", corpus, "--encoder", trained, "--ladders", 6, "--json") == 0
    report = json.loads(capfd.readouterr().out)
    checks = {check["name"]: check for check in report["checks"]}
    assert (
        report["scorer"]
        == load_scorer(str(trained), Store(tmp_path), Client()).name
        != load_scorer(None, Store(tmp_path), Client()).name
    )
    assert checks["Segments: nuisance above structural, AUC"]["value"] > 0.9
    assert checks["Written ladders strictly monotone"]["n"] == 18
    assert checks["Generated ladders strictly monotone"]["n"] == 6
    assert checks["Same prompt above different prompts, rival labs, AUC"]["n"] == 6
    assert checks["Reruns above rivals' pages, AUC"] | {"name": ""} == {"name": "", "value": 1, "n": 2, "target": 0.85}


def test_what_the_pages_cannot_tell_is_not_a_number(dcb, corpus, capfd):
    assert dcb("validate", corpus / "opus-b", "--ladders", 0) == 0
    (line,) = [line for line in capfd.readouterr().out.splitlines() if line.startswith("Same prompt")]
    assert "no data" in line


def test_too_few_pages_are_refused_at_once(dcb, corpus, tmp_path, capfd):
    assert dcb("train", corpus / "opus-b") == dcb("validate", tmp_path) == 2
    err = capfd.readouterr().err
    assert "at least 10 pages, and was given 4" in err
    assert "is not a folder with .html files" in err


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("geometri", "neither a name nor a map file"),
        ("hf:", "there is no encoder `hf:`"),
        ("geometry+geometry+geometry", "A blend is of two"),
        ("geometry+geometry", "has no map yet. Run: pytest-dcb train"),
        (__file__, "is not a map file"),
    ],
)
def test_a_bad_encoder_is_a_usage_error(spec, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        load_scorer(spec, Store(tmp_path), Client())


def test_a_map_for_other_features_is_refused(trained, tmp_path):
    current = read_map(trained)
    (tmp_path / "old").write_bytes(
        replace(current, projections=[replace(current.projections[0], version=0)]).to_bytes()
    )
    with pytest.raises(UsageError, match="trained for another version of geometry"):
        load_scorer(str(tmp_path / "old"), Store(tmp_path), Client())


@given(*[st.lists(st.integers(0, 5), min_size=1)] * 2)
def test_the_auc_is_mann_and_whitneys(higher, lower):
    assert auc(higher, lower) == pytest.approx(mannwhitneyu(higher, lower).statistic / len(higher) / len(lower))
