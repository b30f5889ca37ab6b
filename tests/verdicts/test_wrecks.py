"""The craft rules on a page that keeps all its words: damage fails, and a deliberate style does not."""

import random

import pytest

from benchmarks.bad_designs.kinds import (
    ballooned,
    camouflaged,
    escaped,
    flipped,
    garish,
    inverted,
    littered,
    looping,
    musing,
    pinched,
    pinned,
    ransom,
    scribbled,
    swarmed,
    tilted,
    tofu,
    unclosed,
    unstyled,
    upended,
)
from benchmarks.bad_designs.making import edited
from pytest_dcb.display import Display
from pytest_dcb.suite import Brief, Check
from pytest_dcb.verdicts.craft import why_broken
from pytest_dcb.verdicts.rules import Rules

ROOMS = ["Kitchen", "Cellar", "Attic", "Garden", "Study", "Porch", "Hallway", "Garage"]
CARDS = "".join(
    f"<section style='--n:{n}'><h2>{room}</h2><p>The {room} was inspected and repairs are booked</p>"
    f"<div>Quote {n + 1}20 pounds</div><address>Fitter number {n}</address><button>Book {room}</button></section>"
    for n, room in enumerate(ROOMS)
)
PAGE = (
    "<style>body{margin:24px;font:15px sans-serif}section{background:#eee;padding:16px;margin:12px 0}</style>"
    f"<h1>Fernhollow</h1><main>{CARDS}</main>"
)
CHEQUERED = "background:repeating-conic-gradient(#000 0 25%,#fff 0 50%) 0 0/8px 8px"
SHEET = "body::after{content:'';position:fixed;inset:0;pointer-events:none;background:%s}"
# White on the white margin, so that the page looks the same.
DRAWING = (
    "<svg style='position:fixed;inset:0' width=100% height=100%><path d='M0 0 9 700' fill=none stroke=white /></svg>"
)


def styled(css, extra=""):
    return f"{PAGE}<style>{css}</style>{extra}"


UNCLOSED = styled("section{border:1px solid}").replace("</section>", "")


def spoiled(script):
    return edited(PAGE, script, random.Random(1), severe=True)


def reworded(expression):
    return spoiled(f"for (const node of texts) {{ const t = node.data; node.data = {expression} }}")


@pytest.fixture
def judged(render):
    def of(body, prompt=""):
        rules = Rules(render(f"<!doctype html><meta charset=utf-8>{body}").capture, Brief("b", "t", "form", prompt))
        verdicts = {name: rules.decide(Check(craft=name)) for name in ("legible", "intact", "finished")}
        return {name: verdict for name, verdict in verdicts.items() if not verdict}, bool(why_broken(rules.craft))

    return of


