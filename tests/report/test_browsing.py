"""Large reports in a real browser: addresses, long names, most alike designs and many changes."""

import re
from itertools import combinations

import pytest
from msgspec.structs import replace

from pytest_dcb import api
from pytest_dcb.run import ModelInfo, load_run
from pytest_dcb.scores import alike
from pytest_dcb.scores.gate import Gate
from tests.report.conftest import follow, go, is_in_sight, texts

FIRST, SECOND = (f"openrouter:acme/a-very-long-model-name-2027-thinking-{end}" for end in ("high", "low"))


@pytest.fixture(scope="module")
def layouts(scored):
    run = load_run(scored.path / "run.dcb")
    return [*run.designs_of["plain"][2:], *run.designs_of["twin"][2:]]


@pytest.fixture(scope="module")
def report(scored, layouts, tmp_path_factory):
    """The first model has 80 briefs. The second has the first 8, five of them with one page."""
    run, path = load_run(scored.path / "run.dcb"), tmp_path_factory.mktemp("large") / "report.html"
    briefs = [replace(run.briefs[0], id=f"b{n:02}", task=f"t{n // 2}", archetype="") for n in range(80)]
    drawn = {FIRST: [n % 4 for n in range(80)], SECOND: [0, 0, 0, 0, 0, 1, 2, 3]}
    designs = [replace(layouts[k], model=name, brief=f"b{n:02}") for name in drawn for n, k in enumerate(drawn[name])]
    run = replace(run, models=[ModelInfo(name, name, "dir") for name in drawn], briefs=briefs, designs=designs)
    api.write_report(api.Outcome.of(run), path, store=scored.store)
    return path


def test_five_identical_pages_are_one_group_and_ten_pairs(visit, report):
    page = visit(report, "habits")
    assert texts(page, "#alike .big") == ["20 of 80 briefs"] * 4
    page.select_option("[name=model]", SECOND)
    assert texts(page, "#alike .habit small") == [" of 8 briefs", "b00", "b01", "b02", "b03", "b04"]
    page.click("#alike .more")
    scores = texts(page, "#alike .tag.accent")
    assert scores[:10] == ["S 1.00 (same design)"] * 10
    assert scores[10] < "S 0.8"
    assert scores == sorted(scores, reverse=True)
    names = texts(page, "#alike .twin small")[:20]
    assert set(zip(names[::2], names[1::2], strict=True)) == set(combinations([f"b0{n}" for n in range(5)], 2))
    follow(page, page.locator("#alike .twin", has_text="different tasks").first, "pair")
    assert texts(page, ".shares .big") == ["S 1.000"]


@pytest.mark.parametrize("calibrated", [True, False])
def test_the_search_for_alike_designs_is_bounded_and_misses_no_group(layouts, calibrated):
    """A group whose pairs alone would fill the shortlist, and three small ones."""
    if not calibrated:
        layouts = [replace(one, signature=replace(one.signature, overview=None)) for one in layouts]
    found = alike.most_alike([replace(layouts[k], brief=f"b{n}") for n, k in enumerate([0] * 151 + [1, 2, 3] * 3)])
    assert found.possible == 160 * 159 // 2
    assert len(found.pairs) <= alike.SHORTLIST + 160
    assert [len(group) for group in found.groups] == [151, 3, 3, 3]


def first_in_sight(page, selector):
    return texts(page, selector)[is_in_sight(page, selector).index(True)]


