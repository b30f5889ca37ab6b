"""A saved run: gzip-compressed JSON, `{"format": 1, "run": {...}}`. gzip's checksum exposes damage."""

import gzip
import zlib
from pathlib import Path

import msgspec

from pytest_dcb.errors import UsageError
from pytest_dcb.run.record import Run
from pytest_dcb.store import write_atomically

FORMAT = 1
MAX_BYTES = 1_000_000_000


class _Envelope(msgspec.Struct):
    format: int
    run: msgspec.Raw = msgspec.Raw(b"null")


def save_run(run: Run, path: Path) -> None:
    envelope = _Envelope(FORMAT, msgspec.Raw(msgspec.json.encode(run)))
    write_atomically(path, gzip.compress(msgspec.json.encode(envelope), compresslevel=6, mtime=0))


def load_run(path: Path) -> Run:
    """Raises `UsageError` for a file that is missing, damaged or of a newer format."""
    try:
        with gzip.open(path) as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise UsageError(f"{path} unpacks to more than the limit of {MAX_BYTES:,} bytes.")
        envelope = msgspec.json.decode(content, type=_Envelope)
        if envelope.format > FORMAT:
            raise UsageError(
                f"{path} has format {envelope.format}, and this pytest-dcb reads up to {FORMAT}. Upgrade pytest-dcb."
            )
        run = msgspec.json.decode(envelope.run, type=Run)
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError) as error:
        raise UsageError(
            f"{path} is damaged or is not a saved run ({error}). Restore it, or write one with --dcb-save."
        ) from None
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}. Write a saved run with --dcb-save.") from None
    names = {model.name for model in run.models}
    if any(design.model not in names or design.brief not in run.brief for design in run.designs):
        raise UsageError(f"{path} is damaged: a design's model or brief is missing. Write it again with --dcb-save.")
    return run
