"""`pytest-dcb history`."""

import json
import re

import pytest
from msgspec.structs import replace

from pytest_dcb.cli import main
from pytest_dcb.run import load_run, save_run
from tests.test_stored import STORED

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture
def runs(tmp_path):
    """Files in no order. The first by date is the last release's own, which has none."""
    old = load_run(STORED / "run-format-1.dcb")
    worse = [replace(d, verdicts={id: replace(v, met=False) for id, v in d.verdicts.items()}) for d in old.designs]
    changes = [
        {"designs": worse},
        {"scorer": "other"},
        {"scorer": "other", "gaps": ["an outage"]},
        {"suite": replace(old.suite, hash="other")},
        {"commit": HOSTILE},
        {"designs": [d for d in old.designs if d.brief < "t1"], "briefs": [b for b in old.briefs if b.id < "t1"]},
    ]
    paths = [tmp_path / f"{day}.dcb" for day in range(1, len(changes) + 1)]
    for path, change in zip(paths, changes, strict=True):
        dated = {"created": f"2027-01-0{path.stem}T09:30:00+00:00", "commit": path.stem * 40}
        save_run(replace(old, **{**dated, **change}), path)
    return [*map(str, reversed(paths)), str(STORED / "run-format-1.dcb")]


def test_runs_are_ordered_by_date_and_only_like_ones_share_a_series(runs, capsys):
    assert main(["history", *runs, runs[0], "--json"]) == 0
    points = json.loads(capsys.readouterr().out)["models"]["a"]
    assert [point["run"] for point in points] == runs[::-1]
    assert [point["series"] for point in points] == [1, 1, 2, 3, 4, 1, 5]
    differing = [[], [], ["scorer"], [], ["suite", "scorer"], ["suite"], ["selection of cases"]]
    assert [point["not_comparable"] for point in points] == differing
    stored = json.loads((STORED / "run-format-1.json").read_text())["a"]
    assert points[0]["measures"]["originality"] == pytest.approx(stored["originality"])
    assert (points[0]["created"], points[1]["measures"]["critical"]["value"]) == (None, 0)


def test_the_table_and_the_charts_say_which_runs_cannot_be_compared(runs, tmp_path, capsys):
    assert main(["history", *runs, f"--report={tmp_path / 'history.html'}"]) == 0
    table, page = capsys.readouterr().out, (tmp_path / "history.html").read_text()
    assert re.search(r"2 +2027-01-01 09:30 +1111111 +1\.dcb +1 +0\.000", table)
    for said in (table, page):
        assert "no date" in said
        assert "Run 3 is not comparable with the one before it: it has another scorer." in said
        assert "Run 4 is incomplete" in said
    assert "<img" not in page
    assert str(tmp_path) not in page
    chart = re.search(r"<svg.*?</svg>", page, re.DOTALL)[0]
    dots = re.findall(r'cx="([\d.]+)"', chart)
    lines = re.findall(r'class="trend" x1="([\d.]+)" y1="[\d.]+" x2="([\d.]+)"', chart)
    assert [(dots.index(start), dots.index(end)) for start, end in lines] == [(0, 1), (1, 5)]


def test_one_run_makes_a_report_and_no_run_is_overwritten(runs, tmp_path):
    assert main(["history", runs[-1], f"--report={tmp_path / 'one.html'}"]) == 0
    assert main(["history", *runs, f"--report={runs[0]}"]) == 2
    assert load_run(tmp_path / "6.dcb").commit == "6" * 40
