"""Designs that already lie in a folder: `dir:` and `example:`."""

import unicodedata
from pathlib import Path

from pytest_dcb.design import INDEX_NAMES, read_design, read_design_folder
from pytest_dcb.errors import BrokenDesignError, IncompleteError, UsageError
from pytest_dcb.sources.base import DesignSpec, SourceOutput

EXAMPLES = Path(__file__).with_name("examples")


def stem_of(brief_id: str, sample: int) -> str:
    """A design's file name in a folder, less its suffix."""
    return brief_id if sample == 1 else f"{brief_id}.{sample}"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _pages_in(folder: Path) -> dict[str, list[Path]]:
    pages: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()):
        if path.is_dir():
            indexes = [inner for inner in path.glob("*") if inner.name.lower() in INDEX_NAMES]
            pages.setdefault(_folded(path.name), []).extend(indexes)
        elif path.suffix.lower() in (".html", ".htm"):
            pages.setdefault(_folded(path.stem), []).append(path)
    return pages


class FolderSource:
    """Holds `<brief id>.html` or `<brief id>/index.html`. Sample 2 is `<brief id>.2.html`, and so on."""

    hosted = False

    def __init__(self, folder: Path) -> None:
        try:
            self._pages = _pages_in(folder)
        except OSError as error:
            raise UsageError(
                f"cannot read the folder {folder}: {error.strerror}. Name a folder that holds <brief id>.html files."
            ) from error
        self.folder = folder

    def has(self, brief_id: str) -> bool:
        return bool(self._pages.get(_folded(brief_id)))

    def _hint(self, spec: DesignSpec) -> str:
        if self.folder.parent != EXAMPLES or spec.sample > 1:
            return ""
        if example_source("reference").has(spec.brief.id):
            return " This example set covers the first six tasks: add --dcb-tasks=6."
        return " The example sets are for the built-in suite only."

    async def lookup(self, spec: DesignSpec) -> SourceOutput:
        stem = stem_of(spec.brief.id, spec.sample)
        paths = self._pages.get(_folded(stem))
        if not paths:
            raise IncompleteError(f"{self.folder / stem}.html is missing.{self._hint(spec)}")
        if len(paths) > 1:
            raise IncompleteError(f"both {paths[0]} and {paths[1]} could be this design. Remove one.")
        try:
            read = read_design if paths[0].parent == self.folder else read_design_folder
            return SourceOutput(read(paths[0]))
        except BrokenDesignError as fault:
            return SourceOutput(None, f"{fault} ({paths[0]})")


def example_source(name: str) -> FolderSource:
    names = sorted(path.name for path in EXAMPLES.iterdir() if path.is_dir())
    if name not in names:
        raise UsageError(f"there is no example set `{name}`. Use one of: {', '.join(names)}.")
    return FolderSource(EXAMPLES / name)
