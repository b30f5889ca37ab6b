"""The default scorer's view of a page as a whole."""

import asyncio
from itertools import product
from pathlib import Path

import msgspec
import pytest

from pytest_dcb.similarity import Signature, compare, compare_many, explain, load_scorer
from pytest_dcb.similarity.training.screens import screen
from pytest_dcb.sources.folder import EXAMPLES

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
