"""The text format of a snapshot file. Users commit these files, so a change to `Snapshot` needs a new `FORMAT`."""

import base64
import re
import textwrap
import zlib

import msgspec
from msgspec import Struct

from pytest_dcb.errors import UsageError
from pytest_dcb.report.blocks import printable
from pytest_dcb.similarity import Segment, Signature
from pytest_dcb.store import key_of
from pytest_dcb.suite import Brief

FORMAT = 1

_HEADER = re.compile(r"pytest-dcb snapshot, format (\d{1,9})\n")
_PARTS = re.compile(r"(.*\nSignature \([^\n]*\))\n([\w+/=\s]+)", re.DOTALL)


class Snapshot(Struct, array_like=True, frozen=True):
    signature: Signature
    met: dict[str, bool]
    """What each rule said, by its criterion's id."""


def described(segment: Segment) -> str:
    x, y, width, height = segment.rect
    return f"{segment.label}, {width}x{height} at {x},{y}"


def _checksum(readable: str) -> str:
    """A checksum that ignores white space, which editors and git may change."""
    return key_of(readable.split())[:8]


def text_of(snapshot: Snapshot, model: str, brief: Brief) -> str:
    """The file's text: a part for people to read, then the same data in base64 for `snapshot_in`."""
    signature, met = snapshot.signature, snapshot.met
    criteria = [f"[{'x' if met[c.id] else ' '}] {c.id} {c.text}" for c in brief.criteria if c.id in met]
    sections = {
        "Layout": ["  " * segment.depth + described(segment) for segment in signature.segments],
        "Palette": [f"{role} {colour}" for role, colour in signature.palette.items()],
        f"Criteria that rules decide: {sum(met.values())} of {len(met)} met": criteria,
    }
    lines = [f"pytest-dcb snapshot, format {FORMAT}", f"Model {model}, brief {brief.id}"]
    for heading, entries in sections.items():
        lines += ["", heading, *(f"  {entry}" for entry in entries)]
    lines += ["", f"Signature ({signature.scorer})"]
    readable = "\n".join(printable(" ".join(line.splitlines())).rstrip() for line in lines)
    packed = base64.b64encode(zlib.compress(msgspec.msgpack.encode((_checksum(readable), snapshot)), 9)).decode()
    return "\n".join([readable, *(f"  {line}" for line in textwrap.wrap(packed, 116)), ""])


def snapshot_in(text: str) -> Snapshot:
    """Parse a snapshot file. Raises `UsageError` if it was edited or has a newer format."""
    if (header := _HEADER.match(text)) and int(header[1]) > FORMAT:
        raise UsageError(f"The snapshot has format {header[1]}, and this release reads {FORMAT}. Upgrade pytest-dcb.")
    try:
        if header and (parts := _PARTS.fullmatch(text)):
            packed = zlib.decompress(base64.b64decode(parts[2]))
            checksum, snapshot = msgspec.msgpack.decode(packed, type=tuple[str, Snapshot])
            if checksum == _checksum(parts[1]):
                return snapshot
    except (ValueError, zlib.error, msgspec.DecodeError):
        pass
    raise UsageError(
        "The snapshot is damaged: it was edited, cut short or merged. Run with --snapshot-update to write it again."
    )