def test_the_address_holds_the_model_the_filters_and_the_scroll(visit, report):
    page = visit(report, "habits")
    page.select_option("[name=model]", SECOND)
    page.reload()
    assert page.input_value("[name=model]") == SECOND

    follow(page, page.get_by_role("link", name="Gallery"), "gallery")
    page.select_option("[name=model]", FIRST)
    page.select_option("[name=failure]", "none")
    page.fill("[name=search]", "b")
    page.click(".more:visible")
    page.locator(".group", has_text="b52").evaluate("group => scrollBy(0, group.getBoundingClientRect().top - 56)")
    page.wait_for_url(re.compile("scroll=53_"))
    top, address = page.evaluate("scrollY"), page.url.partition("#")[2]
    page.reload()
    assert page.evaluate("scrollY") == pytest.approx(top, abs=2)
    shared = visit(report, address, width=390)
    assert [shared.input_value(f"[name={name}]") for name in ("model", "failure", "search")] == [FIRST, "none", "b"]
    assert first_in_sight(shared, ".group h2") == first_in_sight(page, ".group h2") == "b52"

    follow(page, page.locator(".group", has_text="b56").locator("a").first, "design")
    page.reload()
    page.keyboard.press("Escape")
    page.wait_for_selector("[data-view=gallery]")
    assert page.evaluate("scrollY") == pytest.approx(top, abs=2)
    # A locator's click would first scroll the page.
    tab = page.get_by_role("link", name="Habits").bounding_box()
    page.mouse.click(tab["x"] + 5, tab["y"] + 5)
    page.wait_for_selector("[data-view=habits]")
    follow(page, page.get_by_role("link", name="Gallery"), "gallery")
    assert (page.input_value("[name=failure]"), first_in_sight(page, ".group h2")) == ("none", "b52")


def test_escape_stays_in_the_report_and_a_bad_address_says_so(visit, report):
    page = visit(report, "design/3")
    page.keyboard.press("Escape")
    page.wait_for_selector("[data-view=gallery]")
    bad = "nowhere pair/0/0 pair/999/1 pair/0 design/length design/ constructor changes change/0 gallery/1 unknown"
    for address in bad.split():
        page.evaluate("address => { location.hash = address }", address)
        page.get_by_text(f"This report has nothing at #{address}.").wait_for()
        assert texts(page, "h1") == ["No such page"]
    go(page, "habits?model=gone")
    assert "model “gone”" in texts(page, "[role=alert]")[0]
    go(page, "failures")
    assert not texts(page, "[role=alert]")


def test_long_names_can_be_told_apart_and_no_tag_covers_text(visit, report):
    page = visit(report, "gallery", width=390)
    for selector in (".caption b", ".nearest", "[name=model] option:not([value=''])"):
        ends = [text.rpartition("-")[2] for text in page.locator(selector).all_text_contents()[:2]]
        assert sorted(ends) == ["high", "low"]
    cut = "all => all.filter(one => one.scrollWidth > one.clientWidth).length"
    assert page.locator(".caption b, .nearest").evaluate_all(cut) == 0
    overlaps = """all => all.filter(caption => {
      const [name, tag] = [...caption.children].map(one => one.getBoundingClientRect());
      return tag.left < name.right && tag.top < name.bottom;
    }).length"""
    assert page.locator(".caption:has(.tag)").evaluate_all(overlaps) == 0
    width = (
        "select => Object.assign(new OffscreenCanvas(1, 1).getContext('2d'), { font: getComputedStyle(select).font })"
    )
    fits = f"select => ({width})(select).measureText(select.options[1].text).width < select.clientWidth - 40"
    assert page.locator("[name=model]").evaluate(fits)


def test_a_collapse_to_one_template_has_a_card_for_every_design_that_changed(visit, scored, layouts, tmp_path):
    """Nothing is lost but creative range, and more designs change than get the baseline's picture."""
    run = load_run(scored.path / "run.dcb")
    briefs = [replace(run.briefs[0], id=f"t{n:02}{side}", task=f"t{n}") for n in range(50) for side in "ab"]

    def drawn(second):
        designs = [replace(layouts[n % 2 and second], brief=brief.id) for n, brief in enumerate(briefs)]
        return replace(run, models=run.models[:1], briefs=briefs, designs=designs)

    api.write_report(api.Outcome.of(drawn(0), Gate(baseline=drawn(1))), tmp_path / "r.html", store=scored.store)
    page = visit(tmp_path / "r.html")
    assert "50 worse, 50 unchanged" in texts(page, "#moved [role=status]")[0]
    page.click(".more")
    assert texts(page, ".changed h3 a") == [brief.id for brief in briefs[1::2]]
    assert set(texts(page, ".changed .tag")) == {"more like other designs"}
    assert page.locator(".changed img").count() == 50 + 48
    last = page.locator(".changed").last
    assert re.search(r"More like its task’s other design: S 0\.\d\d → 1\.00", last.inner_text())
    follow(page, last.locator("h3 a"), "change")
    assert texts(page, "figcaption") == ["After"]
