"""The Scores and Ranking views in a real browser, on runs that are made up of the designs of one real run."""

import re
from itertools import combinations
from math import dist
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from pytest_dcb import api
from pytest_dcb.llm.cost import Cost
from pytest_dcb.report.blocks import as_text
from pytest_dcb.report.html.axes import axis_for
from pytest_dcb.report.summary import summary_of
from pytest_dcb.run import ModelInfo, load_run
from pytest_dcb.scores.gate import Gate
from pytest_dcb.scores.intervals import Estimate
from tests.report.conftest import go, texts

LONG = "openrouter:acme/a-very-long-model-name-20261001-thinking-"


@pytest.fixture(scope="module")
def made(scored):
    """Makes a run in which every model meets every criterion. A model is its two layouts, such as "cards table"."""
    real = load_run(scored.path / "run.dcb")
    plain, twin = real.designs_of["plain"], real.designs_of["twin"]
    layouts = {"cards": plain[2], "table": plain[3], "split": twin[2], "form": twin[3]}

    def made(models, tasks=6, panel=(), samples=1):
        briefs = [
            replace(real.briefs[0], id=f"t{n}{side}", task=f"t{n}", prompt=f"{n}{side}")
            for n in range(tasks)
            for side in "ab"
        ]
        designs = [
            replace(layouts[own.split()[(n + sample) % 2]], model=name, brief=brief.id, sample=sample + 1)
            for name, own in models.items()
            for n, brief in enumerate(briefs)
            for sample in range(samples)
        ]
        infos = [ModelInfo(name, name, "dir", "panel" if name in panel else "subject") for name in models]
        return replace(real, models=infos, briefs=briefs, designs=designs, samples=samples)

    return made


@pytest.fixture
def show(visit, scored, tmp_path):
    def show(run, gate=None, **options):
        outcome = api.Outcome.of(run, gate)
        api.write_report(outcome, tmp_path / "r.html", store=scored.store)
        return visit(tmp_path / "r.html", **options), outcome

    return show


def losing(run, model, criterion, briefs):
    def lose(design):
        return replace(design, verdicts={**design.verdicts, criterion: replace(design.verdicts[criterion], met=False)})

    return replace(run, designs=[lose(d) if d.model == model and d.brief in briefs else d for d in run.designs])


def facts(page, where="#answer"):
    return dict(zip(texts(page, f"{where} dt"), texts(page, f"{where} dd"), strict=True))


def words(page, selector):
    return [" ".join(text.split()) for text in texts(page, selector)]


def middles(page, selector):
    script = "all => all.map(one => one.getBoundingClientRect()).map(r => [r.x + r.width / 2, r.y + r.height / 2])"
    return page.locator(selector).evaluate_all(script)


def test_a_lead_that_hangs_on_one_criterion_says_so(show, made):
    page, outcome = show(losing(made({"b": "table cards", "a": "cards table"}), "b", "C02", ["t0a"]))
    a, b = (outcome.scores.models[name].overall.value for name in "ab")
    assert words(page, "h2")[0] == "a leads overall Not a firm lead"
    assert facts(page) == {
        "By how much?": f"It scores {a:.1f}, against {b:.1f} for b.",
        "Why?": "Ahead on appropriateness (24 of 24 criteria met, against 23). Level on originality and creative range.",
        "Is the lead firm?": "No. On other tasks, b could be first.",
    }
    assert (
        words(page, ".leaderboard tbody [data-title='Critical met']") == ["1.000 [0.76, 1.00] 12 of 24 unchecked"] * 2
    )
    (caveat,) = texts(page, ".caveat")
    assert caveat.startswith("12 of the 24 critical criteria went unchecked")
    assert caveat in as_text(summary_of(outcome))
    assert not texts(page, "#stopped")

    go(page, "ranking")
    assert texts(page, ".ranks .rank") == ["1 [1 to 2]", "2 [1 to 2]"]
    ticks, dots, bars = (middles(page, f".places {part}") for part in ("text", "circle", "rect"))
    assert [x for x, _ in dots] == pytest.approx([x for x, _ in ticks], abs=1)
    assert [x for x, _ in bars] == pytest.approx([(ticks[0][0] + ticks[1][0]) / 2] * 2, abs=1)
    assert words(page, ".weights tfoot td") == ["Unchanged", "", "Unchanged", "Unchanged", "Unchanged"]


