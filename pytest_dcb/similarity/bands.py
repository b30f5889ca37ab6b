"""The four named bands of the similarity score."""

from pytest_dcb.similarity.signature import Signature

BANDS = {"same design": 0.8, "variation": 0.6, "related": 0.4, "different": 0.0}
"""The least S of each. The default scorer is calibrated so that these part the graded pairs best."""


def band_of(similarity: float) -> str:
    """
    >>> band_of(0.85), band_of(0.4)
    ('same design', 'related')
    """
    return next(name for name, least in BANDS.items() if similarity >= least)


def band_for(similarity: float, signature: Signature) -> str | None:
    """The band of an S from this signature's scorer, or None if that scorer is not calibrated."""
    return band_of(similarity) if signature.overview else None


def with_band(figure: str, band: str | None) -> str:
    """
    >>> with_band("0.45", "related"), with_band("0.45", None)
    ('0.45 (related)', '0.45')
    """
    return f"{figure} ({band})" if band else figure
