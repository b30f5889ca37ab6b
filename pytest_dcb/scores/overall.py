"""The formulas for diversity and for the overall score."""

from dataclasses import dataclass
from math import sqrt
from typing import TypeVar

import numpy as np

from pytest_dcb.scores.intervals import Floats

Value = TypeVar("Value", float, Floats)

RANGE_WEIGHT = 0.1
MIN_MODELS = 2

# Over Rusia et al.'s 15 models: the standard deviations of each measure and of the mean of the two z-scores.
_ORIGINALITY_DEVIATION, _RANGE_DEVIATION, _THEIR_CORRELATION = 0.03571, 0.05226, -0.3539
_APPROPRIATENESS_DEVIATION, _BLEND_DEVIATION = 0.0159, 0.773


def diversity(originality: Value, creative_range: Value, range_weight: float = RANGE_WEIGHT) -> Value:
    return (1 - range_weight) * originality + range_weight * creative_range


def _diversity_deviation(range_weight: float) -> float:
    """The published panel's, which is 0.0307 at the benchmark's weight."""
    originality, creative_range = (1 - range_weight) * _ORIGINALITY_DEVIATION, range_weight * _RANGE_DEVIATION
    return sqrt(originality**2 + creative_range**2 + 2 * _THEIR_CORRELATION * originality * creative_range)


@dataclass(frozen=True)
class Scale:
    """overall = 50 + 10 z((z(diversity) + z(appropriateness)) / 2), centred on a set of models.

    Each z divides by the published panel's deviation. The deviation of a few models would make every gap between
    them look the same size, whether it is tiny or huge.

    >>> round(float(PUBLISHED_SCALE.place(diversity(0.6456, 0.4723), 0.9911)), 1)
    65.4
    """

    mean_diversity: Floats | float
    mean_appropriateness: Floats | float

    @classmethod
    def of(cls, diversities: Floats, appropriateness: Floats) -> "Scale":
        """The first axis runs over models. A second one, over resamples, gives a scale for each."""
        return cls(diversities.mean(axis=0), appropriateness.mean(axis=0))

    def place(
        self, diversities: Floats | float, appropriateness: Floats | float, range_weight: float = RANGE_WEIGHT
    ) -> Floats:
        diverse = (diversities - self.mean_diversity) / _diversity_deviation(range_weight)
        appropriate = (appropriateness - self.mean_appropriateness) / _APPROPRIATENESS_DEVIATION
        return np.asarray(50 + 10 * (diverse + appropriate) / 2 / _BLEND_DEVIATION)


PUBLISHED_SCALE = Scale(0.5917, 0.9721)
"""The means of Rusia et al.'s 15 models. They hold only for figures from the authors' briefs and encoder."""
