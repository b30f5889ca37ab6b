"""The API's result for a pair of designs."""

from pytest_dcb import similarity
from pytest_dcb.display import size_of
from pytest_dcb.errors import UsageError
from pytest_dcb.similarity.bands import band_for


class PairScore(similarity.PairScore):
    """A tuple of `similarity`, `layout` and `colour`, each from 0 to 1, which also has the attribute `band`."""

    band: str | None = None
    """`same design`, `variation`, `related` or `different`. None if the scorer is not calibrated."""


def compare(a: similarity.Signature, b: similarity.Signature) -> PairScore:
    """How alike two designs are, from their signatures. Raises `UsageError` if their viewports differ."""
    if a.viewport != b.viewport:
        raise UsageError(
            f"designs shown at {size_of(a.viewport)} and at {size_of(b.viewport)} cannot be compared. "
            "Score both at one viewport."
        )
    score = PairScore(*similarity.compare(a, b))
    score.band = band_for(score.similarity, a)
    return score