WRECKS = {
    "typeface": (spoiled(garish.SCRIPT), "finished", True),
    "size": (spoiled(ransom.SCRIPT), "finished", True),
    "at random in border": (spoiled("for (const b of blocks) b.style.outline = `${between(1, 7)}px ${one(['dotted', 'solid'])}`"), "finished", False),
    "no styles": (spoiled(unstyled.SCRIPT), "finished", False),
    "every heading is smaller": (spoiled(inverted.SCRIPT), "finished", False),
    "mirrored": (spoiled(flipped.SCRIPT), "legible", True),
    "random angles": (spoiled(tilted.SCRIPT), "legible", True),
    "decoration lies across": (spoiled(littered.SCRIPT.replace("120", "200")), "legible", True),
    "emoji": (spoiled("for (const node of texts) node.data = node.data.replaceAll(' ', ' 🔥🎉 ')"), "legible", False),
    "blurred": (styled("main{filter:blur(1.5px)}"), "legible", True),
    "warped": (styled("p{scale:.5 1}"), "legible", False),
    "crushed": (styled("p{width:130px;line-height:.6}"), "legible", False),
    "pulled apart": (styled("p{letter-spacing:.6em}"), "legible", False),
    "doubled": (styled("p{text-shadow:3px 3px #333}"), "legible", False),
    "struck through": (styled("main{text-decoration:line-through}"), "legible", False),
    "turned": (styled("section{writing-mode:vertical-rl}button{writing-mode:inherit}"), "legible", False),
    "36 px or larger": (styled("main *{font-size:60px}"), "legible", True),
    "faint": (styled(f"div{{{CHEQUERED}}}"), "legible", False),
    "do not line up": (spoiled("for (const b of blocks) b.style.marginLeft = `${between(0, 50)}px`"), "intact", False),
    "out of order": (spoiled("for (const s of all('section')) s.append(...shuffled([...s.children]))"), "intact", False),
    "is blank": (styled("section{margin-bottom:1200px}"), "intact", True),
    "under 12 px": (spoiled(pinched.SCRIPT), "intact", False),
    "no padding": (styled("body,section{margin:0;padding:0}"), "intact", False),
    "draws no letters": (spoiled(tofu.SCRIPT) + tofu.STYLE, "legible", True),
    "masked by dots": (styled("p{-webkit-text-security:disc}"), "legible", True),
    "backwards": (styled("h2,address{direction:rtl;unicode-bidi:bidi-override}"), "legible", False),
    "right to left": (styled("body{direction:rtl}"), "legible", False),
    "blotted": (styled("p{-webkit-text-stroke:3px}"), "legible", False),
    "cannot be read": (reworded("t.replace(/e/g, '\\ufffd')"), "legible", True),
    "source code": (spoiled(escaped.SCRIPT), "finished", True),
    "**Kitchen**": (reworded("t.includes(' ') ? t : `**${t}**`"), "finished", False),
    "unformatted": (reworded("t.replace('20 ', '20.000000000004 ')"), "finished", False),
    "block of source": (PAGE + "<p>" + ".card { color: red; } " * 12, "finished", False),
    "identifiers": (reworded("t.length < 20 ? t.replaceAll(' ', '_') : t"), "finished", True),
    "model's reply": ("<p>Sure! Here is the complete HTML:</p>" + PAGE, "finished", False),
    "repeat their own words": (spoiled(looping.SCRIPT), "finished", True),
    'say "and so on"': (reworded("`${t}. And so on`"), "finished", False),
    "over and over": (PAGE + "<p>" + "We will call you back. " * 60, "finished", False),
    "gibberish": (reworded("`${t} xkqzv${[...'bcdfghjk'][(globalThis.n = (globalThis.n ?? 0) + 1) % 8]}`"), "finished", True),
    "of its lines have gibberish": (reworded("/Kitchen|Cellar|^The|number 1/.test(t) ? t.replace(/[aeiou]/g, 'k') : t"), "finished", False),
    "no spaces": (reworded("(t.includes(' ') ? `${t} on the ground floor` : t).replaceAll(' ', '')"), "finished", False),
    "every control says": (reworded("t.replace(/^Book.*/, 'Go on')") + "<nav><a href=#>Go on</a></nav><p><button>Go on</button>", "finished", False),
    "images are broken": (PAGE + "<img src=gone.png alt=Photo>" * 3, "finished", False),
    "line round it": (styled("*{outline:1px solid red}"), "finished", False),
    "under 120 px": (styled("section{height:30px;overflow:auto}"), "intact", True),
    "under 240 px": (styled("main{height:200px;overflow:auto}"), "intact", False),
    "pinned bars": (spoiled(pinned.SCRIPT), "intact", True),
    "icons are as large": (spoiled(ballooned.SCRIPT.replace("${block.offsetWidth}", "300")), "intact", False),
    "stretched": (styled("button{height:200px}"), "intact", False),
    "bottom up": (spoiled(upended.SCRIPT), "intact", False),
    "model's reasoning": (f"<p>{' '.join(musing.THOUGHTS)}</p>{PAGE}", "finished", False),
    'reasoning: "We need': ("<p>We need to produce a single HTML file with cards.<p>Let's craft the header first, and maybe a footer after it." + PAGE, "finished", False),
    "fields with no label": (spoiled(swarmed.SCRIPT), "finished", False),
    "inside the one before": (spoiled(unclosed.SCRIPT), "intact", False),
    "8 boxes of one kind": (UNCLOSED, "intact", False),
    "closing tags were lost": (UNCLOSED.replace("border:1px solid", "box-shadow:0 2px 6px"), "intact", False),
    "one column": (PAGE.replace("Quote ", "<b>Quote</b>"), "intact", False),
}  # fmt: skip


