"""The default scorer's view of a page as a whole."""

import asyncio
from itertools import product
from pathlib import Path

import msgspec
import pytest

from pytest_dcb.errors import UsageError
from pytest_dcb.report.snapshot import Snapshot, snapshot_in
from pytest_dcb.report.snapshot_changes import changes_between
from pytest_dcb.similarity import Signature, compare, compare_many, explain, load_scorer
from pytest_dcb.similarity.training.screens import screen
from pytest_dcb.sources.folder import EXAMPLES
from tests.test_stored import STORED

LOOKS = {"invisible": "background: #00000002", "pale": "background: #8881", "outlined": "border: 1px solid #8883"}


@pytest.fixture(scope="module")
def signatures(sign):
    pages = [screen(), screen(nav="top"), screen(body="cards"), screen(body="form"), "<p>Hello", "<body bgcolor=red>"]
    return list(map(sign, pages))


def test_it_is_symmetric_bounded_one_for_a_copy_and_the_same_in_a_batch(signatures):
    pairs = list(product(signatures, repeat=2))
    assert compare_many(pairs).tolist() == [list(compare(b, a)) for a, b in pairs]
    for a, b in pairs:
        assert compare(a, b) == (1, 1, 1) if a is b else 0 <= compare(a, b).layout < 0.9


def test_the_pages_as_wholes_add_to_what_the_matches_earn(signatures):
    found = explain(*signatures[:2])
    assert 0 < sum(match.share for match in found.matches) < 0.9 * found.score.layout


def test_a_saved_signature_scores_the_same_and_a_damaged_one_is_refused(signatures):
    a, b = (msgspec.json.decode(msgspec.json.encode(one), type=Signature) for one in signatures[:2])
    assert compare(a, b) == compare(*signatures[:2])
    damaged = msgspec.to_builtins(a)
    damaged["overview"] = ["", *damaged["overview"][1:]]
    with pytest.raises(msgspec.ValidationError, match="overview"):
        msgspec.convert(damaged, Signature)
    damaged["overview"] = msgspec.to_builtins(a)["overview"][:-1]
    with pytest.raises(msgspec.ValidationError, match="cannot have 40 traits"):
        msgspec.convert(damaged, Signature)


@pytest.mark.parametrize("look", LOOKS)
def test_empty_panels_make_no_new_design(sign, look):
    places = [(20, 330, 150, 200), (300, 1300, 500, 200), (850, 1400, 300, 300)]
    panel = "<div style='position: absolute; left: {}px; top: {}px; width: {}px; height: {}px; {}'></div>"
    stuffed = screen().html + "".join(panel.format(*place, LOOKS[look]) for place in places)
    assert compare(sign(screen()), sign(stuffed)).layout > 0.97


def test_a_page_rebuilt_from_its_screenshot_is_the_same_design(sign):
    twin = (Path(__file__).parents[2] / "benchmarks/twins/01.html").read_text("utf-8")
    source, other = (
        (EXAMPLES / f"reference/{name}.html").read_text("utf-8") for name in ("recovery-fleet", "lodge-stay")
    )
    assert compare(sign(twin), sign(source)).similarity > 0.8
    assert compare(sign(twin), sign(other)).similarity < 0.6


def test_the_geometry_encoder_is_still_the_scorer_of_saved_runs(render):
    scorer = load_scorer("geometry", None, None)
    assert scorer.name == "geometry@8c935285"
    assert asyncio.run(scorer.sign(render(screen()))).overview is None


def test_a_snapshot_of_layout_1_names_its_encoder_and_still_matches_with_it(render, sign):
    saved = snapshot_in((STORED / "snapshot-layout-1.txt").read_text("utf-8"))
    page = (EXAMPLES / "quick/litigation-budget.html").read_text("utf-8")
    with pytest.raises(UsageError, match=r"add --dcb-encoder=layout-1\."):
        changes_between(saved, Snapshot(sign(page), {}))
    now = asyncio.run(load_scorer("layout-1", None, None).sign(render(page)))
    assert changes_between(saved, Snapshot(now, {})).similarity > 0.9


def test_nearly_empty_pages_are_not_alike_for_being_one_segment_each(sign):
    words = "<h1>Not found</h1><p>That page has gone</p>"
    a, b = sign(words), sign(f"<div style='text-align: center; margin-top: 240px; font-size: 40px'>{words}</div>")
    found = explain(a, b)
    assert len(a.segments) == len(b.segments) == 1
    assert found.matches[0].share < 0.9 * found.score.layout < 0.6


def test_style_breaks_ties_between_layouts_and_leaves_one_layout_the_same(sign):
    serif = "<style>* { font-family: serif !important }</style>"
    anchor, other = sign(screen().html + serif), screen(nav="top", body="cards").html
    assert compare(anchor, sign(other + serif)).layout > compare(anchor, sign(other)).layout + 0.02
    assert compare(anchor, sign(screen())).layout > 0.95


def test_a_page_is_the_same_with_its_backdrop_behind_the_body(sign):
    words = (
        "<h1>Coffee worth staying in for</h1><p>Six months of practice</p><p><a href=#a style='color: #fff'>Join</a>"
    )
    page = "<body style='background: #fff; color: #fff; margin: 0'><div style='position: absolute; inset: 0 0 200px; "
    page += "background: #123; z-index: {}'></div><div style='position: relative; padding: 90px'>" + words
    assert compare(sign(page.format(-1)), sign(page.format(0))) == (1, 1, 1)


def test_blank_canvases_make_no_new_design(sign):
    canvases = "".join(
        f"<canvas style='position: absolute; left: {n * 150}px; top: {n * 90}px'></canvas>" for n in range(6)
    )
    assert compare(sign(screen()), sign(screen().html + canvases)).similarity > 0.99


def test_pages_are_not_alike_for_what_both_lack(sign):
    picture = "<svg width=1200 height=700><circle cx=600 cy=350 r=340 fill=red /></svg>"
    assert compare(sign("<p>Hi"), sign(picture)).similarity < 0.7
    gap = "<style>html { padding-top: 1000px }</style>"
    assert compare(sign(screen().html + gap), sign(screen(nav="top", body="form").html + gap)).similarity < 0.7
