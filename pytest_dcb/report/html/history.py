"""Writes the history of runs as one HTML page with no script: a chart for each model and measure, and the tables."""

from math import ceil
from pathlib import Path
from typing import NamedTuple

from pytest_dcb.report.history import caveats, measures_in, run_cells
from pytest_dcb.report.html.axes import LEFT, RIGHT, TOP, Axis, axis_for
from pytest_dcb.report.html.document import content_policy, static_text
from pytest_dcb.report.html.environment import TEMPLATES
from pytest_dcb.report.summary import TITLE
from pytest_dcb.scores.history import History, Point
from pytest_dcb.store import write_atomically

_BOTTOM = 200
_MOST_TICKS = 4


class _Trend(NamedTuple):
    """One measure's chart."""

    x: Axis
    """The runs, numbered from 1. They are spaced evenly, since many may share a day and some have no date."""
    y: Axis
    lines: list[tuple[float, float, float, float]]
    """Each joins two runs of one series."""


def _chart(points: list[Point], measure: str) -> _Trend:
    dates = [point.created[:10] if point.created else f"run {number}" for number, point in enumerate(points, 1)]
    ticked = range(1, len(points) + 1, ceil(len(points) / _MOST_TICKS))
    x = Axis(0.5, len(points) + 0.5, LEFT, RIGHT, {number: dates[number - 1] for number in ticked})
    y = axis_for([estimate for point in points if (estimate := point.measures[measure])], _BOTTOM, TOP)
    lines = []
    last: dict[int, tuple[float, float]] = {}
    for number, point in enumerate(points, 1):
        start = last.pop(point.series, None)
        if estimate := point.measures[measure]:
            last[point.series] = x.at(number), y.at(estimate.value)
            if start:
                lines.append((*start, *last[point.series]))
    return _Trend(x, y, lines)


def write_history(history: History, path: Path) -> None:
    models = [
        {
            "name": name,
            "rows": [(run_cells(point), point) for point in points],
            "charts": {measure: _chart(points, measure) for measure in measures_in(points)},
            "caveats": list(caveats(points)),
        }
        for name, points in history.models.items()
    ]
    style = static_text(("base.css", "figures.css", "history.css"))
    policy = content_policy(style, "", pictures_beside=False)
    page = TEMPLATES.get_template("history.html").render(title=TITLE, policy=policy, style=style, models=models)
    write_atomically(path, page.encode())
