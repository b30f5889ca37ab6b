"""The parts and colour names that habits are counted from."""

from collections import Counter

import msgspec
import pytest

from pytest_dcb.run import DesignResult
from pytest_dcb.scores.habits import habits_of
from pytest_dcb.similarity import Signature
from pytest_dcb.similarity.colour_names import colour_names
from pytest_dcb.sources.folder import EXAMPLES

WORDS = "<p>Some words about it</p>"
BOX = "background:#dde;padding:16px"


def row(content, style=""):
    return f"<div style='display:flex;gap:16px;{style}'>{content}</div>"


def column(width):
    return f"<div style='width:{width}px;height:700px;background:#dde'>{WORDS * 5}</div>"


MAIN = f"<div style='flex:1'>{WORDS * 3}</div>"
CELLS = row("<span style='width:200px'>Cell</span>" * 4, "padding:12px;border-bottom:1px solid #999")
BARS = "".join(f"<div style='width:40px;height:{height}px;background:#25f'></div>" for height in (60, 140, 90, 120))
TAB = "<button style='border:0;padding:8px;background:{}'>Choice</button>"
PAGES = [
    ("top bar", f"<div style='{BOX};height:24px'>Fernhollow</div>{WORDS}"),
    ("left sidebar", row(column(220) + MAIN)),
    ("right-hand panel", row(MAIN + column(340))),
    (
        "centred hero",
        f"<div style='text-align:center;padding:160px'><div style='font-size:64px'>Grow more</div>{WORDS}",
    ),
    ("left-aligned hero", f"<div style='padding:160px 80px'><div style='font-size:64px'>Grow more</div>{WORDS}"),
    ("centred single card", f"<div style='{BOX};width:400px;margin:100px auto'>{WORDS * 7}</div>"),
    ("row of summary figures", WORDS + row("<div>Orders this week<div style='font-size:32px'>1,204</div></div>" * 4)),
    ("table", WORDS * 2 + CELLS * 4),
    ("grid of cards", WORDS + row(f"<div style='{BOX};flex:1'>{WORDS * 3}</div>" * 3)),
    ("chart", WORDS + row(BARS, "align-items:end")),
    ("large picture or map", WORDS + "<svg width=600 height=400><circle cx=200 cy=200 r=150 /></svg>"),
    ("form", "<p><label>Name <input></label></p>" * 3),
    ("tabs or filter chips", WORDS * 3 + row(TAB.format("#9bf") + TAB.format("#eee") * 3)),
    (
        "progress bars",
        WORDS + "<div style='width:400px;background:#ddd'><div style='width:60%;height:8px;background:#25f'>",
    ),
    (None, "<table><tr><td>" + WORDS * 4 + "<td>" + WORDS * 4 + "</table>"),
    (None, row("<div style='width:300px'>Words<br>in<br>three<br>columns</div>" * 3)),
    (None, WORDS * 3 + row(TAB.format("#eee") * 2 + TAB.format("#9bf"))),
    (None, WORDS * 3 + "<input placeholder=Search> <input placeholder='Filter by name'>"),
    (None, ""),
]


@pytest.mark.parametrize(("name", "body"), PAGES, ids=[name or "none" for name, _ in PAGES])
def test_a_part_is_recognised_by_what_is_drawn(sign, name, body):
    parts = sign(f"<!doctype html><body style='margin:0;font:16px sans-serif'>{body}").parts
    assert list(parts) == ([name] if name else [])


@pytest.fixture(scope="module")
def examples(sign):
    names = sorted(path.name for path in (EXAMPLES / "quick").glob("*.html"))
    return {own: [sign((EXAMPLES / own / name).read_text("utf-8")) for name in names] for own in ("quick", "reference")}


def counts(signatures):
    habits = habits_of([DesignResult("m", f"b{n}", signature=own) for n, own in enumerate(signatures)])
    return Counter({habit.label: habit.count for habit in habits.compositions})


def test_the_examples_habits_are_those_in_their_pictures(examples):
    quick, reference = counts(examples["quick"]), counts(examples["reference"])
    assert (quick["table"], quick["top bar"], reference["top bar"]) == (11, 0, 12)


def test_signatures_saved_without_parts_still_have_habits(examples):
    def saved(signature):
        fields = msgspec.to_builtins(signature)
        del fields["parts"]
        return msgspec.convert(fields, Signature)

    assert counts(map(saved, examples["reference"]))["top bar"] == 12
    assert counts(map(saved, examples["quick"])).most_common(1) == [("table", 9)]


@pytest.mark.parametrize(
    ("background", "accent", "names"),
    [
        ("#0f172a", "#22d3ee", ["dark theme", "teal accent"]),
        ("#faf6ee", "#c2571a", ["cream background", "orange accent"]),
        ("#f6f7f9", "#2563eb", ["light grey background", "blue accent"]),
        ("#d9c6f2", "#dc2626", ["pale purple background", "red accent"]),
        ("#ffffff", "#111111", ["white background"]),
        ("#ffffff", "#fff4d6", ["white background"]),
    ],
)
def test_colours_have_everyday_names(background, accent, names):
    assert colour_names({"background": background, "accent": accent}) == names