def test_a_firm_lead_with_its_definitions_costs_and_long_names(show, made):
    high, low, mid = (LONG + end for end in ("high", "low", "mid"))
    run = made({low: "form form", high: "cards table", mid: "split form"})
    price = {high: 0.2, mid: 0.3, low: 0.1}
    page, outcome = show(replace(run, designs=[replace(d, cost=Cost(1, 1, price[d.model], 12)) for d in run.designs]))
    models = outcome.scores.models
    assert words(page, "#answer h2") == [f"{high} leads overall Firm lead"]
    why = f"Ahead on originality ({models[high].originality.value:.3f} against {models[mid].originality.value:.3f})"
    assert facts(page)["Why?"].startswith(why)
    assert facts(page)["Is the lead firm?"].startswith("Yes.")

    assert texts(page, "[data-measure] em") == ["Average: 50", "Good: 0.97 or more", "Good: 1", *["Good: over 0.6"] * 3]
    assert len(set(texts(page, "[data-measure] span"))) == 6
    for measure, title in (("creative_range", "Creative range"), ("originality", "Originality")):
        under = sum(own.estimate(measure).value <= 0.6 for own in models.values())
        assert len(texts(page, f".leaderboard [data-title='{title}'] .remark")) == under
    assert texts(page, ".leaderboard [data-title='Creative range'] .remark")[-1] == "the same design"
    manual = (Path(__file__).parents[2] / "docs/similarity.md").read_text("utf-8")
    measured = re.search(r"Mean S is (\S+) for rival labs on one prompt,? and (\S+) across", manual).groups()
    assert all(f" {1 - float(similarity):.2f}" in page.inner_text("#reading") for similarity in measured)

    # Each dot stands where the axes' own ticks say that its values are.
    for chart, values in (
        ("#value", [(price[name], models[name].overall.value) for name in (high, mid, low)]),
        ("#spread", [(models[n].creative_range.value, models[n].originality.value) for n in (high, mid, low)]),
    ):
        dots = middles(page, f"{chart} .mark circle")
        for side, axis in enumerate((".across", ".up")):
            first, *_, last = (float(text.removeprefix("$")) for text in texts(page, f"{chart} {axis} .tick"))
            start, *_, end = (at[side] for at in middles(page, f"{chart} {axis} line"))
            expected = [start + (end - start) * (value[side] - first) / (last - first) for value in values]
            assert [dot[side] for dot in dots] == pytest.approx(expected, abs=1)
        assert texts(page, f"{chart} .key .model") == [f"A{high}", f"B{mid}", f"C{low}"]
    assert f": {low}, {high}." in page.inner_text("#value .hint")
    assert texts(page, ".ringed text") == ["A", "C"]
    assert {name.rpartition("-")[2] for name in texts(page, ".chart .name")} == {"high", "low", "mid"}

    assert texts(page, ".leaderboard .name") == [high, mid, low]
    assert texts(page, ".leaderboard .shared") == [LONG] * 3
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 800})
        hidden = "all => all.filter(one => one.scrollWidth > one.clientWidth + 1).length"
        assert page.locator("html, .scroll:has(.leaderboard), .model").evaluate_all(hidden) == 0


def test_one_model_with_unpaired_briefs_that_stopped_early(show, made):
    run = made({"solo": "cards cards"}, tasks=4)
    page, _ = show(replace(run.on_briefs([f"t{n}a" for n in range(4)]), planned_tasks=20))
    assert words(page, "#answer h2") == ["solo meets 8 of the 8 criteria checked"]
    assert facts(page)["Is it like other models?"].startswith("Not measured: it has no rival.")
    assert facts(page)["Does it repeat itself?"].startswith("Yes. Variety is 0.000")
    assert words(page, "[data-measure=variety]") == [
        "Variety How unlike its designs are, from brief to brief. Good: over 0.6"
    ]
    for view in ("scores", "ranking"):
        go(page, view)
        assert texts(page, "#stopped b") == ["This run stopped early, after 4 of its 20 tasks."]
    assert "This run has no ranking." in page.inner_text("main")


