"""Builds the HTML report's JSON for one verdict, and for one design's change since the baseline."""

from typing import Any, NamedTuple

from pytest_dcb.browser.capture import Rect
from pytest_dcb.evaluation.steps import describe
from pytest_dcb.run.provenance import without_folders
from pytest_dcb.scores.design_changes import MORE_ALIKE, DesignChange, Flipped
from pytest_dcb.similarity import Segment, Signature, explain
from pytest_dcb.similarity.bands import BANDS, band_for
from pytest_dcb.suite import Criterion
from pytest_dcb.verdicts.verdict import Verdict

Json = dict[str, Any]

_PARTS = 4
_MOSTLY = 0.7


def _places(verdict: Verdict | None) -> list[Rect]:
    if verdict is None or verdict.place is None:
        return []
    return list(dict.fromkeys([verdict.place, *verdict.places]))


def _evidence(verdict: Verdict) -> str:
    """Why a design is broken can name its file. Other evidence quotes the page, and stays as it is."""
    return without_folders(verdict.evidence) if verdict.by == "broken" else verdict.evidence


def finding_entry(criterion: Criterion, verdict: Verdict) -> Json:
    return {
        **{name: getattr(criterion, name) for name in ("id", "text", "category", "priority")},
        **{name: getattr(verdict, name) for name in ("by", "rule_said")},
        "evidence": _evidence(verdict),
        "places": _places(verdict),
        "steps": [describe(step) for step in criterion.steps],
    }


def _flip_entry(change: DesignChange, flip: Flipped) -> Json:
    now, old = change.after.verdicts[flip.criterion.id], change.before.verdicts.get(flip.criterion.id)
    if old is not None and old.met == now.met:
        # The pool's pictured design is one of the few that had today's verdict.
        old = None
    was: Json = {"evidence": "" if old is None else _evidence(old), "places": _places(old)}
    was |= {"metIn": flip.met_in, "runs": flip.decided_in}
    return {**finding_entry(flip.criterion, now), "was": was}


class _Part(NamedTuple):
    label: str
    rect: Rect


def _share_in(a: Rect, b: Rect) -> float:
    """The share of `a` that lies in `b`."""
    (ax, ay, aw, ah), (bx, by, bw, bh) = a, b
    width, height = min(ax + aw, bx + bw) - max(ax, bx), min(ay + ah, by + bh) - max(ay, by)
    return max(width, 0) * max(height, 0) / max(aw * ah, 1)


def _shares(a: Rect, b: Rect) -> tuple[float, float]:
    return _share_in(a, b), _share_in(b, a)


def _clear_of(own: list[Segment], others: list[Segment]) -> list[Segment]:
    return [one for one in own if all(max(_shares(one.rect, other.rect)) < _MOSTLY for other in others)]


def _parts_only_in(own: Signature, unmatched: list[Segment], other: Signature) -> list[_Part]:
    """Named parts, such as a table, and then the heaviest unmatched segments. None lies inside another."""
    found = []
    if own.parts is not None and other.parts is not None:
        found = [_Part(name, rect) for name, rect in own.parts.items() if name not in other.parts]
    for segment in unmatched:
        if not any(s.label == segment.label and min(_shares(s.rect, segment.rect)) > _MOSTLY for s in other.segments):
            found.append(_Part(segment.label, segment.rect))
    kept: list[_Part] = []
    for part in found:
        if all(max(_shares(part.rect, one.rect)) < _MOSTLY for one in kept):
            kept.append(part)
    return sorted(kept[:_PARTS], key=lambda part: (part.rect[1], part.rect[0]))


def _part_entries(parts: list[_Part], others: list[_Part]) -> list[Json]:
    """A part is `replaced` if one that only the other page has stands in its place."""
    return [
        {**part._asdict(), "replaced": any(_share_in(part.rect, other.rect) > _MOSTLY for other in others)}
        for part in parts
    ]


def change_entry(change: DesignChange, noise: float | None, *, pictured: bool) -> Json:
    """`noise` is the distance between samples of its brief. Parts are found only if both sides are `pictured`."""
    old, new, similarity = change.before.signature, change.after.signature, change.similarity
    gone, added = list[_Part](), list[_Part]()
    if pictured and old and new:
        found = explain(old, new)
        only_old, only_new = [old.segments[n] for n in found.only_a], [new.segments[n] for n in found.only_b]
        if found.score.similarity >= BANDS["same design"]:
            # There, a shift of a few pixels can group the same things into other segments.
            only_old, only_new = _clear_of(only_old, only_new), _clear_of(only_new, only_old)
        gone, added = _parts_only_in(old, only_old, new), _parts_only_in(new, only_new, old)
    return {
        "kind": change.kind,
        "order": change.order,
        "wasBroken": change.before.status == "broken",
        "collapsed": bool(change.damage and change.damage.collapsed),
        "damage": change.damage.reason if change.damage and change.kind == "worse" else "",
        "sameRendering": change.is_same_page,
        "lost": [_flip_entry(change, flip) for flip in change.lost],
        "gained": [_flip_entry(change, flip) for flip in change.gained],
        "gone": _part_entries(gone, added),
        "added": _part_entries(added, gone),
        "similarity": similarity,
        "band": band_for(similarity, new) if new and similarity is not None else None,
        "repeats": None if noise is None else 1 - noise,
        "likeness": change.likeness,
        "moreAlike": change.rise_in_likeness >= MORE_ALIKE,
    }
