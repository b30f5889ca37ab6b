"""Finds the designs that are plainly worse than their baseline. The gate fails these without a statistical test."""

from collections.abc import Sequence

from msgspec import Struct

from pytest_dcb.run import DesignResult, Run
from pytest_dcb.scores.pairs import Distances, Pair

SAME_LOOK = 0.98
"""Two designs at least this similar count as one rendering. Independent draws are far below it."""

SAME_WORDING, _FEWEST_QUOTES = 0.9, 8
"""A design is also the same draw if this share of the lines that rules quote is unchanged, as under a new theme."""

COLLAPSED_SHARE = 0.25
COLLAPSED_CRITICAL_SHARE = 0.5


class Damage(Struct):
    """What one design lost since the baseline."""

    brief: str
    sample: int
    collapsed: bool
    """It is newly broken or damaged, or has lost a quarter of its criteria or half of its critical ones."""
    lost_critical: list[str]
    reason: str


def design_pairs(run: Run, before: Sequence[DesignResult], after: Sequence[DesignResult]) -> list[Pair]:
    """Each present design (`b`) with the baseline's (`a`) of its brief and sample. Samples are reused if too few."""
    samples: dict[str, list[DesignResult]] = {}
    for design in before:
        samples.setdefault(design.brief, []).append(design)
    pairs = []
    for design in after:
        # An older run in a pool may lack a brief.
        if not (earlier := samples.get(design.brief)):
            continue
        fallback = earlier[(design.sample - 1) % len(earlier)]
        partner = next((old for old in earlier if old.sample == design.sample), fallback)
        pairs.append(Pair(run.brief[design.brief].task, design.brief, partner, design))
    return pairs


def _has_same_wording(old: DesignResult, new: DesignResult) -> bool:
    same = [
        verdict.evidence == now.evidence
        for id, verdict in old.verdicts.items()
        if (now := new.verdicts.get(id)) and verdict.met and verdict.evidence and verdict.by == now.by == "rule"
    ]
    return len(same) >= _FEWEST_QUOTES and sum(same) >= SAME_WORDING * len(same)


def count_unchanged(pairs: Sequence[Pair], distances: Distances) -> tuple[int, int]:
    """How many designs were not drawn anew, and how many work on both sides and so could be compared."""
    working = [pair for pair in pairs if pair.a.signature and pair.b.signature]
    apart = distances.of(working)
    unchanged = [far <= 1 - SAME_LOOK or _has_same_wording(p.a, p.b) for p, far in zip(working, apart, strict=True)]
    # A baseline of another scorer that lacks its designs has no signatures.
    unsigned = [pair for pair in pairs if pair.a.status == "ok" and not pair.a.signature and pair.b.signature]
    unchanged += [pair.a.digest == pair.b.digest != "" or _has_same_wording(pair.a, pair.b) for pair in unsigned]
    return sum(unchanged), len(unchanged)


def damage_to(run: Run, old: DesignResult, new: DesignResult) -> Damage | None:
    """None unless the design collapsed or lost a critical criterion."""
    if old.status not in ("ok", "unjudged"):
        return None
    if new.status == "broken":
        return Damage(new.brief, new.sample, True, [], f"worked in the baseline, and is now broken: {new.reason}")
    # The same rendering cannot have lost anything, whatever a judge says the second time.
    same_rendering = bool(new.rendering) and new.rendering == old.rendering
    criteria = [c for c in run.brief[new.brief].criteria if c.scored and c.id in old.verdicts and c.id in new.verdicts]
    lost = [
        criterion
        for criterion in criteria
        if old.verdicts[criterion.id].met and not (now := new.verdicts[criterion.id]).met
        if not (same_rendering and now.by == "judge")
    ]
    critical = sum(criterion.priority == "critical" for criterion in criteria)
    lost_critical = [criterion.id for criterion in lost if criterion.priority == "critical"]
    # A baseline that could not be evaluated again may have had the same damage, and no record of it.
    if new.damaged and not (old.damaged or same_rendering):
        return Damage(new.brief, new.sample, True, lost_critical, f"is now damaged: {new.damaged}")
    if lost and len(lost) >= COLLAPSED_SHARE * len(criteria):
        reason = f"lost {len(lost)} of its {len(criteria)} criteria ({', '.join(c.id for c in lost)})"
        return Damage(new.brief, new.sample, True, lost_critical, reason)
    if not lost_critical:
        return None
    reason = f"lost {len(lost_critical)} of its {critical} critical criteria ({', '.join(lost_critical)})"
    collapsed = len(lost_critical) >= COLLAPSED_CRITICAL_SHARE * critical
    return Damage(new.brief, new.sample, collapsed, lost_critical, reason)
