"""The cache on disk (`.dcb`): content-addressed entries, written atomically, and locks on them."""

import hashlib
import uuid
import zlib
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from filelock import AsyncFileLock

from pytest_dcb.errors import FatalError

T = TypeVar("T")

DEFAULT_STORE = ".dcb"


def key_of(*parts: Any) -> str:
    """A key for whatever these values determine."""
    return hashlib.sha256(msgspec.msgpack.encode(parts, order="deterministic")).hexdigest()[:32]


def write_atomically(path: Path, data: bytes) -> None:
    """A reader, or a kill, finds the old file or the new one and never a part of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Store:
    """Entries are zlib-compressed MessagePack at `<root>/<kind>/<key>`. zlib's checksum exposes damage."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def path(self, kind: str, key: str) -> Path:
        return self.root / kind / key

    def get(self, kind: str, key: str, shape: type[T]) -> T | None:
        """The entry, or None if it is missing or damaged."""
        try:
            return msgspec.msgpack.decode(zlib.decompress(self.path(kind, key).read_bytes()), type=shape)
        except (FileNotFoundError, NotADirectoryError, zlib.error, msgspec.DecodeError):
            return None

    def put(self, kind: str, key: str, value: object) -> None:
        self.put_file(kind, key, zlib.compress(msgspec.msgpack.encode(value), 1))

    def put_file(self, kind: str, name: str, data: bytes) -> Path:
        """Keep bytes as they are, for a person to open."""
        path = self.path(kind, name)
        try:
            self._create()
            write_atomically(path, data)
        except OSError as error:
            raise FatalError(
                f"cannot write to the store at {self.root}: {error.strerror}. Free some space or choose another store."
            ) from error
        return path

    def lock(self, kind: str, key: str) -> AsyncFileLock:
        """Excludes other tasks, processes and machines on this store. A killed holder's lock is free at once."""
        self._create()
        return AsyncFileLock(self.path("locks", f"{kind}-{key}"), run_in_executor=False)

    def _create(self) -> None:
        # A CI cache or a mount makes the folder first. One with the user's own files in it is not ours to hide.
        marker = self.root / ".gitignore"
        if not marker.exists() and not list(self.root.glob("*")):
            write_atomically(marker, b"*\n")
