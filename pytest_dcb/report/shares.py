"""What each matched segment adds to a pair's S, for `compare` and the HTML report."""

from msgspec.structs import replace

from pytest_dcb.similarity import Explanation, Signature, explain


def explain_shares(a: Signature, b: Signature) -> Explanation:
    """As `explain`, but a match's share is only what it earns itself, with nothing for the pages as wholes."""
    found = explain(a, b)
    if not a.overview:
        return found
    return explain(replace(a, overview=None), replace(b, overview=None))._replace(score=found.score)
