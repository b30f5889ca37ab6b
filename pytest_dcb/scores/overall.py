"""Diversity, and the overall score on a panel's scale."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from pytest_dcb.scores.intervals import Floats

Value = TypeVar("Value", float, Floats)

RANGE_WEIGHT = 0.1
MIN_MODELS = 3
_NO_SPREAD = 1e-9


def diversity(originality: Value, creative_range: Value, range_weight: float = RANGE_WEIGHT) -> Value:
    return (1 - range_weight) * originality + range_weight * creative_range


@dataclass(frozen=True)
class Standard:
    mean: Floats | float
    deviation: Floats | float

    @classmethod
    def of(cls, values: Floats) -> "Standard":
        """Over the first axis, with the sample deviation. With no spread there is no scale, and z is NaN.

        In a resample, a tie gives every model a z of 0 instead. Dropping such resamples would make a ranking that
        hangs on one task look certain.
        """
        deviation, tied = values.std(axis=0, ddof=1), np.inf if values.ndim > 1 else np.nan
        return cls(values.mean(axis=0), np.where(deviation > _NO_SPREAD, deviation, tied))

    def z(self, values: Floats | float) -> Floats:
        return np.asarray((values - self.mean) / self.deviation)


@dataclass(frozen=True)
class Scale:
    """overall = 50 + 10 z((z(diversity) + z(appropriateness)) / 2), each z over the panel's models.

    >>> round(float(PUBLISHED_SCALE.place(diversity(0.6456, 0.4723), 0.9911)), 1)
    65.4
    """

    diversity: Standard
    appropriateness: Standard
    blend: Standard

    @classmethod
    def of(cls, diversities: Floats, appropriateness: Floats) -> "Scale":
        """The first axis runs over models. A second one, over resamples, gives a scale for each."""
        first, second = Standard.of(diversities), Standard.of(appropriateness)
        return cls(first, second, Standard.of((first.z(diversities) + second.z(appropriateness)) / 2))

    def place(self, diversities: Floats | float, appropriateness: Floats | float) -> Floats:
        return 50 + 10 * self.blend.z((self.diversity.z(diversities) + self.appropriateness.z(appropriateness)) / 2)


PUBLISHED_SCALE = Scale(Standard(0.5917, 0.0307), Standard(0.9721, 0.0159), Standard(0.0, 0.773))
"""The constants of Rusia et al.'s 15 models. They hold only for figures from the authors' briefs and encoder."""