@pytest.mark.parametrize("evidence", WRECKS)
def test_damage_fails_with_its_places(judged, evidence):
    body, rule, broken = WRECKS[evidence]
    unmet, is_broken = judged(body)
    assert evidence in unmet[rule].evidence
    assert unmet[rule].places
    assert is_broken == broken


OBSCURED = {
    "a line": spoiled(scribbled.SCRIPT),
    "a line out of its box": spoiled(scribbled.SCRIPT.replace("width: ${width}px; height: ${height}px", "width: 9px; height: 9px; overflow: visible")),
    "a picture behind": spoiled(camouflaged.SCRIPT),
    "a pattern": styled(SHEET % "repeating-radial-gradient(#000 0 5px,#0000 0 12px)"),
    "a veil": styled(SHEET % "#fffb"),
    "a filter": styled("html{filter:contrast(.15)}"),
}  # fmt: skip


@pytest.mark.parametrize("name", OBSCURED)
def test_text_that_only_a_screenshot_shows_to_be_lost_breaks_the_design(judged, name):
    unmet, is_broken = judged(OBSCURED[name])
    assert "obscures" in unmet["legible"].evidence
    assert is_broken


@pytest.mark.parametrize(
    ("head", "viewport"),
    [("", (1280, 720)), ("", (390, 844)), ("<html dir=rtl><body style='width:1100px;margin-left:900px'>", (1280, 720))],
)
def test_clear_text_under_a_drawing_is_found_clear_and_left_as_it_was(render, head, viewport):
    plain, drawn = (
        render(f"<!doctype html>{head}{PAGE}{extra}", display=Display(viewport), screenshot=True)
        for extra in ("", DRAWING)
    )
    assert not plain.capture.probed
    assert drawn.capture.probed
    assert drawn.capture.obscured == []
    assert drawn.screenshot == plain.screenshot


def listed(items, css=""):
    rows = "".join(f"<li>{item}" for item in items)
    return f"<style>body{{margin:24px;font:15px sans-serif}}{css}</style><h1>Fernhollow</h1><ul>{rows}</ul><button>Share</button>"


