"""The four named bands of the similarity score."""

BANDS = {"same design": 0.8, "variation": 0.6, "related": 0.4, "different": 0.0}
"""The least S of each. The default scorer is calibrated so that these part the graded pairs best."""


def band_of(similarity: float) -> str:
    """
    >>> band_of(0.85), band_of(0.4)
    ('same design', 'related')
    """
    return next(name for name, least in BANDS.items() if similarity >= least)
