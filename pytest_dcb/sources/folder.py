"""Designs that already lie in a folder: `dir:` and `example:`."""

import unicodedata
from pathlib import Path

from pytest_dcb.design import Design, read_design
from pytest_dcb.errors import BrokenDesignError, IncompleteError, UsageError
from pytest_dcb.extract_component import is_component_file
from pytest_dcb.projects import BUILD_FOLDERS, INDEX_NAMES, is_page, read_design_folder, require_current_build
from pytest_dcb.sources.base import DesignSpec, SourceOutput

EXAMPLES = Path(__file__).with_name("examples")


def stem_of(brief_id: str, sample: int) -> str:
    """A design's file name in a folder, less its suffix."""
    return brief_id if sample == 1 else f"{brief_id}.{sample}"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _holds_a_design(folder: Path) -> bool:
    return any(inner.name.lower() in (*INDEX_NAMES, *BUILD_FOLDERS, "package.json") for inner in folder.glob("*"))


def _holds_a_component(folder: Path) -> bool:
    return any(is_component_file(inner.name) for place in ("*", "src/*", "app/*") for inner in folder.glob(place))


def _pages_in(folder: Path) -> dict[str, list[Path]]:
    """The file or folder of each design."""
    pages: dict[str, list[Path]] = {}
    components: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()):
        if path.is_dir():
            if _holds_a_design(path):
                pages.setdefault(_folded(path.name), []).append(path)
            elif _holds_a_component(path):
                components.setdefault(_folded(path.name), []).append(path)
        elif is_page(path.name):
            pages.setdefault(_folded(path.stem), []).append(path)
        elif is_component_file(path.name):
            components.setdefault(_folded(path.stem), []).append(path)
    # A page beside a component of the same name is most likely its build.
    return components | pages


def read_file_or_folder(path: Path, route: str | None) -> Design:
    if not path.is_dir():
        return read_design(path)
    require_current_build(path)
    return read_design_folder(path, route)


class FolderSource:
    """Holds `<brief id>.html` or a folder `<brief id>`. Sample 2 is `<brief id>.2.html`, and so on.

    Or else it is one app, which has the design of each brief at that brief's route.
    """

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

    def _is_one_app(self, paths: list[Path] | None) -> bool:
        """A Next export may have a page that is named like the brief. An index.html among designs is no app."""
        if (self.folder / "_next").is_dir():
            return True
        is_project = (self.folder / "package.json").is_file()
        has_only_a_build = bool(self._pages) and self._pages.keys() <= {"index", "404", *BUILD_FOLDERS}
        return not paths and (is_project or has_only_a_build)

    async def lookup(self, spec: DesignSpec) -> SourceOutput:
        stem = stem_of(spec.brief.id, spec.sample)
        paths = self._pages.get(_folded(stem))
        if spec.brief.route and spec.sample == 1 and self._is_one_app(paths):
            paths = [self.folder]
        if not paths:
            raise IncompleteError(f"{self.folder / stem}.html is missing.{self._hint(spec)}")
        if len(paths) > 1:
            raise IncompleteError(f"both {paths[0]} and {paths[1]} could be this design. Remove one.")
        try:
            return SourceOutput(read_file_or_folder(paths[0], spec.brief.route))
        except UsageError as error:
            raise IncompleteError(f"{paths[0]}: {error}") from None
        except BrokenDesignError as fault:
            return SourceOutput(None, f"{fault} ({paths[0]})")


def example_source(name: str) -> FolderSource:
    names = sorted(path.name for path in EXAMPLES.iterdir() if path.is_dir())
    if name not in names:
        raise UsageError(f"there is no example set `{name}`. Use one of: {', '.join(names)}.")
    return FolderSource(EXAMPLES / name)