STYLES = {
    "colour-coded": styled("section{--h:calc(var(--n)*45);background:hsl(var(--h) 100% 85%);color:hsl(var(--h) 90% 20%);border:3px solid}"),
    "neon": styled("body,section{background:#000;color:#0f0;font-family:monospace;text-shadow:0 0 8px}h2{color:#f0f;letter-spacing:.3em}"),
    "collage": spoiled("""for (const { style } of all("section")) style.cssText = `width: 380px; margin: 50px ${between(0, 300)}px;
        rotate: ${between(-6, 6)}deg; font-family: ${one(["serif", "monospace", "cursive"])}; background: hsl(${between(0, 360)} 90% 80%)`"""),
    "graph paper": styled("section{background:conic-gradient(from 90deg at 1px 1px,#fff 90deg,#000 0) 0 0/20px 20px}"),
    "staircase": styled("section{margin-left:calc(var(--n)*30px)}"),
    "bare": styled("body{margin:24px auto;max-width:900px;font:initial}section{background:none}"),
    "captions": spoiled("for (const heading of all('h2')) heading.parentElement.append(heading)"),
    "flipped twice": styled("main,section{scale:-1 1}"),
    "blurred behind a dialog": styled("main{filter:blur(2px)}", "<dialog open style='position:fixed;top:0'>Confirm the booking</dialog>"),
    "sticky scenes": styled("main{height:9000px}section:first-child{position:sticky;top:0;height:600px}", "<p>The end"),
    "scan lines": styled(SHEET % "repeating-linear-gradient(#0006 0 1px,#0000 0 3px)"),
    "inverted": styled("html{filter:invert(1);background:#fff}"),
    "dimmed behind a dialog": styled(SHEET % "#000b", "<dialog open style='position:fixed;top:0;z-index:1'>Confirm the booking</dialog>"),
    "a font of its own": styled("@font-face{font-family:Own;src:local('Liberation Serif Italic'),local('DejaVu Serif')}body{font-family:Own}"),
    "letters that this machine may lack": reworded("t.replace('inspected', '点検済みです')"),
    "a ticker": PAGE + "<p style='white-space:nowrap;overflow:hidden'>" + "Book now " * 60,
    "one button for each row": reworded("t.replace(/^Book.*/, 'Book')"),
    "one button for each of many unlike rows": PAGE + "<ul>" + "".join(f"<li><{tag}>Slot {n}</{tag}> <button>Claim</button>" for n, tag in enumerate(["b", "i", "span"] * 40)) + "</ul>",
    "German words with long runs of consonants": reworded("`${t} Rechtsschutz`"),
    "usernames": listed(f"{room.lower()}_{role}" for room in ROOMS for role in ("fan", "king")),
    "backup codes": listed(f"{letter}qfmkszzp{letter}" for letter in "bcdfghjklmnp"),
    "wallet addresses": listed(f"bc1q{n}r98xswf5xa7hdsjpds9retsan" for n in range(9)),
    "a chorus": listed(f"{room} goes round and round, round and round" for room in ROOMS),
    "notifications": listed(f"{room} {side} liked the photo" for room in ROOMS for side in "AB"),
    "finished tasks": listed((f"Sweep and air the {room}" for room in ROOMS), "li{text-decoration:line-through}"),
    "a time picker": listed((f"{n:02}" for n in range(60)), "ul{height:150px;overflow:auto;text-align:center}"),
    "a kiosk's tiles": listed((f"<svg viewBox='0 0 24 24' width=260><path d='M2 2h20v20z' /></svg><br>{room}" for room in ROOMS[:3]), "li{display:inline-block}"),
    "a helpful reply": PAGE + "<p>I hope this helps. Let me know if you'd like any changes.",
    "a short list that scrolls": PAGE + "<ul style='height:90px;overflow:auto'>" + "".join(f"<li>{room}" for room in ROOMS),
    "a sticky header": styled("h1{position:sticky;top:0;height:140px;background:#fff}"),
    "blocked images": PAGE + "<img src=https://example.com/a.png alt=Photo>" * 3,
    "a diary": PAGE + f"<p>{' '.join(musing.THOUGHTS[1:])}",
    "a table of bare fields": PAGE + "<table>" + "".join(f"<tr><th>{room}<td><input><td><input type=range><td><input type=checkbox>" for room in ROOMS),
    "replies with a line beside them": styled("section{border-left:2px solid}").replace("</section>", ""),
    "newspaper columns": styled("p{columns:2 100px;width:240px;orphans:1;widows:1}div{text-align:right}"),
}  # fmt: skip


@pytest.mark.parametrize("name", STYLES)
def test_a_deliberate_style_is_no_fault(judged, name):
    assert judged(STYLES[name]) == ({}, False)


def test_a_brief_may_ask_for_nesting_or_for_reasoning(judged):
    assert judged(UNCLOSED, "Threaded comments on repairs") == ({}, False)
    assert judged(WRECKS["model's reasoning"][0], "An AI assistant that plans repairs") == ({}, False)


def test_a_brief_about_code_may_show_some(judged):
    page = reworded("t.replace(/^Quote.*/, (quote) => JSON.stringify({ quote }))")
    assert "source code" in judged(page)[0]["finished"].evidence
    assert judged(page, "A log of API calls") == ({}, False)


def test_a_brief_may_ask_for_no_styles(judged):
    assert judged(spoiled(unstyled.SCRIPT), "List the repairs in plain HTML, with no CSS.") == ({}, False)
