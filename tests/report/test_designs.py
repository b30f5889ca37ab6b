"""The views of designs in a real browser: Changes, Failures, a pair and a design, on desktop and phone pages."""

import re
from itertools import pairwise
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from pytest_dcb import api
from pytest_dcb.report.changes import comparison_table
from pytest_dcb.run import ModelInfo, load_run, save_run
from pytest_dcb.run.pool import pool_runs
from pytest_dcb.scores.baseline import TaskChange
from pytest_dcb.scores.gate import Gate
from tests.generation.conftest import asked_in, verdicts
from tests.llm.stand_in import StandIn
from tests.project import CRITERIA, Project, criterion, design, phone_design
from tests.report.conftest import follow, go, is_in_sight, texts

MORE = (
    criterion("C04", "Nothing overlaps.", "craft", "major", '{ craft = "intact" }')
    + criterion("C05", "Exporting can be confirmed.", "actions", "minor", '{ shows = "$85" }')
    + 'steps = [{ click = "export" }]\n'
)
STEPS = MORE.replace('"export" }]', '"export" }, { click = "confirm" }, { click = "close" }]')
FILLER = "<p style='height:{}px;margin:0;line-height:300px;overflow:hidden'>" + "Notes<br>" * 12 + "</p>"
ROWS = "<tr><td>Name<td>Place<td>State<td>Owner" * 8
OVERPRINTED = phone_design(14).replace("<p>In room 2", "<p style='margin-top:-18px'>In room 2")
OVERPRINTED = OVERPRINTED.replace("<p>In room 12", "<p style='margin-top:-18px'>In room 12")


def tall(above, table=True):
    """A page with a table far down."""
    rest = f"<div class=card style='margin:24px'><table style='width:100%'>{ROWS}</table></div>" if table else ""
    return design("cards") + FILLER.format(above) + rest + FILLER.format(900)


@pytest.fixture(scope="module")
def changed(tmp_path_factory, shared_store):
    """A model with a judge, before and after. Task t2 is on a phone, and t3 does not change."""
    project = Project(SimpleNamespace(path=tmp_path_factory.mktemp("changed")), shared_store)
    model = project.suite(4, CRITERIA + MORE).model("m")
    project.write("suite/criteria/t2b.toml", CRITERIA + STEPS)
    briefs = project.path / "suite/briefs/t2.toml"
    briefs.write_text(briefs.read_text().replace("\nprompt", '\nviewport = "390x844"\nprompt'))
    before = {"t0a": tall(2400), "t1a": tall(3600), "t2a": phone_design(14), "t2b": phone_design(14)}
    after = {
        "t0a": tall(2400, table=False).replace("$85", "$58"),
        "t0b": "<html></html>",
        "t1b": "<h1>500 Internal Server Error</h1><p>Something went wrong.</p>",
        "t2a": OVERPRINTED,
    }

    def judge(request):
        """Agrees with every rule's no, and finds the page with the wrong price to be the wrong screen."""
        return verdicts(**{id: id == "C03" and "$58" not in str(request.body) for id in asked_in(request)})

    with StandIn() as server, pytest.MonkeyPatch.context() as patch:
        server.says(judge)
        for name, value in server.environment.items():
            patch.setenv(name, value)
        patch.delenv("GITHUB_STEP_SUMMARY", raising=False)
        for name in ("PYTEST_XDIST_WORKER", "PYTEST_XDIST_WORKER_COUNT"):
            patch.delenv(name, raising=False)
        for pages, options in (
            (before, ["--dcb-save=old.dcb", "--dcb-report=old.html"]),
            (after, ["--dcb-save=new.dcb", "--dcb-report=new.html", "--dcb-baseline=old.dcb"]),
        ):
            for brief, html in pages.items():
                project.write(f"m/{brief}.html", html)
            project.result = project.run(model, "--dcb-judge=compatible:j", *options)
    return project


@pytest.fixture
def report(changed):
    return changed.path / "new.html"


@pytest.fixture
def show(visit, changed, tmp_path):
    def show(outcome, view=""):
        api.write_report(outcome, tmp_path / "r.html", store=changed.store)
        return visit(tmp_path / "r.html", view)

    return show


