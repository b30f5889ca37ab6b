"""How alike two designs are: S = 0.9 layout + 0.1 colour. See docs/similarity.md."""

from pytest_dcb.similarity.matching import Explanation, Match, PairScore, compare, compare_many, explain
from pytest_dcb.similarity.scorer import Scorer, load_scorer
from pytest_dcb.similarity.signature import Segment, Signature

__all__ = [
    "Explanation",
    "Match",
    "PairScore",
    "Scorer",
    "Segment",
    "Signature",
    "compare",
    "compare_many",
    "explain",
    "load_scorer",
]
