"""The quality metrics of a similarity scorer, with their targets, for `pytest-dcb train` and `validate`."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple, SupportsFloat

import numpy as np

from pytest_dcb.similarity.cosines import segment_cosines
from pytest_dcb.similarity.matching import MATCH_THRESHOLD, compare_many
from pytest_dcb.similarity.scorer import Scorer
from pytest_dcb.similarity.signature import Floats, Signature
from pytest_dcb.similarity.training.dataset import TrainingPage
from pytest_dcb.similarity.training.edits import NUISANCES

_PARTNERS = 30
"""Unrelated segments come from each page and this many others."""


class Metric(NamedTuple):
    name: str
    value: float | None
    """None if the pages cannot tell."""
    n: int
    target: float | None = None


class Origin(NamedTuple):
    prompt: str
    model: str
    lab: str


class Cosines(NamedTuple):
    """Segments' cosines with themselves after nuisance and structural edits, and with segments of other pages."""

    nuisance: list[float]
    structural: list[float]
    rivalled: list[float]
    """Nuisance cosines of just those segments that also had a structural edit."""
    unrelated: Floats


def auc(higher: Sequence[float] | Floats, lower: Sequence[float] | Floats) -> float | None:
    """The chance that one of the first is above one of the second. A tie counts half."""
    if not (len(higher) and len(lower)):
        return None
    ordered = np.sort(lower)
    below = np.searchsorted(ordered, higher, "left") + np.searchsorted(ordered, higher, "right")
    return float(np.mean(below) / 2 / len(lower))


def cosines_of(pages: list[TrainingPage], scorer: Scorer, encoder: int | None = None) -> Cosines:
    """`encoder` picks one half of a blend."""
    nuisance, structural, rivalled, originals = [], [], [], []
    for page in pages:
        signatures = [scorer.signature_of(reading) for reading in page.readings]
        originals.append(signatures[0])
        tables = [segment_cosines(signatures[0], signature, encoder) for signature in signatures]
        restructured = {pair.anchor for pair in page.pairs.structural}
        structural += [tables[p.variant][p.anchor, p.segment] for p in page.pairs.structural]
        nuisance += [tables[p.variant][p.anchor, p.segment] for p in page.pairs.nuisance]
        rivalled += [tables[p.variant][p.anchor, p.segment] for p in page.pairs.nuisance if p.anchor in restructured]
    # In the order of their digests, a page's neighbours are a random sample.
    shuffled = [originals[index] for index in np.argsort([page.digest for page in pages])]
    others = [(a, b) for index, a in enumerate(shuffled) for b in shuffled[index + 1 : index + 1 + _PARTNERS]]
    unrelated = np.concatenate([np.zeros(0), *(segment_cosines(a, b, encoder).ravel() for a, b in others)])
    return Cosines(nuisance, structural, rivalled, unrelated)


def summary(
    name: str, values: Sequence[float] | Floats, how: Callable[[Floats], SupportsFloat], target: float | None = None
) -> Metric:
    return Metric(name, float(how(np.asarray(values, np.float64))) if len(values) else None, len(values), target)


def segment_checks(pages: list[TrainingPage], scorer: Scorer) -> Iterator[Metric]:
    found = cosines_of(pages, scorer)
    yield Metric(
        "Segments: nuisance above structural, AUC", auc(found.rivalled, found.structural), len(found.structural), 0.9
    )
    yield summary("Threshold: true matches kept", found.nuisance, lambda c: (c > MATCH_THRESHOLD).mean(), 0.99)
    yield summary("Threshold: unrelated rejected", found.unrelated, lambda c: (c <= MATCH_THRESHOLD).mean(), 0.97)
    for kind in ("nuisance", "structural", "unrelated"):
        yield summary(f"Median cosine, {kind}", getattr(found, kind), np.median)
    edited = sum(len(page.readings[0][1]) for page in pages for family in page.families if family in NUISANCES)
    yield Metric("Segments found again after a nuisance edit", len(found.nuisance) / edited if edited else None, edited)


def page_checks(pages: list[TrainingPage], scorer: Scorer) -> Iterator[Metric]:
    layouts, unseen = defaultdict(list), []
    for page in pages:
        signatures = [scorer.signature_of(reading) for reading in page.readings]
        scores = compare_many([(signatures[0], signature) for signature in signatures]).tolist()
        for family, (similarity, layout, _) in zip(page.families, scores, strict=True):
            layouts[family].append(layout)
            if family == "markup":
                unseen.append(similarity)
    pooled = [layout for family in NUISANCES for layout in layouts[family]]
    yield summary("Layout after one nuisance edit, median", pooled, np.median, 0.95)
    yield summary("Layout after one nuisance edit, tenth percentile", pooled, lambda s: np.quantile(s, 0.1))
    yield from (summary(f"Layout after {family}, median", layouts[family], np.median, 0.9) for family in NUISANCES)
    yield summary("Layout after structural edits, median", layouts["structure"], np.median)
    yield summary("S after edits that change no pixel, least", unseen, np.min, 0.99)
    yield summary("S after edits that change no pixel, share at 0.99 or more", unseen, lambda s: (s >= 0.99).mean())


def prompt_checks(designs: list[tuple[Origin, Signature]]) -> Iterator[Metric]:
    kinds: dict[str, list[tuple[Signature, Signature]]] = defaultdict(list)
    for (one, a), (other, b) in combinations(designs, 2):
        if one.lab != other.lab:
            kinds["same" if one.prompt == other.prompt else "different"].append((a, b))
        elif one == other:
            kinds["rerun"].append((a, b))
    same, different, rerun = (compare_many(kinds[kind])[:, 0] for kind in ("same", "different", "rerun"))
    yield Metric("Same prompt above different prompts, rival labs, AUC", auc(same, different), len(same), 0.83)
    yield Metric("Reruns above rivals' pages, AUC", auc(rerun, same), len(rerun), 0.85)
    yield summary("Mean S, same prompt, rival labs", same, np.mean)
    yield summary("Mean S, different prompts, rival labs", different, np.mean)
