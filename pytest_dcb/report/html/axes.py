"""The axes of a chart: round ticks, and where a value lies. `axes` in templates/charts.html draws them."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import NamedTuple

from pytest_dcb.scores.intervals import Estimate

WIDTH = 440
LEFT, RIGHT, TOP = 62, WIDTH - 22, 14
"""The edges of the plot. Ticks and titles stand outside them."""

_MOST_STEPS = 5
# A shorter axis of scores would make a trifle look like a gap.
_SHORTEST = 0.04


class Axis(NamedTuple):
    low: float
    high: float
    start: float
    end: float
    """`low` lies at `start` in the picture, and `high` at `end`."""
    ticks: dict[float, str]
    title: str = ""

    def at(self, value: float) -> float:
        return round(self.start + (self.end - self.start) * (value - self.low) / (self.high - self.low), 1)


def axis_for(estimates: Sequence[Estimate], start: float, end: float, title: str = "", unit: str = "") -> Axis:
    """An axis that holds every interval, and begins and ends on a tick.

    >>> list(axis_for([Estimate(0.7, 0.62, 0.81, 1)], 0, 100).ticks.values())
    ['0.60', '0.65', '0.70', '0.75', '0.80', '0.85']
    """
    least, most = min(one.low for one in estimates), max(one.high for one in estimates)
    margin = (most - least) / 50 if most - least > 1e-9 else abs(most) / 10 or 0.1
    if not unit:
        margin = max(margin, (_SHORTEST - (most - least)) / 2)
    # The margin never carries a fraction's axis past 0 or 1.
    low = max(least - margin, 0) if least >= 0 else least - margin
    high = min(most + margin, 1) if most <= 1 else most + margin
    power = 10.0 ** floor(log10((high - low) / _MOST_STEPS))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor * _MOST_STEPS >= high - low)
    values = [n * step for n in range(floor(round(low / step, 6)), ceil(round(high / step, 6)) + 1)]
    decimals = max(-floor(log10(step)), 0)
    if unit and decimals:
        decimals = max(decimals, 2)
    ticks = {value: f"{unit}{value:.{decimals}f}" for value in values}
    return Axis(values[0], values[-1], start, end, ticks, title)
