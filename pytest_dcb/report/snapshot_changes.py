"""Lists how a design differs from its snapshot: criteria, moved or missing segments, and colours."""

from collections.abc import Iterator
from typing import NamedTuple

from pytest_dcb.display import size_of
from pytest_dcb.errors import UsageError
from pytest_dcb.report.snapshot import Snapshot, described
from pytest_dcb.similarity import Explanation, Signature, explain
from pytest_dcb.similarity.scorer import encoder_of

_THRESHOLD, _UNCALIBRATED_THRESHOLD = 0.9, 0.8
"""docs/snapshots.md has the measurement."""

_LISTED = 5
_MOVED_PIXELS = 48
_REARRANGED_COSINE = 0.8


class Changes(NamedTuple):
    similarity: float
    lost: list[str]
    """The criteria that were met, and now are not."""
    lines: list[str]


def default_threshold(signature: Signature) -> float:
    return _THRESHOLD if signature.overview else _UNCALIBRATED_THRESHOLD


def _some(verb: str, entries: list[str]) -> Iterator[str]:
    yield from (f"{verb}: {entry}" for entry in entries[:_LISTED])
    if len(entries) > _LISTED:
        yield f"{verb}: {len(entries) - _LISTED} more"


def _layout_lines(old: Signature, new: Signature, found: Explanation) -> Iterator[str]:
    verbs: dict[str, list[str]] = {"moved": [], "resized": [], "rearranged": []}
    for match in found.matches:
        before, after = old.segments[match.a], new.segments[match.b]
        far = [abs(a - b) >= _MOVED_PIXELS for a, b in zip(before.rect, after.rect, strict=True)]
        if any(far):
            verbs["moved" if any(far[:2]) else "resized"].append(f"{described(before)} -> {described(after)}")
        elif match.cosine < _REARRANGED_COSINE:
            verbs["rearranged"].append(described(after))
    yield from _some("went", [described(old.segments[index]) for index in found.only_a])
    yield from _some("came", [described(new.segments[index]) for index in found.only_b])
    for verb, entries in verbs.items():
        yield from _some(verb, entries)


def changes_between(old: Snapshot, new: Snapshot) -> Changes:
    before, after = old.signature, new.signature
    if before.scorer != after.scorer:
        raise UsageError(
            f"The snapshot is of the scorer {before.scorer}, and this run's is {after.scorer}. "
            f"To check the design against it, add --dcb-encoder={encoder_of(before.scorer) or 'FILE with its map'}. "
            "To change scorer, run with --snapshot-update on designs that you trust."
        )
    if before.viewport != after.viewport:
        raise UsageError(
            f"The snapshot was taken at {size_of(before.viewport)}, and the brief's viewport is now "
            f"{size_of(after.viewport)}. If that is wanted, run with --snapshot-update."
        )
    found = explain(before, after)
    flipped = [id for id, met in new.met.items() if old.met.get(id, met) != met]
    lines = [f"{'now met' if new.met[id] else 'no longer met'}: {id}" for id in flipped]
    lines += _layout_lines(before, after, found)
    for role in before.palette | after.palette:
        if (was := before.palette.get(role, "none")) != (now := after.palette.get(role, "none")):
            lines.append(f"recoloured: {role} {was} -> {now}")
    # The last bits of a cosine must not fail an identical page at a threshold of 1.
    return Changes(round(found.score.similarity, 6), [id for id in flipped if not new.met[id]], lines)
