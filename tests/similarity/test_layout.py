"""What a designer would call one design, and what two, on real pages."""

import subprocess
import sys

import msgspec
import pytest

from pytest_dcb.browser.capture import Capture
from pytest_dcb.browser.renderer import Rendering
from pytest_dcb.report.snapshot_changes import default_threshold
from pytest_dcb.similarity import compare
from pytest_dcb.similarity.training.ladders import is_monotone
from pytest_dcb.similarity.training.screens import screen, written_ladders


@pytest.mark.parametrize(
    ("body", "few", "many"), [("table", 5, 15), ("cards", 6, 9), ("cards", 6, 14), ("list", 4, 30)]
)
@pytest.mark.parametrize("nav", ["side", "top"])
def test_the_length_of_a_list_is_not_its_design(sign, nav, body, few, many):
    assert compare(*(sign(screen(nav=nav, body=body, items=items)) for items in (few, many))).layout > 0.95


@pytest.mark.parametrize("change", [{"nav": "top"}, {"body": "cards"}, {"body": "form"}])
def test_another_arrangement_of_one_part_fails_a_snapshot(sign, change):
    before = sign(screen())
    assert compare(before, sign(screen(**change))).similarity < default_threshold(before)


def test_another_arrangement_of_every_part_is_another_design(sign):
    assert compare(sign(screen()), sign(screen(nav="top", body="form"))).layout < 0.7


def test_a_new_theme_and_new_words_keep_the_layout(sign):
    dark = {"background": "#0b1020", "surface": "#171e33", "ink": "#f1f5f9", "border": "#2c3654", "accent": "#f59e0b"}
    score = compare(sign(screen()), sign(screen(**dark, subject="Consignment", font="serif", radius=0)))
    assert score.layout > 0.95
    assert score.colour < 0.4


@pytest.mark.parametrize("ladder", list(written_ladders()), ids=str)
def test_each_step_of_a_ladder_moves_the_score_the_right_way(sign, ladder):
    assert is_monotone(sign(ladder.anchor), list(map(sign, ladder.rungs)), toward=ladder.toward)


UNSEEN = {
    "wrappers": [("<table>", "<div><section><table>"), ("</table>", "</table></section></div>")],
    "tags": [("<nav>", "<x-a>"), ("</nav>", "</x-a>"), ("  nav {", "  x-a {"), ("panel", "zq")],
    "words in spans": [("Since last month", "<span>Since</span> <span>la</span>st <span>month</span>")],
    "order": [
        (
            "</style>",
            "nav { order: -1 }</style><script>onload = () => document.body.append(document.querySelector('nav'))</script>",
        )
    ],
    "fills like the backdrop": [
        ("</style>", "main, header { background: #f1f5f9 } tr, p { background: #fff }</style>")
    ],
    "clear borders": [("</style>", "header { outline: 0; box-shadow: 0 0 0 1px transparent }</style>")],
    "invisible boxes": [
        ("<main>", "<main><div style='position: absolute; inset: 90px; opacity: 0'><p>a</p><p>b</p></div>")
    ],
    "clear boxes": [
        (
            "<main>",
            "<main><div style='position: absolute; inset: 90px'><div style='height: 99px'></div><hr style='border: 0'></div>",
        )
    ],
    "an empty picture": [("<main>", "<main><svg style='position: absolute' width=500 height=400></svg>")],
}


@pytest.mark.parametrize("name", UNSEEN)
def test_markup_that_changes_no_pixel_changes_nothing(sign, name):
    html = screen().html
    for old, new in UNSEEN[name]:
        assert old in html
        html = html.replace(old, new)
    assert compare(sign(screen()), sign(html)).similarity > 0.9999


def test_segments_are_named_for_what_they_are(sign):
    assert {"sidebar", "row of 4 cards", "table of rows"} <= {part.label for part in sign(screen()).segments}
    assert {"top bar", "row of 3 cards"} <= {part.label for part in sign(screen(nav="top", body="cards")).segments}


def test_a_dialog_weighs_a_tenth(sign):
    dialog = "<div class=panel style='position: fixed; inset: 200px 400px'><h2>Sure?</h2><p>It is final.</p><button>Yes</button></div>"
    (overlay,) = [part for part in sign(screen().html + dialog).segments if part.place == "overlay"]
    assert overlay.weight == pytest.approx(0.1 * overlay.area / (1280 * 720), abs=1e-4)


def test_a_page_with_one_word_has_itself_for_a_segment(sign):
    assert [part.label for part in sign("<p>Hello").segments] == ["page"]


def test_a_page_that_shows_nothing_has_no_segments(sign):
    assert sign("<body style='background: #123456'>").segments == []


@pytest.mark.parametrize(
    "html",
    [
        "<div style='padding: 3px; border: 1px solid; width: 3000px'>x" * 400,
        "<table border=1>" + ("<tr>" + "<td>9" * 30) * 200,
        "".join(
            f"<b style='position: absolute; left: {n * 5}px; top: {n * 3}px; padding: 50px; border: solid'>x</b>"
            for n in range(150)
        ),
        "<hr>",
    ],
    ids=["deep", "vast", "heaped", "a rule"],
)
def test_odd_pages_are_signed(sign, html):
    signature = sign(html)
    assert len(signature.segments) <= 90
    assert compare(signature, signature) == (1, 1, 1)


def test_another_process_signs_the_same_bytes(sign, render):
    program = (
        "import asyncio, sys, msgspec\n"
        f"from {Rendering.__module__} import Rendering\n"
        f"from {Capture.__module__} import Capture\n"
        "from pytest_dcb.similarity import load_scorer\n"
        "shot = Rendering('', msgspec.json.decode(sys.stdin.read(), type=Capture))\n"
        "sys.stdout.buffer.write(msgspec.json.encode(asyncio.run(load_scorer(None, None, None).sign(shot))))"
    )
    capture = msgspec.json.encode(render(screen()).capture)
    result = subprocess.run([sys.executable, "-c", program], input=capture, capture_output=True, check=True)
    assert result.stdout == msgspec.json.encode(sign(screen()))