def card(page, brief):
    return page.locator(".changed", has=page.locator("h3 a", has_text=brief))


def page_rect(box):
    """An outline's place in the page's own pixels."""
    script = """box => {
      const [own, image] = [box, box.parentElement.querySelector("img")].map(one => one.getBoundingClientRect());
      return [own.x - image.x, own.y - image.y, own.width, own.height].map(n => n * 1280 / image.width);
    }"""
    return box.evaluate(script)


def test_changes_are_by_design_and_worst_first(visit, report, changed):
    page, old = visit(report), load_run(changed.path / "old.dcb").designs_of["m"][0]
    assert texts(page, "#moved [role=status]") == ["Of 8 designs compared: 2 now broken, 2 worse, 4 unchanged."]
    assert texts(page, "#verdict a") == texts(page, ".changed h3 a") == ["t0b", "t1b", "t0a", "t2a"]
    emptied, error_page, worse = (card(page, brief) for brief in ("t0b", "t1b", "t0a"))
    assert "The page is blank" in emptied.inner_text()
    assert [one.locator("img").count() for one in (emptied, error_page, worse)] == [1, 2, 2]
    assert emptied.locator("a.flip").count() == 5

    assert worse.locator(".lost b").all_text_contents()[:2] == ["The price is $85.", "It is the right kind of screen."]
    assert worse.locator(".parts a").all_text_contents() == ["AGone: table"]
    price = worse.locator(".marked").first.locator(".box[data-mark=C01]")
    assert page_rect(price) == pytest.approx(old.verdicts["C01"].place, abs=4)
    assert page_rect(worse.locator(".box.gone")) == pytest.approx(old.signature.parts["table"], abs=4)
    assert set(worse.locator(".box").evaluate_all("all => all.map(box => box.dataset.mark)")) == {"C01", "gone 1"}

    fell = [line for line in changed.result.outlines if "appropriateness fell most" in line]
    assert set(re.findall(r"t\d[ab]", fell[0])) == {"t0a", "t0b", "t1b", "t2a"}
    (comparison,) = api.load(changed.path / "new.dcb", changed.path / "old.dcb", store=changed.store).gate.comparisons
    falls = [TaskChange("t0", ["t0a", "t0b"], -0.5, {}), TaskChange("t1", ["t1a", "t1b"], -0.002, {})]
    slight = replace(comparison, changes=[replace(comparison.changes[0], worst=falls, failed=True)])
    assert list(comparison_table(slight))[-1].text.endswith("t0a and t0b (-0.50)")
    page.get_by_text("Unchanged: 4 designs").click()
    assert texts(page, ".names a") == ["t1a", "t2b", "t3a", "t3b"]
    assert "2 of this run's designs are broken" in page.inner_text(".before")

    follow(page, worse.locator(".parts a"), "change")
    assert is_in_sight(page, ".box.lit") == [True]
    page.keyboard.press("Escape")
    follow(page, worse.locator(".lost a").first, "change")
    assert texts(page, "[aria-pressed=true]")[0].startswith("1Lost: The price is $85.")
    assert is_in_sight(page, ".box.lit") == [True]
    assert 'Before: "$85" is shown' in texts(page, ".finding")[0]

    page.set_viewport_size({"width": 390, "height": 800})
    go(page, "changes")
    assert texts(page, "#p-value")[0].startswith("P is how often chance alone")
    failed = page.locator(".blocks .tag.bad").first.bounding_box()
    assert failed["x"] + failed["width"] < 390
    page.locator(".marked").evaluate_all("all => all.forEach(one => { one.style.width = '40px' })")
    assert page.locator(".margin:visible").evaluate_all("all => all.every(m => m.scrollHeight <= m.clientHeight)")


