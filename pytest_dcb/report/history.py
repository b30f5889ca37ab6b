"""Words the history of runs as one table for each model."""

from collections.abc import Iterator
from pathlib import PurePath

from pytest_dcb.report.blocks import Block, Bullet, Heading, Table
from pytest_dcb.report.summary import figure
from pytest_dcb.scores.history import History, Point


def measures_in(points: list[Point]) -> list[str]:
    """Those that any of the runs has."""
    return [measure for measure in points[0].measures if any(point.measures[measure] for point in points)]


def run_cells(point: Point) -> list[str]:
    """The date in UTC, the commit and the file."""
    date = point.created[:16].replace("T", " ") if point.created else "no date"
    return [date, (point.commit or "")[:7], PurePath(point.run).name]


def caveats(points: list[Point]) -> Iterator[str]:
    for number, point in enumerate(points, 1):
        if not point.complete:
            yield f"Run {number} is incomplete, and not comparable with any other."
        elif point.not_comparable:
            differing = ", another ".join(point.not_comparable)
            yield f"Run {number} is not comparable with the one before it: it has another {differing}."


def history_blocks(history: History) -> Iterator[Block]:
    for model, points in history.models.items():
        measures = measures_in(points)
        header = ["run", "date (UTC)", "commit", "file", "series", *(name.replace("_", " ") for name in measures)]
        rows = [
            [str(number), *run_cells(point), str(point.series), *(figure(point.measures[m], m) for m in measures)]
            for number, point in enumerate(points, 1)
        ]
        yield Heading(f"{model}, with 95% intervals")
        yield Table(header, rows)
        if said := list(caveats(points)):
            yield from (Bullet(line, "warning") for line in [*said, "Compare only runs of the same series."])
