"""What an agent hands over: text, a folder, a dict of files or a URL, with what it spent."""

import math
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from pathlib import Path

from pytest_dcb.design import MAX_FOLDER_BYTES, Design, file_in
from pytest_dcb.errors import IncompleteError, UsageError
from pytest_dcb.projects import Files, as_bytes, file_names, read_design_folder, relative_name
from pytest_dcb.sources.running import Url
from pytest_dcb.store import Store, key_of

DesignInput = str | PathLike[str] | Files | Url


@dataclass(frozen=True)
class AgentOutput:
    """A `py:` agent's design with what it cost, which then counts in the run's cost and budget."""

    design: DesignInput
    _: KW_ONLY
    dollars: float | None = None
    input_tokens: int = 0
    output_tokens: int = 0

    def __post_init__(self) -> None:
        if not all(0 <= amount < math.inf for amount in (self.dollars or 0, self.input_tokens, self.output_tokens)):
            raise ValueError("dollars and tokens are numbers of 0 or more")


def files_of_folder(folder: Path) -> dict[str, bytes]:
    """All that an agent wrote, apart from dot files, node_modules and links that lead out of the folder."""
    files, size = {}, 0
    for name in file_names(folder):
        if (content := file_in(folder, name)) is not None:
            files[name], size = content, size + len(content)
        if size > MAX_FOLDER_BYTES:
            raise IncompleteError(f"the agent's files pass the limit of {MAX_FOLDER_BYTES:,} bytes")
    return files


def files_of_dict(given: Files) -> dict[str, bytes]:
    """As `files_of_folder`. A name that leads out of the folder is left out too."""
    files = {}
    for given_name, content in given.items():
        name = relative_name(given_name)
        if not Path(name).drive and not any(part.startswith(".") or part == "node_modules" for part in name.split("/")):
            # The byte-order mark outranks any charset that the page declares.
            is_text_page = isinstance(content, str) and name.endswith((".html", ".htm"))
            files[name] = "\ufeff".encode() + as_bytes(content) if is_text_page else as_bytes(content)
    if sum(map(len, files.values())) > MAX_FOLDER_BYTES:
        raise IncompleteError(f"the agent's files pass the limit of {MAX_FOLDER_BYTES:,} bytes")
    folders = {parent.as_posix() for name in files for parent in Path(name).parents}
    for name in files:
        if not name or name in folders or "\0" in name or max(map(len, name.encode().split(b"/"))) > 255:
            raise IncompleteError(f"the agent returned a file called {name[:80]!r}, which no folder can hold")
    return files


def design_of_stored_files(store: Store, files: dict[str, bytes], route: str | None) -> Design:
    """Unpacks an agent's files where a person can open them, and reads them as any other folder."""
    folder = key_of(files)
    for name, content in files.items():
        if file_in(store.path("pages", folder), name) != content:
            store.put_file("pages", f"{folder}/{name}", content)
    try:
        return read_design_folder(store.path("pages", folder), route)
    except UsageError as error:
        raise IncompleteError(str(error)) from None
