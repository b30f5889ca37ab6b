"""Parses the values of `--dcb-min=MEASURE=VALUE` and `--dcb-max-drop=[MEASURE=]DROP`."""

from collections.abc import Sequence
from math import isfinite, nan

from pytest_dcb.errors import UsageError
from pytest_dcb.scores.measures import MEASURES
from pytest_dcb.scores.observations import TESTED_MEASURES


def _measure(option: str, name: str, known: Sequence[str]) -> str:
    if (measure := name.strip().lower().replace("-", "_")) not in known:
        raise UsageError(
            f"{option}: `{name.strip()}` is no measure. Write MEASURE=VALUE with one of: {', '.join(known)}."
        )
    return measure


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return nan


def parse_minimums(arguments: list[str]) -> dict[str, float]:
    """The floor of each measure. Of two for one measure, the later one holds."""
    minimums = {}
    for argument in arguments:
        name, _, text = argument.partition("=")
        measure, value = _measure("--dcb-min", name, MEASURES), _number(text)
        if not (isfinite(value) if measure == "overall" else 0 <= value <= 1):
            fix = "a number, such as overall=50" if measure == "overall" else f"a fraction from 0 to 1: {measure}=0.9"
            raise UsageError(f"--dcb-min: `{argument}` needs {fix}.")
        minimums[measure] = value
    return minimums


def parse_max_drops(arguments: list[str]) -> dict[str, float]:
    """The largest drop allowed in each measure. A drop with no measure applies to those that are not named."""
    general, named = {}, {}
    for argument in arguments:
        name, equals, text = argument.rpartition("=")
        if not 0 <= (value := _number(text)) <= 1:
            raise UsageError(f"--dcb-max-drop: `{argument}` needs a fraction from 0 to 1: 0.05, or critical=0.02.")
        if equals:
            named[_measure("--dcb-max-drop", name, TESTED_MEASURES)] = value
        else:
            general = dict.fromkeys(TESTED_MEASURES, value)
    return general | named
