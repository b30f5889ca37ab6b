"""The rules `colours` and `fonts`, on pages in a real browser."""

import pytest

from pytest_dcb.errors import UsageError
from pytest_dcb.files import convert
from pytest_dcb.suite import Check
from pytest_dcb.verdicts.rules import Rules

COLOURS, FONTS = Check(colours=["#0b5fff", "#f60"]), Check(fonts=["Brand Sans", "system-ui"])
BODY = "<!doctype html><body style='font-family: \"Brand Sans\", Arial, sans-serif'>"
ALLOWED = f"""{BODY}<h1 style="color:#0b5fff">Orders</h1>
<p style="color:#64748b;background:#f8fafc;border:1px solid #e7e5e4">Slate on stone
<p style="background:rgb(11 95 255/.2);color:#073999">Transparent, and a shade
<p style="background:color-mix(in oklab,#f60 30%,white)">A tint <span style="opacity:.6;color:#f60">faded</span>
<p style="background:linear-gradient(#0b5fff,#f60);color:white">A blend
<p style="background:linear-gradient(#0b5fff,#f60) text;color:transparent">Blended <b>letters</b>
<p><svg width=200 height=60><rect width=90 height=30 fill="lime"/><text y=50 fill="purple" font-family="serif">Chart</text></svg>
<p><button>Native</button><input value="Field"><select><option>One</select><input type=checkbox checked>
<p><code>npm test</code> <span style="font-family:'Material Icons'">home</span>
<p style="font-family:__Brand_Sans_1a2b3c">Bundled <b style="font-family:-apple-system">system</b>
<i style="font-family:'brand sans variable'">variable</i><p hidden style="color:red;font-family:serif">Unseen"""
STRAYS = f"""{BODY}<h1 style="color:#0b5fff">Orders</h1><p style="color:#16a34a">Green<p style="color:#16a34a">Again
<p style="background:#dcfce7">Pale green<p style="border:2px solid #6366f1;font-family:Georgia,'Brand Sans'">Indigo
<p style="background:linear-gradient(#a855f7,#22d3ee)">Gradient<p><a href="/">Link</a>
<p><button style="background:#0b5fff;color:white">Styled but for its font</button>"""
DECLARED = """<!doctype html><style>:root{--brand:#0b5fff;--font:'Brand Sans'}.unused{color:#f60;font-family:'Brand Sans'}
@font-face{font-family:'Brand Sans';src:local(Arial)}</style><h1>Orders</h1><div style="width:2px;height:2px;background:#f60">"""


@pytest.fixture
def decide(render):
    return lambda page, check: Rules(render(page).capture).decide(check)


@pytest.mark.parametrize("check", [COLOURS, FONTS])
def test_what_a_designer_would_allow(decide, check):
    assert (verdict := decide(ALLOWED, check)), verdict.evidence


def test_each_stray_is_named_with_its_places(decide):
    colours, fonts = decide(STRAYS, COLOURS), decide(STRAYS, FONTS)
    assert not colours
    for stray in ("#16a34a (2x)", "#dcfce7", "#6366f1", "#a855f7", "#22d3ee", "and 1 more"):
        assert stray in colours.evidence
    assert not fonts
    assert 'Georgia (1x, as in "Indigo")' in fonts.evidence
    assert "Styled but for its font" in fonts.evidence
    assert (len(colours.places), len(fonts.places)) == (6, 2)
    assert decide(STRAYS, Check(all=[COLOURS, FONTS])).places == colours.places + fonts.places


def test_the_stops_of_gradient_letters_count(decide):
    page = f'{BODY}<h1 style="background:linear-gradient(#a855f7,#0b5fff) text;color:transparent">Orders</h1>'
    assert decide(page, COLOURS).evidence == "colours outside the design system: #a855f7 (1x)"


def test_declaring_is_not_using(decide):
    assert "uses none of" in decide(DECLARED, COLOURS).evidence
    assert "uses none of" in decide(DECLARED, Check(colours=["#fff", "#000", "#f60"])).evidence
    assert decide(f"{BODY}<h1>Orders</h1>", Check(colours=["#fff", "#000"]))
    assert not decide(DECLARED, FONTS)
    assert "no text is set in" in decide("<!doctype html><button>Native</button>", FONTS).evidence


def test_spellings():
    assert convert({"colors": "#F60"}, Check, "here") == Check(colours=["#F60"])
    with pytest.raises(UsageError, match="`blue` is no colour"):
        convert({"colours": ["blue"]}, Check, "here")
