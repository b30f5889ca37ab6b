"""A run with a phone brief beside a desktop one: verdicts, pairs, snapshots, baselines and the report."""

import pytest

from tests.project import CRITERIA, criterion, phone_design
from tests.report.conftest import go, reader, visit  # noqa: F401

CRAFT = criterion("C04", "It can be read.", "craft", "major", '{ craft = "legible" }')
STEPS = (
    criterion("C05", "Exporting clears the price.", "actions", "minor", '{ lacks = "$85" }')
    + 'steps = [{ click = "export" }]'
)


def test_a_run_follows_each_briefs_viewport(project, visit):  # noqa: F811
    project.suite(criteria=CRITERIA + CRAFT + STEPS)
    briefs = project.path / "suite/briefs/t0.toml"
    briefs.write_text(briefs.read_text().replace("[briefs.t0a]", '[briefs.t0a]\nviewport = "390x844"'))
    models = project.model("fits"), project.model("desktop")
    project.write("fits/t0a.html", phone_design())
    outputs = "--dcb-snapshot", "--snapshot-update", "--dcb-save=run.dcb", "--dcb-report=report.html"
    result = project.run(*models, *outputs)
    (failed,) = [line for line in result.outlines if line.startswith("FAILED") and "C05" not in line]
    assert 'after click "export"' in result.text
    assert all(part in failed for part in ("desktop", "t0a", "C04"))
    assert "page, 390x" in (project.path / "__dcb_snapshots__/fits/t0a.txt").read_text()

    page = visit(project.path / "report.html", "gallery")
    shapes = page.locator("[data-view=gallery] .crop").evaluate_all(
        "all => all.map(c => c.offsetWidth / c.offsetHeight)"
    )
    assert sorted(shapes) == pytest.approx([390 / 844] * 2 + [16 / 9] * 2, abs=0.02)
    assert page.evaluate("JSON.parse(data.textContent).pairs.every(pair => pair.kind === 'rival')")
    go(page, "failures")
    rows = page.locator(".failure", has_text="the page before the steps")
    assert (rows.count(), rows.locator(".box").count()) == (4, 0)

    briefs.write_text(briefs.read_text().replace("390x844", "360x800"))
    assert "taken at 390x844, and the brief's viewport is now 360x800" in project.run(models[0], "--dcb-snapshot").text
    assert "another prompt, viewport, locale or route: t0a" in project.run(models[0], "--dcb-panel=run.dcb").text


def test_compare_takes_a_viewport(project):
    project.write("a.html", phone_design())
    compared = project.command("compare", "a.html", "a.html", "--viewport=390x844", f"--store={project.store}")
    assert "page, 390x" in compared.stdout
    assert "such as" in project.command("compare", "a.html", "a.html", "--viewport=phone").stderr
