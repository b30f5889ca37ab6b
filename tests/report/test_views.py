"""The report of a real run, in a real browser."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from pytest_dcb import api
from pytest_dcb.llm.cost import Cost
from pytest_dcb.run import load_run
from pytest_dcb.similarity import explain
from tests.project import damaged, design
from tests.report.conftest import go, pictures_load, texts

VIEWS = ("scores", "gallery", "habits", "failures", "ranking", "pair/0/4", "design/4")


@pytest.fixture
def report(scored):
    return scored.path / "report.html"


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_every_view_fits_the_window_and_loads_nothing(visit, report, width, scheme):
    page = visit(report, width=width, scheme=scheme)
    for view in VIEWS:
        go(page, view)
        assert len(texts(page, "h1")) == 1
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert not {"undefined", "null", "NaN", "None"} & set(page.inner_text("main").split())
    assert pictures_load(page) > 11
    go(page, "ranking")
    assert page.locator("#weights .scroll").evaluate("table => table.scrollWidth <= table.clientWidth")
    red = int(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0])
    assert (red < 128) == (scheme == "dark")


def test_scores_are_the_runs(visit, report, scored):
    page, models = visit(report), scored.json["models"]
    assert f"Wrote {report}" in scored.output
    names = texts(page, ".leaderboard .name")
    assert names == sorted(models, key=lambda name: -models[name]["overall"]["value"])
    assert texts(page, ".leaderboard td:nth-of-type(5) b") == [
        f"{models[n]['originality']['value']:.3f}" for n in names
    ]
    row = texts(page, f".similarities tbody tr:nth-child({names.index('plain') + 1}) .heat")
    rivals = {name: 3 if name == "same" else 4 for name in names if name != "plain"}
    mean = sum(float(cell) * pairs for cell, pairs in zip(row, rivals.values(), strict=True)) / 7
    assert 1 - mean == pytest.approx(models["plain"]["originality"]["value"], abs=0.006)
    assert page.locator(".chart .mark").count() == 3
    assert all(note in scored.output for note in texts(page, ".notes li"))
    go(page, "ranking")
    assert "0.625" in texts(page, ".big")
    assert page.inner_text("#firmness") == scored.json["lead"]
    assert texts(page, ".ranks .rank") == [f"{rank} [1 to 3]" for rank in (1, 2, 3)]


def test_the_pareto_front_leaves_out_the_dear_and_worse(visit, scored, tmp_path):
    run, models = load_run(scored.path / "run.dcb"), scored.json["models"]
    best, middle, worst = sorted(models, key=lambda name: -models[name]["overall"]["value"])
    price = {best: 0.2, middle: 0.3, worst: 0.1}
    priced = replace(run, designs=[replace(d, cost=Cost(1, 1, price[d.model], 12)) for d in run.designs])
    api.write_report(api.Outcome.of(priced), tmp_path / "r.html", store=scored.store)
    page = visit(tmp_path / "r.html")
    assert f": {worst}, {best}." in page.inner_text("#value .hint")
    assert page.locator("#value .front").count() == 1
    assert texts(page, ".leaderboard td:last-child") == ["$0.20012 s", "$0.30012 s", "$0.10012 s"]


def test_gallery_filters_and_sorts(visit, report):
    page = visit(report, "gallery")
    assert len(texts(page, ".card")) == 12
    page.select_option("[name=failure]", "critical")
    assert (texts(page, ".group h2"), texts(page, ".caption b")) == (["t0alisting", "t1bform-flow"], ["twin", "same"])
    page.select_option("[name=failure]", "broken")
    assert "blank" in page.inner_text(".absent")
    page.select_option("[name=archetype]", "listing")
    assert texts(page, ".empty") == ["Nothing matches these filters."]
    page.select_option("[name=failure]", "")
    page.select_option("[name=model]", label="same")
    assert texts(page, ".caption b") == ["same", "same"]
    page.select_option("[name=sort]", "alike")
    assert texts(page, ".group h2") == ["t0blisting", "t0alisting"]
    page.select_option("[name=model]", "")
    page.select_option("[name=show]", "task")
    assert texts(page, ".caption")[0] == "t0 · sameS 1.00 (same design)"
    page.fill("[name=search]", "t1")
    assert texts(page, "[role=status]") == ["0 pairs"]


def test_a_pair_is_explained_by_keyboard_alone(visit, report):
    page = visit(report)

    def tab_to(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    for target, view in (("[href='#gallery']", "gallery"), (".nearest", "pair")):
        tab_to(target)
        page.keyboard.press("Enter")
        page.wait_for_selector(f"[data-view={view}]")
    assert texts(page, "figcaption a") == ["plain", "twin"]
    similarity = float(page.inner_text(".shares .big").removeprefix("S "))
    assert similarity > 0.95
    assert sum(map(float, texts(page, ".share b"))) == pytest.approx(similarity, abs=0.006)
    assert len(texts(page, ".swatch")) == 12
    assert len(texts(page, ".box")) == 2 * len(texts(page, "button.share")) > 2
    tab_to("button.share")
    assert len(texts(page, ".box")) == len(texts(page, ".box[data-mark='1']")) == 2
    page.keyboard.press("Escape")
    page.wait_for_selector("[data-view=gallery]")
    assert page.evaluate("document.activeElement.className") == "nearest"


def test_an_outline_stands_where_its_segment_does(visit, report, scored):
    page = visit(report, "pair/0/4")
    rects = [s.rect for s in load_run(scored.path / "run.dcb").designs_of["plain"][0].signature.segments]
    frame = page.locator(".crop:visible").first.bounding_box()
    scale = 1280 / frame["width"]
    for outline in page.locator(".crop:visible").first.locator(".box").all():
        box = outline.bounding_box()
        found = [scale * n for n in (box["x"] - frame["x"], box["y"] - frame["y"], box["width"], box["height"])]
        assert any(found == pytest.approx(rect, abs=3) for rect in rects)


def test_habits_have_the_jsons_counts(visit, report, scored):
    page, habits = visit(report, "habits"), scored.json["habits"]["same"]
    page.select_option("[name=model]", label="same")
    assert habits["effective_layouts"] == pytest.approx(1)
    assert habits["compositions"][0]["briefs"] == ["t0a", "t0b", "t1a"]
    assert texts(page, ".habit:not(#alike *) .big") == ["3 of 3 briefs"] * len(
        habits["compositions"] + habits["palettes"]
    )
    labels = [one["label"] for one in habits["compositions"] + habits["palettes"]]
    assert {"centred single card", "form", "white background"} <= set(labels)
    assert texts(page, ".habit:not(#alike *) h3") == [label.capitalize() for label in labels]
    assert page.inner_text("#layouts").startswith("1.0 ")


def test_failures_by_category_and_priority(visit, report, scored):
    page = visit(report, "failures")
    assert texts(page, "[role=status]") == ["1 broken design, 4 unmet criteria"]
    page.get_by_label("1 critical content").click()
    broken, failure = texts(page, ".failure")
    assert "The page is blank" in broken
    (wrong,) = (d for d in scored.json["designs"] if (d["model"], d["brief"]) == ("twin", "t0a"))
    assert all(part in failure for part in ("The price is $85.", wrong["unmet"]["C01"]["evidence"], "A rule decided"))
    page.select_option("[name=decider]", "judge")
    assert not texts(page, ".failure")


def test_a_pair_shows_its_band_unless_the_scorer_has_none(visit, report, tmp_path):
    page = visit(report, "gallery")
    assert "same design from 0.8, variation from 0.6, related from 0.4" in page.inner_text("main")
    assert any("(same design) with twin" in text for text in texts(page, ".nearest"))
    go(page, "pair/0/4")
    assert texts(page, ".shares .band") == ["same design"]
    data = json.loads(written := page.text_content("#data"))
    for pair in data["pairs"]:
        pair.update(similarity=0.3998, band="different", matches=[], matched=0)
    (tmp_path / "edge.html").write_text(report.read_text("utf-8").replace(written, json.dumps(data)), "utf-8")
    page = visit(tmp_path / "edge.html", "pair/0/4")
    assert texts(page, ".shares .big") == ["S 0.399"]
    assert "No part of one page matches" in texts(page, ".lead")[0]
    go(page, "gallery")
    assert texts(page, ".nearest")[0].startswith("S 0.39 (different)")
    old = api.load(Path(__file__).parents[1] / "stored/run-format-1.dcb")
    api.write_report(old, tmp_path / "old.html", store=tmp_path / "store")
    shown = visit(tmp_path / "old.html", "gallery").inner_text("main")
    assert "S 0." in shown
    assert not any(band in shown for band in ("same design", "(variation)", "(related)", "(different)"))


def test_a_match_is_not_credited_with_the_likeness_of_the_whole_pages(scored):
    run = load_run(scored.path / "run.dcb")
    a, b = (run.designs_of[name][0].signature for name in ("plain", "same"))
    found, matched = explain(a, b), api.compare(replace(a, overview=None), replace(b, overview=None)).layout
    assert found.score == api.compare(a, b)
    assert sum(match.share for match in found.matches) == pytest.approx(0.9 * matched)
    assert matched < found.score.layout


def test_damage_is_named_and_its_zeros_are_not_read_as_repeats(project, visit):
    model = project.suite().model("ours", "form", "table")
    project.run(model, "--dcb-save=before.dcb")
    project.write("ours/t0a.html", damaged(design("form")))
    project.run(model, "--dcb-report=alone.html")
    scores = visit(project.path / "alone.html").inner_text("body")
    assert "Creative range is 0.000. Read it with care: 1 of its 2 designs is damaged and counts as 0." in scores
    assert "damaged designs count as 0" in scores
    assert "are the same design" not in scores
    page = visit(project.path / "alone.html", "design/0")
    assert "It earns no originality, range or variety" in page.inner_text("body")
    assert "1 damaged design" in visit(project.path / "alone.html", "failures").inner_text("body")
    assert "This pair earns no" in visit(project.path / "alone.html", "pair/0/1").inner_text("body")
    project.run(model, "--dcb-baseline=before.dcb", "--dcb-report=gated.html")
    changes = visit(project.path / "gated.html", "changes")
    assert "collapsed" in texts(changes, ".tag")
    assert "is now damaged" in changes.inner_text("body")
