"""Writes the history of runs as one HTML page with no script: a chart for each model and measure, and the tables."""

from math import ceil
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import leather  # type: ignore[import-untyped]
from markupsafe import Markup

from pytest_dcb.report.history import caveats, measures_in, run_cells
from pytest_dcb.report.html.charts import add_element, domain_of, svg_of
from pytest_dcb.report.html.document import content_policy, static_text
from pytest_dcb.report.html.environment import TEMPLATES
from pytest_dcb.report.summary import TITLE, figure
from pytest_dcb.scores.history import History, Point
from pytest_dcb.store import write_atomically

_HEIGHT = 250
_MOST_TICKS = 4


class _RunScale(leather.Linear):  # type: ignore[misc]
    """Spaces runs evenly, since many may share a day and some have no date. leather's own would round its ends."""

    def __init__(self, runs: int) -> None:
        super().__init__(0, runs)
        self._runs = runs

    def project(self, value: float, range_min: float, range_max: float) -> float:
        return float(range_min) + float(range_max - range_min) * (value - 0.5) / self._runs


class _Runs(leather.Shape):  # type: ignore[misc]
    """A dot and an interval for each run. A line joins those of one series, and a dashed rule marks each change."""

    def __init__(self, points: list[Point], measure: str) -> None:
        self._points, self._measure = points, measure

    def validate_series(self, series: Any) -> None:
        """The points are this shape's own."""

    def to_svg(self, width: float, height: float, x_scale: Any, y_scale: Any, series: Any, palette: Any) -> Element:
        def up(value: float) -> float:
            return float(y_scale.project(value, height, 0))

        group, dots = Element("g", {"class": "subject"}), Element("g")
        last: dict[int, tuple[float, float]] = {}
        for number, point in enumerate(self._points, 1):
            x = float(x_scale.project(number, 0, width))
            if point.not_comparable:
                between = float(x_scale.project(number - 0.5, 0, width))
                add_element(group, "line", "change", x1=between, x2=between, y1=0, y2=height)
            if (estimate := point.measures[self._measure]) is None:
                last.pop(point.series, None)
                continue
            y = up(estimate.value)
            add_element(group, "line", "whisker", x1=x, x2=x, y1=up(estimate.low), y2=up(estimate.high))
            if start := last.get(point.series):
                add_element(group, "line", "trend", x1=start[0], y1=start[1], x2=x, y2=y)
            last[point.series] = x, y
            kind = "" if point.complete else "incomplete"
            dot = add_element(dots, "circle", kind, cx=x, cy=y, r=4.5 if len(self._points) <= 40 else 2.5)
            where = ", ".join(filter(None, run_cells(point)))
            add_element(dot, "title", "", f"Run {number}, {where}: {figure(estimate, self._measure)}")
        group.append(dots)
        return group


def _chart(points: list[Point], measure: str) -> Markup:
    def tick(number: int, *_: object) -> str:
        created = points[number - 1].created
        return created[:10] if created else f"run {number}"

    estimates = [estimate for point in points if (estimate := point.measures[measure])]
    chart = leather.Chart()
    chart.add_series(leather.Series([(1, estimates[0].value)]), _Runs(points, measure))
    chart.set_x_scale(_RunScale(len(points)))
    chart.add_y_scale(*domain_of(estimates))
    chart.add_x_axis(ticks=list(range(1, len(points) + 1, ceil(len(points) / _MOST_TICKS))), tick_formatter=tick)
    chart.add_y_axis(tick_formatter=lambda value, *_: f"{float(value):g}".rjust(4))
    return svg_of(chart, f"{measure.replace('_', ' ')} in each run", _HEIGHT)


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
