"""Reports of saved runs: where the pictures come from, baselines and sizes."""

import shutil

import pytest
from msgspec.structs import replace

from pytest_dcb import api
from pytest_dcb.cli import main
from pytest_dcb.design import read_design
from pytest_dcb.report.html import pictures
from pytest_dcb.run import load_run, save_run
from tests.report.conftest import go, pictures_load, texts


@pytest.fixture
def run(scored, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return load_run(scored.path / "run.dcb")


def report_of(run, folder, *options):
    save_run(run, folder / "run.dcb")
    return main(["report", "run.dcb", *map(str, options)])


def test_without_the_store_a_page_is_rendered_or_else_drawn(visit, scored, run, tmp_path):
    kept = read_design(scored.path / "twin/t0b.html")
    shutil.copytree(scored.path / "plain", tmp_path / "plain")
    for name in ("t0b", "t1b"):
        (tmp_path / f"plain/{name}.html").write_text("<h1>Edited since the run</h1>")
    assert report_of(replace(run, pages={kept.digest: kept.html}), tmp_path) == 0
    page = visit(tmp_path / "report.html", "gallery")
    shown = page.locator(".crop:not(:has(.stamp)) img").evaluate_all("images => images.map(image => image.alt)")
    assert shown == ["t0a by plain", "t0b by twin", "t1a by plain", "t1b by twin"]
    assert "7 of the pictures are wireframes" in page.inner_text("footer")
    assert pictures_load(page) == 11


def test_without_a_browser_the_report_says_why(scored, run, tmp_path):
    shutil.copytree(scored.path / "plain", tmp_path / "plain")
    assert report_of(run, tmp_path, "--browser=none-such") == 0
    assert "The browser could not be used" in (tmp_path / "report.html").read_text("utf-8")


def test_the_verdict_comes_first_and_then_what_moved(visit, scored, run, tmp_path, capsys):
    now, before = (
        replace(run, models=[run.models[0]], designs=[replace(d, model="plain") for d in run.designs_of[name]])
        for name in ("twin", "plain")
    )
    options = ["--baseline=old.dcb", "--store", scored.store]

    def enlarged(small):
        briefs = [replace(b, id=f"{b.id}{n}", task=f"{b.task}-{n}") for n in range(4) for b in small.briefs]
        return replace(
            small, briefs=briefs, designs=[replace(d, brief=f"{d.brief}{n}") for n in range(4) for d in small.designs]
        )

    save_run(enlarged(before), tmp_path / "old.dcb")
    assert report_of(enlarged(now), tmp_path, *options, "--min=critical=1") == 1
    page = visit(tmp_path / "report.html")
    assert texts(page, "h2")[0] == "Gate FAILED"
    printed = capsys.readouterr().out
    assert all(line in printed for line in texts(page, "#verdict li"))
    assert texts(page, "#moved [role=status]")[0].startswith("Of 16 designs compared: ")
    assert texts(page, ".changed h3 a")[:4] == [f"t0a{n}" for n in range(4)]
    assert texts(page, ".lost b") == ["The price is $85."] * 4
    page.get_by_text("Similarity to before").first.click()
    page.wait_for_selector("[data-view=pair]")
    assert texts(page, "figcaption a") == ["plain", "plain (baseline)"]


def test_pictures_shrink_to_fit_and_then_move_to_a_folder(visit, scored, tmp_path, monkeypatch):
    outcome, path = api.load(scored.path / "run.dcb"), tmp_path / "my #1 report.html"
    monkeypatch.setattr(pictures, "MAX_INLINE_BYTES", 100)
    folder = api.write_report(outcome, path, store=scored.store)
    assert len(list(folder.glob("*.webp"))) == 6
    assert pictures_load(visit(path, "gallery")) == 11
    (folder / "mine.webp").write_text("Not the report's.")
    monkeypatch.setattr(pictures, "MAX_INLINE_BYTES", sum(file.stat().st_size for file in folder.iterdir()))
    assert api.write_report(outcome, path, store=scored.store) is None
    assert [file.name for file in folder.iterdir()] == ["mine.webp"]
    page = visit(path, "gallery")
    assert pictures_load(page) == 11
    assert page.locator("img").first.evaluate("image => image.naturalWidth") == 640


def test_a_run_of_over_100_designs_takes_its_pictures_at_half_size(visit, project):
    model = project.suite(tasks=51).model("many", price="$101")
    project.run(model, "--dcb-report=report.html", "-k", "renders").assert_outcomes(passed=102, deselected=306)
    image = visit(project.path / "report.html", "gallery").locator("img").first
    measure = "async image => (await image.decode(), [image.naturalWidth, image.src.slice(0, 15), image.height / image.width])"
    assert image.evaluate(measure) == [640, "data:image/jpeg", pytest.approx(720 / 1280, abs=0.01)]


def test_a_large_run_is_drawn_a_page_at_a_time(visit, scored, run, tmp_path):
    briefs = [replace(run.briefs[0], id=f"b{n}", task=f"t{n // 2}") for n in range(100)]
    designs = [replace(run.designs_of["plain"][n % 2], brief=f"b{n}") for n in range(100)]
    report_of(replace(run, models=run.models[:1], briefs=briefs, designs=designs), tmp_path, "--store", scored.store)
    page = visit(tmp_path / "report.html", "gallery")
    for shown in (48, 96):
        assert len(texts(page, ".card")) == shown
        page.click(".more")
    assert (len(texts(page, ".card")), texts(page, ".more")) == (100, [])


def test_a_run_with_no_working_design_still_has_a_report(visit, run, tmp_path):
    designs = [
        replace(d, status="error", reason="an outage", signature=None, capture_key="", verdicts={}) for d in run.designs
    ]
    assert report_of(replace(run, designs=designs, gaps=["an outage"]), tmp_path) == 0
    page = visit(tmp_path / "report.html")
    assert set(texts(page, ".leaderboard td")) == {"n/a"}
    for view in ("gallery", "habits", "failures", "ranking", "design/0"):
        go(page, view)
        assert "The run is incomplete" in texts(page, "h2")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o run.dcb", "named twice"),
        ("--usage=60", "NAME=SHARE"),
        ("--usage=a=nan", "NAME=SHARE"),
        ("--usage=a=-1", "NAME=SHARE"),
        ("--usage=a=0", "every share is 0"),
        ("--usage=a=1 --usage=a=2", "given twice"),
        ("--usage=a=60% --usage=b=40", "only some shares"),
    ],
)
def test_mistakes_are_refused(run, tmp_path, capsys, options, cause):
    assert report_of(run, tmp_path, *options.split()) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "report.html").exists()
