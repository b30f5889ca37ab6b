"""The trained linear map that reduces a segment's features to 64 bytes, and the file that holds it."""

import zlib
from pathlib import Path
from typing import Annotated, Literal, Self

import msgspec
import numpy as np
from msgspec import UNSET, Meta, Struct, UnsetType
from numpy.typing import NDArray

from pytest_dcb.errors import UsageError
from pytest_dcb.similarity.overview import LayoutModel
from pytest_dcb.similarity.signature import DIMENSIONS, Floats, product

_FEATURE_STEPS = 4096


class Projection(Struct, frozen=True):
    """One encoder's mean and matrix. They are integers, so that the result is the same on any machine."""

    encoder: str
    version: int
    mean: bytes
    matrix: bytes

    def __post_init__(self) -> None:
        if not self.mean or len(self.mean) % 2 or len(self.matrix) != DIMENSIONS * len(self.mean):
            raise ValueError("the mean and the matrix do not fit each other")

    @classmethod
    def of(cls, encoder: str, version: int, mean: Floats, matrix: Floats) -> Self:
        whole = [np.rint(mean * _FEATURE_STEPS), np.rint(matrix * (32767 / np.abs(matrix).max()))]
        return cls(encoder, version, *(part.astype("<i2").tobytes() for part in whole))

    def codes(self, features: Floats) -> NDArray[np.int8]:
        mean, matrix = np.frombuffer(self.mean, "<i2"), np.frombuffer(self.matrix, "<i2").reshape(-1, DIMENSIONS)
        if features.shape[1] != len(mean):
            raise UsageError(
                f"{self.encoder} now gives {features.shape[1]} numbers, and its map was trained on {len(mean)}. "
                "Train the map again with pytest-dcb train."
            )
        centred = np.rint(features * _FEATURE_STEPS).astype(np.float64) - mean
        vectors = product(centred, matrix.astype(np.float64))
        return np.asarray(np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True).clip(1)), np.int8)


class TrainedMap(Struct, frozen=True):
    """The contents of a map file: one projection, or two for a blend of encoders."""

    format: Literal["pytest-dcb map 1"]
    projections: Annotated[list[Projection], Meta(min_length=1, max_length=2)]
    calibration: tuple[float, float] | None = None
    """For a blend: see `Signature.calibration`."""
    layout: LayoutModel | UnsetType = UNSET
    """For the layout encoder. When unset it is not written, and so is no part of the scorer's name."""

    def __post_init__(self) -> None:
        if (self.calibration is None) != (len(self.projections) == 1):
            raise ValueError("a blend, and only a blend, has a calibration")

    @property
    def spec(self) -> str:
        return "+".join(projection.encoder for projection in self.projections)

    def to_bytes(self) -> bytes:
        return zlib.compress(msgspec.msgpack.encode(self))


def read_map(path: Path) -> TrainedMap:
    try:
        return msgspec.msgpack.decode(zlib.decompress(path.read_bytes()), type=TrainedMap)
    except OSError as error:
        raise UsageError(
            f"the encoder `{path}` is neither a name nor a map file ({error.strerror}). "
            "Use layout, geometry, or a file that pytest-dcb train wrote."
        ) from error
    except (zlib.error, msgspec.DecodeError) as error:
        raise UsageError(f"{path} is not a map file, or is damaged. Make one with pytest-dcb train.") from error
