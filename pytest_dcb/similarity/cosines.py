"""The cosine similarity of segments' vectors, for one encoder or a blend of two."""

import numpy as np
from numpy.typing import NDArray

from pytest_dcb.similarity.signature import DIMENSIONS, SCREEN_AREA, Floats, Signature


def by_encoder(codes: NDArray[np.int8]) -> Floats:
    """A signature's codes as (encoder, segment, dimension).

    Sums of products of bytes are exact in float32, so they do not depend on the BLAS or on its threads.
    """
    return codes.reshape(len(codes), codes.shape[1] // DIMENSIONS, DIMENSIONS).swapaxes(0, 1).astype(np.float32)


def cosines_by_encoder(a: Floats, b: Floats) -> Floats:
    """The cosine of each row of `a` with each of `b`, over any leading axes. A row of zeros is like nothing."""
    first, second = (np.einsum("...d,...d->...", rows, rows).clip(1).astype(np.float64) for rows in (a, b))
    return np.asarray(a @ b.swapaxes(-1, -2) / np.sqrt(first[..., :, None] * second[..., None, :]))


def blend(each: Floats, areas_a: Floats, areas_b: Floats, calibration: tuple[float, float]) -> Floats:
    """Two encoders' cosines as one: the second, put on the first's scale, counts for more in large segments."""
    (first, second), (slope, offset) = each, calibration
    squared = (np.minimum(areas_a[..., :, None], areas_b[..., None, :]) / SCREEN_AREA) ** 2
    blended = np.clip(first + squared / (1 + squared) * (slope * second + offset - first), -1, 1)
    # The calibration can leave a segment short of 1 with its own copy.
    return np.where((first == 1) & (second == 1), 1, blended)


def segment_cosines(a: Signature, b: Signature, encoder: int | None = None) -> Floats:
    """s for each segment of one page with each of another. `encoder` picks one half of a blend."""
    each = cosines_by_encoder(by_encoder(a.codes), by_encoder(b.codes))
    if encoder is not None or a.calibration is None:
        return np.asarray(each[encoder or 0])
    areas_a, areas_b = (np.array([segment.area for segment in page.segments], np.float64) for page in (a, b))
    return blend(each, areas_a, areas_b, a.calibration)
