"""Writes and reads a saved run, `{"format": 2, "run": {...}}` as gzip-compressed JSON, and migrates older formats."""

import gzip
import zlib
from pathlib import Path

import msgspec

from pytest_dcb.errors import DcbError, UsageError
from pytest_dcb.run.provenance import without_absolute_paths
from pytest_dcb.run.record import Run
from pytest_dcb.store import write_atomically

FORMAT = 2
MAX_BYTES = 1_000_000_000


class _Envelope(msgspec.Struct):
    format: int
    run: msgspec.Raw = msgspec.Raw(b"null")


def _encoded(run: Run) -> bytes:
    return msgspec.json.encode(_Envelope(FORMAT, msgspec.Raw(msgspec.json.encode(without_absolute_paths(run)))))


def save_run(run: Run, path: Path) -> None:
    """A run whose designs would make it too large to open is saved without them, and then raises `DcbError`."""
    content = _encoded(run)
    too_large = len(content) > MAX_BYTES
    if too_large:
        content = _encoded(run.without_files())
    write_atomically(path, gzip.compress(content, compresslevel=6, mtime=0))
    if too_large:
        raise DcbError(f"its designs pass the limit of {MAX_BYTES:,} bytes, and were left out. Add --dcb-no-save-pages")


def _migrate_from_format_1(run: Run) -> None:
    """Format 1 recorded a judge's failure as "ok" with a reason."""
    for design in run.designs:
        if design.status == "ok" and design.reason:
            design.status = "unjudged"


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
    if envelope.format == 1:
        _migrate_from_format_1(run)
    names = {model.name for model in run.models}
    if any(design.model not in names or design.brief not in run.brief for design in run.designs):
        raise UsageError(f"{path} is damaged: a design's model or brief is missing. Write it again with --dcb-save.")
    return run
