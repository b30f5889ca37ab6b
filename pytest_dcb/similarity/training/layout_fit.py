"""Learns the layout score from labels: its weights from comparisons, and its scale from graded pairs."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from pytest_dcb.errors import UsageError
from pytest_dcb.similarity.bands import BANDS
from pytest_dcb.similarity.composition import COMPOSITION_DISTANCES
from pytest_dcb.similarity.density import BLOCK_SIZES
from pytest_dcb.similarity.geometry import LayoutEncoder
from pytest_dcb.similarity.matching import LAYOUT_SHARE, compare_many, distances_of
from pytest_dcb.similarity.overview import SEGMENT_DISTANCES, LayoutModel, WholePage
from pytest_dcb.similarity.projection import TrainedMap, read_map
from pytest_dcb.similarity.scorer import SHIPPED_MAPS, PageFeatures, Scorer
from pytest_dcb.similarity.signature import Floats, Signature
from pytest_dcb.similarity.training.labels import GradedPair, LabelledComparison

MIN_COMPARISONS = 50

_RIDGE = 0.02
_TRUST = {1: 0.5, 2: 1.0, 3: 1.3}


def _weights(margins: Floats, colour: Floats, trust: Floats) -> Floats:
    """Logistic regression with no negative weight. Colour is fitted too, so that layout need not stand in for it."""
    from scipy.optimize import minimize  # Slow to import.
    from scipy.special import expit

    table = np.column_stack([margins, colour])
    scale = np.maximum(table.std(axis=0), 1e-3)
    table = table / scale

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = table @ weights
        value = (trust * np.logaddexp(0, -odds)).mean() + _RIDGE * weights @ weights
        return value, 2 * _RIDGE * weights - table.T @ (trust * expit(-odds)) / len(odds)

    fitted = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(scale))
    return np.asarray((fitted.x / scale)[:-1])


def _boundary(distances: Floats, nearer: Floats) -> float:
    """The distance at which a pair is as likely to have the nearer grades as not, by logistic regression."""
    from scipy.optimize import minimize

    spread, signs = distances.std(), 2 * nearer - 1

    def loss(line: Floats) -> float:
        return float(np.logaddexp(0, signs * line[1] * (distances / spread - line[0])).mean() + 1e-4 * line[1] ** 2)

    return float(minimize(loss, np.array([distances.mean() / spread, 1]), method="Nelder-Mead").x[0] * spread)


def _curve(distances: Floats, colours: Floats, grades: Sequence[GradedPair]) -> list[tuple[float, float]]:
    """Points from distance to layout score, which put the boundary between two grades at the edge of their bands."""
    rank = np.array([list(BANDS).index(pair.grade) for pair in grades])
    if distances[rank == 0].mean() >= distances[rank == len(BANDS) - 1].mean():
        raise UsageError(
            "the pairs graded `same design` are no closer than those graded `different`. Check the grades."
        )
    points = [(0.0, 1.0)]
    for edge, least in enumerate(list(BANDS.values())[:-1]):
        usual_colour = np.median(colours[(rank == edge) | (rank == edge + 1)])
        layout = (least - (1 - LAYOUT_SHARE) * usual_colour) / LAYOUT_SHARE
        points.append((max(_boundary(distances, (rank <= edge).astype(float)), points[-1][0] + 1e-3), float(layout)))
    # The last slope goes on for half of what is left, and the rest is spread over the largest distances.
    (before, higher), (last, lowest) = points[-2:]
    points.append((last + lowest / 2 * (last - before) / (higher - lowest), lowest / 2))
    points.append((points[-1][0] + 2 * (points[-1][0] - last), 0.0))
    return [(round(distance, 4), round(layout, 4)) for distance, layout in points]


def _fit(
    pages: Mapping[str, tuple[Signature, WholePage]],
    comparisons: Sequence[LabelledComparison],
    grades: Sequence[GradedPair],
) -> LayoutModel:
    if len(comparisons) < MIN_COMPARISONS:
        raise UsageError(f"training needs at least {MIN_COMPARISONS} comparisons, and was given {len(comparisons)}.")
    if {pair.grade for pair in grades} != set(BANDS):
        raise UsageError(f"the graded pairs need some of each grade: {', '.join(BANDS)}.")
    traits = np.array([whole.traits for _, whole in pages.values()])
    means, deviations = traits.mean(axis=0).round(4).tolist(), traits.std(axis=0).clip(1e-3).round(4).tolist()
    every_distance = bytes([1] * (len(BLOCK_SIZES) + len(means) + SEGMENT_DISTANCES + COMPOSITION_DISTANCES))
    model = LayoutModel(means, deviations, every_distance, [(0, 1), (1, 0)])
    signed = {
        name: replace(own, overview=model.overview_of(whole, own.segments, own.parts or {}))
        for name, (own, whole) in pages.items()
    }

    def measured(pairs: list[tuple[str, str]]) -> tuple[Floats, Floats]:
        signatures = [(signed[a], signed[b]) for a, b in pairs]
        return distances_of(signatures), compare_many(signatures)[:, 2]

    near, near_colour = measured([(one.reference, one.closer) for one in comparisons])
    far, far_colour = measured([(one.reference, one.farther) for one in comparisons])
    graded, graded_colour = measured([(pair.a, pair.b) for pair in grades])
    trust = np.array([_TRUST[one.confidence] for one in comparisons])
    weights = _weights(far - near, near_colour - far_colour, trust)
    if not weights.max() > 0:
        raise UsageError("no distance between the pages agrees with these labels. Check `closer` and `farther`.")
    if ((far - near).sum(axis=1) > 0).mean() <= 0.5:
        raise UsageError("these labels fit no better than chance. Check that `closer` and `farther` are not swapped.")
    whole = np.rint(255 * weights / weights.max())
    curve = _curve(graded @ whole / whole.sum(), graded_colour, grades)
    return replace(model, weights=whole.astype(np.uint8).tobytes(), curve=curve)


def train_layout(
    pages: Mapping[str, PageFeatures], comparisons: Sequence[LabelledComparison], grades: Sequence[GradedPair]
) -> TrainedMap:
    """A map for the layout encoder. Its segments keep the shipped geometry map. The fit has no randomness."""
    (geometry,) = read_map(SHIPPED_MAPS["geometry"]).projections
    projection = replace(geometry, encoder=LayoutEncoder.spec, version=LayoutEncoder.version)
    segments_only = TrainedMap("pytest-dcb map 1", [projection])
    scorer = Scorer([LayoutEncoder()], segments_only)
    signed = {name: (scorer.signature_of(page), page.whole) for name, page in pages.items() if page.whole}
    return replace(segments_only, layout=_fit(signed, comparisons, grades))
