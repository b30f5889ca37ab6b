"""What each measure means and what a good value is, in the words that the HTML report puts above its column."""

from typing import NamedTuple

from pytest_dcb.report.outcome import Outcome
from pytest_dcb.run import Run
from pytest_dcb.scores.intervals import Estimate
from pytest_dcb.scores.measures import shown_measures
from pytest_dcb.scores.overall import PUBLISHED_SCALE, RANGE_WEIGHT
from pytest_dcb.similarity.bands import BANDS, band_of

DISTANCES = ("originality", "creative_range", "variety")
"""The measures that are a mean of 1 - S, and so can be read by the bands of S."""

TITLES = {
    "overall": "Overall",
    "appropriateness": "Appropriateness",
    "critical": "Critical met",
    "originality": "Originality",
    "creative_range": "Creative range",
    "variety": "Variety",
    "diversity": "Diversity",
}

_MEANINGS = {
    "overall": "Appropriateness and diversity in one score.",
    "appropriateness": "The share of the briefs’ criteria that it meets.",
    "critical": "The share of must-have criteria that it meets.",
    "originality": "How unlike other models’ designs its own are.",
    "creative_range": "How unlike its designs of two similar briefs are.",
    "variety": "How unlike its designs are, from brief to brief.",
    "diversity": f"{1 - RANGE_WEIGHT:.0%} originality and {RANGE_WEIGHT:.0%} creative range.",
}


class Definition(NamedTuple):
    title: str
    meaning: str
    good: str


def has_bands(run: Run) -> bool:
    """Whether the run's scorer is the calibrated one."""
    return any(design.signature and design.signature.overview for design in run.designs)


def band_at(distance: Estimate) -> str:
    """The band of two designs that are this far apart."""
    return band_of(1 - distance.value)


def definitions_of(outcome: Outcome) -> dict[str, Definition]:
    """Of the measures that the run has a column for, in the leaderboard's order."""
    run = outcome.run
    apart = f"Good: over {1 - BANDS['related']:g}" if has_bands(run) else "From 0 to 1"
    good = {
        "overall": "Panel average: 50" if run.in_role("panel") else "Average: 50",
        "appropriateness": f"Good: {PUBLISHED_SCALE.mean_appropriateness:.2f} or more",
        "critical": "Good: 1",
    }
    return {
        measure: Definition(title, _MEANINGS[measure], good.get(measure, apart))
        for measure, title in TITLES.items()
        if measure in shown_measures(run)
    }
