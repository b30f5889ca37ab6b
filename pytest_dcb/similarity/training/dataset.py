"""Builds the data for training and validation: each page of a folder, its edited versions and their features."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pytest_dcb.browser.renderer import Renderer
from pytest_dcb.concurrency import map_ordered
from pytest_dcb.design import read_design
from pytest_dcb.errors import DcbError, FatalError, UsageError
from pytest_dcb.similarity.encoders import Encoder
from pytest_dcb.similarity.scorer import PageFeatures, read
from pytest_dcb.similarity.training.edits import variants_of
from pytest_dcb.similarity.training.pairs import Pairs, edits_for, pairs_in, seed_of

T = TypeVar("T")
R = TypeVar("R")

Notify = Callable[[str | None], None]
"""Called as each piece of work ends, with the reason if it was left out."""

_AT_ONCE = 3


@dataclass
class TrainingPage:
    path: Path
    digest: str
    readings: list[PageFeatures]
    """The page as it is, and then its variants."""
    families: list[str | None]
    """The edit behind each reading, or None if it changed nothing."""
    pairs: Pairs


def pages_in(folders: Sequence[Path], limit: int | None, seed: int) -> list[Path]:
    """The HTML files at any depth. A sample takes whole file names, so that designs of one prompt stay together."""
    paths: set[Path] = set()
    for folder in folders:
        found = [path for path in folder.rglob("*") if path.suffix.lower() in (".html", ".htm") and path.is_file()]
        if not (found := [p for p in found if not any(part.startswith(".") for part in p.relative_to(folder).parts)]):
            raise UsageError(f"{folder} is not a folder with .html files in it")
        paths.update(found)
    return sorted(paths, key=lambda path: (seed_of(path.name, seed), path))[:limit]


async def each(items: Sequence[T], work: Callable[[T], Awaitable[R | None]], notify: Notify) -> list[R]:
    """The results in order, less those of pages that cannot be shown."""

    async def attempt(item: T) -> R | None:
        try:
            result = await work(item)
        except (FatalError, UsageError):
            raise
        except DcbError as fault:
            notify(f"left out {item}: {fault}")
            return None
        notify(None)
        return result

    return [result for result in await map_ordered(attempt, items, _AT_ONCE) if result is not None]


async def prepare_page(path: Path, renderer: Renderer, encoders: list[Encoder], seed: int) -> TrainingPage:
    page = read_design(path)
    screenshots = any(encoder.needs_screenshot for encoder in encoders)
    (await renderer.render(page)).require_scorable()
    variants = await variants_of(page, edits_for(page, seed), renderer, screenshots=screenshots)
    readings = [await read(variant.rendering, encoders) for variant in variants]
    families = [variant.edit.steps[0] if variant.changed else None for variant in variants]
    return TrainingPage(path, page.digest, readings, families, pairs_in(variants, [reading[1] for reading in readings]))
