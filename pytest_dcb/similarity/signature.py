"""The `Signature` type, which is all that is stored of a page for comparing it, and the weights of its segments."""

from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from pytest_dcb.display import DESKTOP

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]

DIMENSIONS = 64
SCREEN_AREA = DESKTOP[0] * DESKTOP[1]
"""The area of a segment that fills the screen, whatever the viewport."""
MAX_TOTAL_WEIGHT = 5.4

Place = Literal["first", "below", "overlay"]
PROMINENCE: dict[Place, float] = {"first": 1.0, "below": 0.6, "overlay": 0.1}

Role = Literal["background", "surface", "ink", "accent", "muted", "border"]
Palette = dict[Role, Annotated[str, Meta(pattern="^#[0-9a-f]{6}$")]]

Parts = dict[str, tuple[int, int, int, int]]
"""The x, y, width and height of each kind of part that a page has, by a name such as "top bar"."""


class Segment(Struct, array_like=True, frozen=True):
    """A part of a page that holds other parts. Segments nest, and come in reading order, parents first."""

    rect: tuple[int, int, int, int]
    """x, y, width and height on the unrolled page."""
    depth: int
    """How many segments are around it."""
    label: str
    area: Annotated[int, Meta(gt=0)]
    """What it is weighed by, on the scale of `SCREEN_AREA`. A list counts the same however long it is."""
    place: Place
    """Whether it starts in the first viewport, starts below it, or lies over the page."""
    weight: float = 0.0
    """Its weight in the whole page, to four places. A comparison works out its own, having dropped repeats."""


class Composition(Struct, array_like=True, frozen=True):
    """More maps of a page, and the edges of its named parts and its largest segments. See `composition.py`."""

    maps: Annotated[bytes, Meta(min_length=1760, max_length=1760)]
    parts: Annotated[bytes, Meta(min_length=56, max_length=56)]
    regions: Annotated[bytes, Meta(min_length=96, max_length=96)]


class Overview(Struct, array_like=True, frozen=True, omit_defaults=True):
    """A page as a whole, for the learned layout score. It carries that score's weights, so a saved run needs no map."""

    maps: Annotated[bytes, Meta(min_length=2646, max_length=2646)]
    traits: bytes
    viewport: tuple[Annotated[int, Meta(gt=0)], Annotated[int, Meta(gt=0)]]
    weights: bytes
    curve: Annotated[list[tuple[float, float]], Meta(min_length=2)]
    """Points from the weighted mean distance to the layout score."""
    composition: Composition | None = None
    """None for `layout-1`, which has no traits of style either."""

    def __post_init__(self) -> None:
        if (len(self.traits), len(self.weights)) != ((40, 150) if self.composition else (33, 95)):
            raise ValueError(f"an overview cannot have {len(self.traits)} traits and {len(self.weights)} weights")


class Signature(Struct, frozen=True):
    """A page's palette, its segments, and a vector for each segment."""

    scorer: str
    """The scorer's name and version. Signatures of different scorers cannot be compared."""
    palette: Palette
    segments: list[Segment]
    vectors: bytes
    """A row of signed bytes for each segment."""
    calibration: tuple[float, float] | None = None
    """In a blend of two encoders, the slope and offset that put the second's cosines on the first's scale."""
    parts: Parts | None = None
    """What habits are counted from. None in a signature that 0.2.0 saved."""
    overview: Overview | None = None
    """None where the layout score is that of the matched segments alone."""
    viewport: tuple[Annotated[int, Meta(gt=0)], Annotated[int, Meta(gt=0)]] = DESKTOP
    """S means little between pages that were shown at different viewports."""

    def __post_init__(self) -> None:
        if len(self.vectors) != len(self.segments) * self._columns:
            raise ValueError(f"{len(self.vectors)} bytes are not the vectors of {len(self.segments)} segments")

    @property
    def _columns(self) -> int:
        return DIMENSIONS * (2 if self.calibration else 1)

    @property
    def codes(self) -> NDArray[np.int8]:
        """The stored vectors, a row for each segment. A blend has `DIMENSIONS` columns for each of its encoders."""
        return np.frombuffer(self.vectors, np.int8).reshape(-1, self._columns)

    @property
    def unit_vectors(self) -> Floats:
        """A row for each segment, such that the product of two rows is their cosine (in a blend, nearly)."""
        return unit(self.codes.astype(np.float64))


def product(a: Floats, b: Floats) -> Floats:
    """`a @ b` without BLAS, whose idle threads would spin on the cores that the browser needs."""
    return np.asarray(np.einsum("ij,jk->ik", a, b))


def unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.sqrt((rows * rows).sum(axis=-1, keepdims=True)), 1e-12))


def raw_weights(segments: list[Segment]) -> Floats:
    """Each segment's area times its prominence, in two rows: those that start in the first screen, and the rest."""
    rows = np.zeros((2, len(segments)))
    for index, segment in enumerate(segments):
        rows[int(segment.place == "below"), index] = min(segment.area / SCREEN_AREA, 1) * PROMINENCE[segment.place]
    return rows


def balanced(raw: Floats) -> Floats:
    """Weights from `raw_weights`, or from a stack of them: the rest of a page never outweighs its first screen."""
    # A running sum, unlike numpy's pairwise one, is the same to the last bit however many zeros pad the row.
    sums = raw.cumsum(axis=-1)[..., -1:]
    inside, outside = sums[..., 0, :], sums[..., 1, :]
    damping = np.divide(inside, outside, out=np.ones_like(inside), where=(inside > 0) & (outside > inside))
    cap = MAX_TOTAL_WEIGHT / np.maximum(inside + damping * outside, MAX_TOTAL_WEIGHT)
    return np.asarray((raw[..., 0, :] + damping * raw[..., 1, :]) * cap)