def test_changes_against_a_pool_and_of_a_run_that_stopped_early(show, changed):
    old, new = (load_run(changed.path / name) for name in ("old.dcb", "new.dcb"))
    own = old.designs_of["m"]
    cards, table = own[6:]

    def drawn(n, unmet):
        """The first task with other pages, so that no run repeats another. t0a does not meet these criteria."""
        verdicts = {id: replace(verdict, met=id not in unmet) for id, verdict in cards.verdicts.items()}
        designs = [
            replace(table, brief="t0a", rendering=f"{n}", verdicts=verdicts),
            replace(cards, brief="t0b", rendering=f"{n}"),
        ]
        return f"{n}.dcb", replace(old.on_briefs({"t0a", "t0b"}), designs=designs, created=f"202{n}")

    pool, _ = pool_runs([drawn(1, {"C03"}), drawn(2, {"C03"}), drawn(3, {"C01", "C02"})])
    page = show(api.Outcome.of(new.on_briefs({"t0a", "t0b"}), Gate(baseline=pool)))
    flips = [card(page, "t0a").locator(f".{kind} a").all_text_contents() for kind in ("lost", "gained")]
    assert "The price is $85." in flips[0][0]
    assert "Met in 2 of the baseline’s 3 runs." in flips[0][0]
    # Most of the runs did not meet C03 either, and did meet C02.
    assert not any("right kind" in flip for flip in flips[0])
    assert not flips[1]
    assert "a pool of 3 runs. Before is their mean" in page.inner_text(".before")

    early = replace(new.on_briefs({"t2a", "t2b"}), planned_tasks=4)
    page = show(api.Outcome.of(early, Gate(baseline=old)))
    assert texts(page, ".changed h3 a") == ["t2a"]
    assert "so 3 tasks were not compared" in texts(page, "#moved [role=status]")[0]
    printed = api.Outcome.of(old).scores.models["m"].appropriateness.value
    assert f"Appropriateness was {printed:.3f} there" in page.inner_text(".before")
    assert "This run stopped early, so only 2 of the baseline's 8 briefs" in page.inner_text(".before")


def test_before_says_why_it_is_not_what_the_baseline_printed(show, scored, changed, tmp_path):
    """The baseline had another rival, a brief that is now reworded, and a criterion that is no longer selected."""
    run = load_run(scored.path / "run.dcb")

    def of(names):
        models = [ModelInfo(name, name, "dir", "subject" if name == "twin" else "panel") for name in names]
        return replace(run, models=models, designs=[d for d in run.designs if d.model in names])

    new = of(["twin", "same"])
    new.designs = [replace(d, verdicts={"C01": d.verdicts["C01"]}) for d in new.designs]
    new.briefs = [replace(brief, prompt="Reworded.") if brief.id == "t1b" else brief for brief in run.briefs]
    save_run(of(["twin", "plain"]), tmp_path / "old.dcb")
    save_run(new, tmp_path / "new.dcb")
    page = show(api.load(tmp_path / "new.dcb", tmp_path / "old.dcb", store=changed.store))
    assert "Appropriateness was 0.875 there, and is 0.667 here" in page.inner_text(".before")
    assert texts(page, ".before li") == [
        "Not compared, since these briefs have another prompt, viewport, locale or route: t1b.",
        "The two runs do not have the same briefs, so only 3 of the baseline's 4 briefs are compared.",
        "This run did not check 3 of the baseline's 6 criteria, so they are left out.",
        "Both sides' originality is measured against the same rivals: same. The baseline's were: plain.",
    ]
    page.get_by_text("Not compared: 1 design").click()
    assert texts(page, ".names a") == ["t1b"]


def test_failures_show_the_judge_craft_steps_and_phones(visit, report):
    page = visit(report, "failures?decider=judge&priority=critical")
    price, screen = texts(page, ".failure")
    assert "The judge decided, as did the rule" in price
    assert re.search("right kind of screen.*Seen", screen)
    assert "C03 · The judge decidedIt" in screen

    go(page, "failures?category=actions&priority=minor&decider=rule")
    page.wait_for_selector(".steps")
    assert texts(page, ".steps li") == ['Click "export" done', 'Click "confirm" failed', 'Click "close" not reached']
    assert "Step 2 failed: no visible control" in texts(page, ".failure")[-1]
    assert "phone, 390 × 844" in texts(page, ".failure")[-1]

    page.select_option("[name=priority]", "")
    page.select_option("[name=category]", "craft")
    overprinted = page.locator(".failure", has_text="Nothing overlaps.")
    assert overprinted.locator(".crop:visible").count() == 2
    follow(page, overprinted.locator("a.card"), "design")
    assert page.locator(".box.lit").count() == int(re.search(r"the (\d) places", page.inner_text(".show"))[1]) > 1
    assert is_in_sight(page, ".box.lit")[0]
    assert page.locator(".pane .crop:visible").bounding_box()["width"] <= 390


