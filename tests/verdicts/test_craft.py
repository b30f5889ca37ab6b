"""The craft rules, on pages in a real Chromium."""

import pytest

from pytest_dcb.suite import Brief, Check
from pytest_dcb.verdicts.craft import why_broken
from pytest_dcb.verdicts.rules import Rules

ROOMS = ["Kitchen", "Cellar", "Attic", "Garden", "Study", "Porch", "Hallway", "Garage"]
PAGE = "<h1>Fernhollow</h1>" + "".join(f"<p>{room} repairs are booked</p>" for room in ROOMS)
NOTE = "Deposits are returned within ten days"
SECTION = "<section>" + "".join(f"<p>The {room} was inspected in spring</p>" for room in ROOMS[:6]) + "</section>"
PANEL = "<div style='width:200px;height:90px;border:1px solid;background:#eee;{}'>{}</div>"
STRIPES = "<p style='background:repeating-linear-gradient({});{}'>" + NOTE
STRIP = "<body style='width:{}px;margin:auto'>" + "".join(f"<p>{room}: {NOTE}, less the cost of any repairs" * 2 for room in ROOMS)  # fmt: skip
GRID = "".join(f"<line x1=30 x2=400 y1={y} y2={y} stroke=#999 /><text y={y}>{y}</text>" for y in (20, 80, 140))


@pytest.fixture
def rules(render):
    def of(body, prompt=""):
        return Rules(render(f"<!doctype html><meta charset=utf-8>{body}").capture, Brief("b", "t", "form", prompt))

    return of


def unmet(rules):
    verdicts = {name: rules.decide(Check(craft=name)) for name in ("legible", "intact", "finished")}
    return {name: verdict for name, verdict in verdicts.items() if not verdict}


@pytest.mark.parametrize(
    ("extra", "rule", "evidence"),
    [
        (f"<p style='font-size:7px'>{NOTE}", "legible", "tiny"),
        (f"<p style='scale:.4'>{NOTE}", "legible", "tiny"),
        (f"<p style='background:#222;color:#444'>{NOTE}", "legible", "faint"),
        (f"<p style='opacity:.25'>{NOTE}", "legible", "faint"),
        (STRIPES.format("60deg,currentColor 0 2px,transparent 2px 5px", ""), "legible", "faint"),
        (STRIPES.format("to right,#fff,#fff 20px,#222 0,#222 40px", ""), "legible", "faint"),
        (STRIPES.format("oklch(.95 0 0) 0 3px,#0000 0 6px", "background-color:#000;color:#fff"), "legible", "faint"),
        (STRIP.format(120), "legible", "squeezed"),
        ("<style>p{color:#a4a4a4}</style>", "legible", "under 3:1"),
        ("<p style='width:34px;overflow:hidden'>$168,500", "legible", "cut off"),
        (f"<p>{NOTE}<p style='margin:-34px 0 0 190px'>Call us today", "intact", "printed over"),
        (PANEL.format("white-space:nowrap", NOTE), "intact", "spills out"),
        (PANEL.format("", "One") + PANEL.format("margin:-30px 60px", "Two"), "intact", "cover each other"),
        ("<button style='width:140px;height:40px'>Save</button><input style='margin-left:-30px;height:30px'>", "intact", "cover each other"),
        ("<p style='width:1500px'>Wide", "intact", "spills sideways"),
        ("<p>Total $NaN", "finished", "NaN"),
        ("<p>Owner: undefined", "finished", "undefined"),
        ("<p>null days left", "finished", "null"),
        ("<p>Hello {{ <b>user</b> }}", "finished", "{{"),
        ("<p>Lorem ipsum dolor", "finished", "Lorem"),
        ("<svg width=400 height=200></svg>", "finished", "empty"),
        (f"<svg width=400 height=200>{GRID}<path d='M NaN 0 L 9 NaN'/></svg>", "finished", "empty"),
        ("<canvas width=400 height=200></canvas>", "finished", "empty"),
        (SECTION * 2, "finished", "twice"),
    ],
)  # fmt: skip
def test_a_fault_fails_its_own_rule_with_its_places(rules, extra, rule, evidence):
    page = rules(PAGE + extra)
    found = unmet(page)
    assert list(found) == [rule]
    assert evidence in found[rule].evidence
    assert found[rule].place == found[rule].places[0]
    assert not why_broken(page.craft)


def test_each_place_of_a_fault_is_given(rules):
    spots = "".join(f"<p style='position:absolute;margin:0;left:600px;top:{y}px'>NaN%" for y in (100, 300))
    assert [round(y, -1) for _, y, _, _ in unmet(rules(PAGE + spots))["finished"].places] == [100, 300]


@pytest.mark.parametrize(
    "extra",
    [
        STRIPES.format("45deg,#eee 0 4px,#fff 4px 8px", ""),
        STRIPES.format("90deg,#000 0 1px,#fff 1px 24px", ""),
        STRIPES.format("#fff 0 30px,#000 30px 60px", ""),
        STRIPES.format("45deg,#000 0 4px,#fff 4px 8px", "background-size:100% 2px;background-repeat:no-repeat"),
        STRIPES.format("45deg,#000 0 4px,#fff 4px 8px", "text-shadow:0 0 3px #fff"),
        f"<p style='background:repeating-linear-gradient(45deg,#000 0 4px,#fff 0 8px)'><b style='background:#fffe'>{NOTE}</b>",
        STRIP.format(320),
        "<body style='width:120px'>",
        f"<button disabled style='color:#ccc'>{NOTE}</button>",
        f"<p style='color:#fff;text-shadow:0 0 2px #000'>{NOTE}",
        f"<svg width=500 height=60><path d='M0 30H500' stroke=#000 stroke-width=40 /><text y=35 fill=#eee>{NOTE}</text></svg>",
        "<p style='width:272px;white-space:nowrap;overflow:hidden;text-overflow:ellipsis'>" + NOTE + " 1,250,000,000 times",
        PANEL.format("position:relative", "One<b style='position:absolute;right:-20px;top:-9px;background:gold'>New</b>"),
        PANEL.format("rotate:-6deg", "One") + PANEL.format("rotate:5deg;margin:-30px 60px", "Two"),
        PANEL.format("position:fixed;left:60px;top:90px", "A dialog"),
        "<div style='display:flex;width:2700px'>" + "<div style='width:900px;height:250px'>Chapter</div>" * 3 + "</div>",
        "<div style='overflow-x:auto'><p style='width:2000px'>A wide table</div>",
        "<pre>value = NaN ?? {{ other }}</pre><p>Nan says that the lease is null and void.",
        "<p>Reminder template<p>Dear {{first_name}}",
        f"<svg width=400 height=200>{GRID}<rect x=50 y=40 width=30 height=100 /></svg>",
        "<canvas width=400 height=200 style='cursor:crosshair'></canvas>",
    ],
)  # fmt: skip
def test_what_is_meant_is_no_fault(rules, extra):
    assert unmet(rules(PAGE + extra)) == {}


def test_what_the_brief_asks_for_is_no_fault(rules):
    assert unmet(rules(PAGE + "<p>Reading: NaN", "Show the rows whose reading is NaN.")) == {}


@pytest.mark.parametrize(
    "body",
    [
        PAGE + "<style>p{font-size:6px}</style>",
        PAGE + "<p>$NaN" * 7,
        PAGE + SECTION * 4,
        "".join(PANEL.format("margin-top:-30px", room) for room in ROOMS * 2),
    ],
)
def test_severe_damage_makes_a_page_broken(rules, body):
    assert why_broken(rules(body).craft).startswith("the page is unusable: ")