def test_a_tie_with_samples(show, made):
    page, outcome = show(made({"a": "cards table", "b": "table cards"}, tasks=2, samples=2))
    assert words(page, "#answer h2") == ["a and b tie for first place overall"]
    repeats = outcome.scores.models["a"].repeat_distinctiveness.value
    assert repeats > 0.5
    assert texts(page, ".conditions [data-title=Repeats] b") == [f"{repeats:.3f}"] * 2
    assert texts(page, ".leaderboard [data-title='Critical met'] .remark") == ["4 of 8 unchecked"] * 2


def test_a_model_in_a_panel_of_fourteen(show, made):
    panel = {f"rival-{n}": ("cards table", "split form", "form cards")[n % 3] for n in range(14)}
    run = losing(made({**panel, "mine": "cards table"}, tasks=2, panel=panel), "mine", "C01", ["t0a", "t0b"])
    page, _ = show(run, width=390, scheme="dark")
    assert "Your model mine ranks 15 of 15, and could rank 1 to 15 on other tasks." in texts(page, "#answer > p")
    assert texts(page, "[data-measure=overall] em") == ["Panel average: 50"]
    assert texts(page, ".leaderboard .name small") == ["panel"] * 14
    assert page.locator(".leaderboard .number").evaluate_all("all => all.map(one => one.offsetWidth)") == [20] * 15
    # Many of these models have the very same scores, and each can still be seen.
    size = page.locator("#spread circle").first.bounding_box()["width"]
    assert min(dist(a, b) for a, b in combinations(middles(page, "#spread circle"), 2)) > 0.7 * size
    assert texts(page, "#spread .mark text") == texts(page, "#spread .key .number") == list("ABCDEFGHIJKLMNO")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_under_a_gate_it_opens_with_what_got_worse(show, made):
    before = made({"kept": "split form", "ours": "cards table"})
    page, _ = show(losing(before, "ours", "C01", ["t0a", "t1a", "t2b"]), Gate(baseline=before))
    assert texts(page, "h2")[0] == "Gate FAILED"
    assert facts(page, "#verdict") == {
        "What got worse in ours": "Critical met fell from 1.000 to 0.750.\nAppropriateness fell from 1.000 to 0.875.\n"
        "3 designs broke, became damaged or lost much of the brief.\nIt lost 3 criteria (3 critical) in 3 briefs, and gained none."
    }
    assert "The share of must-have criteria that it meets. Good: 1" in texts(page, ".meaning")
    page, _ = show(before, Gate(baseline=before))
    assert list(facts(page, "#verdict")) == ["Nothing got worse in kept and ours"]


def test_a_model_with_missing_designs_is_not_said_to_have_lost(show, made):
    run = made({"a": "cards table", "b": "split split", "c": "form table"}, tasks=2)
    page, _ = show(replace(run, designs=run.designs[:-1], gaps=["an outage"]))
    assert facts(page)["Is the lead firm?"] == "No. A firm lead takes at least 6 tasks, and this run has 2."
    assert texts(page, "#answer > p")[0].startswith("Not ranked, so it may be better or worse: c.")


def test_a_scorer_without_bands_names_no_good_distance(show, made):
    run = made({"solo": "cards cards"}, tasks=2)
    page, _ = show(
        replace(run, designs=[replace(d, signature=replace(d.signature, overview=None)) for d in run.designs])
    )
    assert facts(page)["Does it repeat itself?"].startswith("Creative range is 0.000, where 0 is one design")
    assert texts(page, "[data-measure=originality] em") == ["From 0 to 1"]
    assert "not calibrated" in page.inner_text("#reading")


@settings(max_examples=200, derandomize=True)
@given(
    st.lists(st.decimals(-500, 500, places=6).map(float), min_size=1, max_size=3),
    st.sampled_from([1, 0.002]),
    st.sampled_from(["", "$"]),
)
def test_an_axis_holds_its_values_between_a_few_distinct_ticks(values, scale, unit):
    values = [value * scale for value in values]
    axis = axis_for([Estimate(value, value, value, 1) for value in values], 0, 100, unit=unit)
    assert all(0 <= axis.at(value) <= 100 for value in values)
    assert 2 <= len(set(axis.ticks.values())) == len(axis.ticks) <= 7
    assert all(
        axis.at(float(text.removeprefix(unit))) == pytest.approx(axis.at(value), abs=0.2)
        for value, text in axis.ticks.items()
    )