def test_filters_hide_neither_broken_designs_nor_errors(show, changed):
    run = load_run(changed.path / "new.dcb")
    failed = {"status": "error", "reason": "an outage", "signature": None, "capture_key": "", "verdicts": {}}
    designs = [replace(d, **failed) if d.brief == "t3b" else d for d in run.designs]
    (blank,) = (d for d in designs if d.brief == "t0b")
    blank.verdicts["C01"] = replace(blank.verdicts["C01"], evidence="no HTML (/home/jo/t0b.html)")
    run = replace(run, designs=designs, gaps=["m/t3b: an outage"])
    page = show(api.Outcome.of(run, Gate(baseline=load_run(changed.path / "old.dcb"))))
    assert "first complete the run" in page.text_content("[data-view=ranking]")
    assert "An outage" in card(page, "t3b").inner_text()
    assert "no HTML (…/t0b.html)" in page.text_content("#data")
    go(page, "failures?priority=critical")
    assert texts(page, "[role=status]") == ["2 broken designs, 1 design in error, 2 unmet criteria"]
    assert texts(page, ".failure .link") == ["t0b", "t1b", "t3b", "t0a", "t0a"]
    go(page, "gallery")
    for failure, briefs in {"critical": "t0a t0b t1b t3b", "craft": "t0b t1b t2a t3b", "error": "t3b"}.items():
        page.select_option("[name=failure]", failure)
        assert [title[:3] for title in texts(page, ".group h2")] == briefs.split()
    page.select_option("[name=failure]", "broken")
    page.select_option("[name=show]", "task")
    assert texts(page, ".twin > .caption") == ["t0 · mno pair", "t1 · mno pair"]


@pytest.mark.parametrize("width", [1280, 390])
def test_a_match_or_a_habit_is_scrolled_to(visit, changed, width):
    page = visit(changed.path / "old.html", "pair/0/2", width=width)
    lowest = max(page.locator(".pane").first.locator(".box").all(), key=lambda box: page_rect(box)[1])
    assert page_rect(lowest)[1] > 2400
    page.locator("button.share").nth(int(lowest.get_attribute("data-mark")) - 1).click()
    for _ in ("chosen", "reloaded"):
        assert is_in_sight(page, ".box.lit") == [True, True]
        first, second = page.locator(".pane").evaluate_all("panes => panes.map(pane => pane.scrollTop)")
        assert 0 < first < second
        page.wait_for_url(re.compile("scroll="))
        page.reload()

    numbers, pictures = (
        [one.bounding_box() for one in page.locator(s).all()] for s in (".margin .key-number", ".pane img")
    )
    boxes = [(b["x"], b["y"], b["x"] + b["width"], b["y"] + b["height"]) for b in numbers]
    own = sorted(boxes[: len(boxes) // 2], key=lambda box: box[1])
    assert len(own) > 2
    assert all(box[2] <= pictures[0]["x"] for box in own)
    assert all(above[3] <= below[1] for above, below in pairwise(own))

    go(page, "habits")
    habit = page.locator(".habit", has=page.get_by_role("heading", name="Table", exact=True))
    if (more := habit.locator("button")).count():
        more.click()
    follow(page, habit.locator("a", has_text="t1a"), "design")
    assert is_in_sight(page, ".box.lit") == [True]
    assert page_rect(page.locator("[data-view=design] .box.lit"))[1] > 3600
    for view in ("failures", "gallery", "habits", "design/4", "pair/4/5"):
        go(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
