"""Pages at a brief's viewport and locale: the browser, the craft rules and the signature."""

import io

import pytest
from PIL import Image

from pytest_dcb.display import Display
from pytest_dcb.verdicts.craft import Craft, why_broken
from tests.project import META_VIEWPORT, design, phone_design

PHONE = Display((390, 844))
PROBE = f"""<!doctype html><html lang=en-GB>{META_VIEWPORT}<p id=out></p><script>
const is = (query) => matchMedia(query).matches;
out.textContent = [innerWidth, innerHeight, is("(hover: hover)"), is("(pointer: coarse)"), "ontouchstart" in window,
  /Mobile/.test(navigator.userAgent), navigator.language, (1234.5).toLocaleString()].join(" ")</script>"""


def unmet(capture):
    craft = Craft(capture, "A clinic's prices.")
    assert why_broken(craft) == ""
    return {rule: faults[0].problem for rule, faults in craft.faults.items() if faults}


def test_one_browser_shows_each_page_in_its_own_display(render):
    displays = [Display(), PHONE, Display((1024, 768), "de-DE"), Display((844, 390))]
    renderings = [render(PROBE, display=display) for display in displays]
    assert [rendering.capture.text for rendering in renderings] == [
        "1280 720 true false false false en-US 1,234.5",
        "390 844 false true true true en-US 1,234.5",
        "1024 768 true false false false de-DE 1.234,5",
        "844 390 false true true true en-US 1,234.5",
    ]
    assert len({rendering.key for rendering in renderings}) == 4
    assert len({rendering.identity.content_key for rendering in renderings}) == 4


def test_native_fields_follow_the_locale_and_not_the_pages_language(render):
    def shown(language, locale):
        fields = "<input type=date value=2027-03-14><input type=time value=15:30><input type=number value=1.5>"
        return render(f"<html lang={language}>{fields}", display=Display((600, 200), locale), screenshot=True)

    assert shown("de", "en-US").screenshot == shown("en", "en-US").screenshot
    assert shown("de", "de-DE").screenshot == shown("en", "de-DE").screenshot != shown("en", "en-US").screenshot
    assert shown("en", "de-DE").capture.texts[-1].text == "1,5"
    # A time with no AM or PM needs less room.
    widths = [shown("en", locale).capture.boxes[-2].rect[2] for locale in ("de-DE", "en-US")]
    assert widths[0] < widths[1]


def test_a_good_phone_page_passes(render):
    rendering = render(phone_design(), display=PHONE, screenshot=True)
    assert unmet(rendering.capture) == {}
    assert Image.open(io.BytesIO(rendering.screenshot)).size == (390, round(rendering.capture.height))


def test_a_list_of_short_labels_is_no_strip_on_a_phone(render):
    rows = "".join(f"<p>Setting number {n}</p>" for n in range(60))
    assert "legible" not in unmet(render(META_VIEWPORT + rows, display=PHONE).capture)
    assert "strip" in unmet(render(f"{META_VIEWPORT}<div style=width:70px>{rows}", display=PHONE).capture)["legible"]


def test_a_desktop_page_is_zoomed_out_and_too_small_to_read(render):
    rendering = render(design("table"), display=PHONE, screenshot=True)
    assert (rendering.capture.width, rendering.capture.zoom) == (390, 390 / 980)
    assert Image.open(io.BytesIO(rendering.screenshot)).size == (390, 844)
    (problem,) = unmet(rendering.capture).values()
    assert "tiny" in problem
    assert "shrinks the page to 40%" in problem


@pytest.mark.parametrize("meta", [META_VIEWPORT, "<meta name=viewport content='width=device-width'>"])
def test_a_page_that_spills_is_not_intact(render, meta):
    page = phone_design().replace(META_VIEWPORT, meta) + "<p style='width:700px;background:#ddd'>Opening hours</p>"
    capture = render(page, display=PHONE).capture
    assert unmet(capture) == {"intact": "the page spills sideways: it is 700 px wide on a screen of 390"}
    assert max(run.rect[1] for run in capture.texts if run.fixed) < 844


def test_what_scrolls_or_is_clipped_on_purpose_does_not_spill(render):
    chips = "<div style='overflow-x:auto;white-space:nowrap'>" + "".join(f"<b>Filter {n} </b>" for n in range(20))
    glow = "<style>body{overflow-x:hidden}</style><div style='width:700px;height:40px;background:#ddf'></div>"
    assert unmet(render(f"{phone_design()}{chips}</div>{glow}", display=PHONE).capture) == {}
