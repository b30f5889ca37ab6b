"""Reads the CSV files of labels that `train` and `validate` take: comparisons, graded pairs and published scores."""

from collections.abc import Container, Sequence
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

from pytest_dcb.errors import UsageError
from pytest_dcb.files import read_csv

PUBLISHED_LADDERS = Path("data/ladders/paper_ladders.csv")


class LabelledComparison(Struct):
    """`closer` is more the same design as `reference` than `farther` is."""

    reference: str
    closer: str
    farther: str
    confidence: Annotated[int, Meta(ge=1, le=3)] = 3
    """1 is close to a toss-up, and 3 is clear."""

    @property
    def pages(self) -> tuple[str, ...]:
        return self.reference, self.closer, self.farther


class GradedPair(Struct):
    a: str
    b: str
    grade: Literal["same design", "variation", "related", "different"]

    @property
    def pages(self) -> tuple[str, ...]:
        return self.a, self.b


class PublishedPair(Struct):
    """Two pages of the benchmark authors' ladders, and their own S."""

    a: str
    b: str
    similarity: float

    @property
    def pages(self) -> tuple[str, ...]:
        return self.a, self.b


class _LadderRow(Struct):
    series: str
    case: str
    facets: str
    L1: float
    L2: float
    L3: float


L = TypeVar("L", LabelledComparison, GradedPair, PublishedPair)


def read_comparisons(path: Path) -> list[LabelledComparison]:
    return read_csv(path, LabelledComparison)


def read_grades(path: Path) -> list[GradedPair]:
    return read_csv(path, GradedPair)


def read_published(clone: Path) -> list[PublishedPair]:
    """Each anchor with each of its rungs, named from the top of the authors' repository."""
    pairs = []
    for row in read_csv(clone / PUBLISHED_LADDERS, _LadderRow):
        if row.series == "shipped metric":
            folder = (PUBLISHED_LADDERS.parent / row.case).as_posix()
            for level, similarity in enumerate((row.L1, row.L2, row.L3), 1):
                pairs.append(PublishedPair(f"{folder}/anchor.html", f"{folder}/{row.facets}_L{level}.html", similarity))
    return pairs


def find_pages(
    labels: Sequence[LabelledComparison | GradedPair | PublishedPair], folders: Sequence[Path]
) -> dict[str, Path]:
    """Each page that the labels name, in the first of the folders that has it."""
    found = {}
    for name in sorted({name for label in labels for name in label.pages}):
        paths = [path for folder in folders if (path := folder / name.replace("\\", "/")).is_file()]
        if not paths:
            raise UsageError(f"the labels name {name}, which is in none of: {', '.join(map(str, folders))}.")
        found[name] = paths[0]
    return found


def among(labels: Sequence[L], pages: Container[str]) -> list[L]:
    """The labels that name only these pages."""
    return [label for label in labels if all(name in pages for name in label.pages)]
