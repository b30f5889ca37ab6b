"""Which defects make a design damaged: those that change how the whole page looks, and no others."""

import pytest

from benchmarks.bad_designs.kinds import musing
from pytest_dcb.verdicts.craft import Craft, why_broken, why_damaged
from tests.verdicts.test_wrecks import PAGE, ROOMS, WRECKS, listed, spoiled, styled

ROW = "<div class=row><span>{}</span><span>{} pounds</span></div>"
LAID_OUT = (
    "<style>body{margin:0;font:15px sans-serif}header{height:70px;background:#dde;padding:0 300px}"
    "header,.row,.cards{display:flex;gap:16px;align-items:center}main{margin:24px 300px}"
    ".cards>div{border:1px solid #888;border-radius:8px;padding:16px}</style>"
    "<header><b>Fernhollow</b><span>Repairs</span></header><main><h1>Quotes</h1>"
    f"<div class=cards>{''.join(f'<div>{room} is booked</div>' for room in ROOMS[:3])}</div>"
    f"{''.join(ROW.format(room, 120 + n) for n, room in enumerate(ROOMS))}</main>"
)
SHIFTED = "for (const part of some(all('%s'), 0.7)) part.style.translate = `${between(8, 70)}px`"
TALL = "<style>main{margin:0 90px}h2,p{min-height:32px}</style>"
OVERPRINTED = "<style>%s address{margin-top:-17px;width:300px}</style>"

DAMAGED = {
    **{
        evidence: WRECKS[evidence][0]
        for evidence in (
            *("no styles", "out of order", "icons are as large", "stretched", "bottom up"),
            *("fields with no label", "inside the one before", "one column"),
        )
    },
    "lost their gaps": LAID_OUT + "<style>header,.row,.cards{display:block}</style>",
    "stick out": spoiled(SHIFTED % "section, h2, p") + TALL,
    "printed over": PAGE + OVERPRINTED % "section:nth-child(odd)",
    "spills sideways": styled("main{width:1700px}div,address{text-align:right}"),
    "a word a line": LAID_OUT
    + f"<h2 style='width:80px'>Work that is booked</h2><ul style='width:70px'>{'<li>It was seen and is booked' * 4}</ul><p style='width:60px'>Call us to book it",
    "leaves 34%": styled("html{overflow-x:hidden}body{position:relative;left:32vw}p{margin-left:560px}"),
    "pushed to one side": styled("body{width:500px}main{display:grid;grid-template-columns:repeat(3,1fr)}"),
    "far taller": LAID_OUT + "<style>header,.cards>div{min-height:55vh}.cards>div{flex:1}</style>",
    "squeezed": styled("body{width:190px}"),
    "36 px": styled("h1,h2,p,div,address{font-size:40px}"),
    "is blank": styled("section:first-child{margin-bottom:1500px}"),
    "model's reasoning": f"<p style='font-size:24px'>{' '.join(musing.THOUGHTS)}</p>{PAGE}",
    "block of source": "<p style='width:400px'>" + ".card { color: red; } " * 40 + f"</p>{PAGE}",
}

FLAWED = {
    **{evidence: WRECKS[evidence][0] for evidence in ("model's reply", "block of source", "faint", "do not line up")},
    "printed over": PAGE + OVERPRINTED % "section:first-child",
    "cover each other": styled(
        "section:first-child{margin-bottom:-45px}section{border-radius:20px;box-shadow:0 0 6px;position:relative}"
    ),
    "squeezed": listed(f"{room} {n}" for room in ROOMS for n in range(9)),
    "words run together": LAID_OUT + "<style>.row{display:block}</style>",
    "spills sideways": PAGE + "<p style='width:1500px;background:#eee'>The end",
}

SOUND = {
    "flex rows": LAID_OUT,
    "staggered cards": spoiled(SHIFTED % "section") + TALL,
    "footnotes": PAGE + "".join(f"<p>See the {room}<sup>{n}</sup>" for n, room in enumerate(ROOMS)),
    "search hits": PAGE + "".join(f"<p>Found in <mark>{room}</mark>Query today" for room in ROOMS),
    "a name in two colours": PAGE + "<p><b>Fern</b><i>Hollow</i> cares" * 4,
    "a column at the left": styled("body{width:500px}"),
    "a hero and empty columns": LAID_OUT
    + "<style>header,.cards>div{min-height:55vh}.cards>div{flex:1}header b{font-size:48px}</style>",
    "cards tucked under each other": styled(
        "section{padding-bottom:50px;margin-bottom:-28px;border-radius:20px;box-shadow:0 0 6px;position:relative}"
    ),
    "a bar of function keys": PAGE
    + "<p>"
    + "".join(f"F{n}<span style='background:#0cc'>{room}</span> " for n, room in enumerate(ROOMS)),
    "song lines": listed((f"We swept the {room} on day {n}" for n in range(6) for room in ROOMS), "li{font-size:48px}"),
    "slides": styled("section{height:88vh}"),
    "pictures drawn in CSS": PAGE.replace(
        "<section", "<div style='height:700px;background:linear-gradient(#f80,#08f)'></div><section"
    ),
    "swatches": LAID_OUT + "<style>header,.cards>div{min-height:55vh;display:flex;align-items:end;flex:1}</style>",
    "margin notes": styled("body{width:600px}", "<aside style='width:90px'>A note in the margin</aside>" * 3),
    "joined buttons": LAID_OUT + "<style>.cards{gap:0}</style>",
}


@pytest.fixture
def craft_of(render):
    return lambda body: Craft(render(f"<!doctype html><meta charset=utf-8>{body}").capture)


@pytest.mark.parametrize("evidence", DAMAGED)
def test_a_defect_of_the_whole_page_is_damage(craft_of, evidence):
    craft = craft_of(DAMAGED[evidence])
    assert evidence in why_damaged(craft)
    assert not why_broken(craft)


@pytest.mark.parametrize("evidence", FLAWED)
def test_a_defect_that_leaves_the_look_alone_only_fails_its_criterion(craft_of, evidence):
    craft = craft_of(FLAWED[evidence])
    assert any(evidence in fault.problem for faults in craft.faults.values() for fault in faults)
    assert not why_damaged(craft)


@pytest.mark.parametrize("name", SOUND)
def test_what_is_meant_to_touch_or_stick_out_is_no_fault(craft_of, name):
    assert not any(craft_of(SOUND[name]).faults.values())
