"""The designs that fail a gate by name, whatever the averages say."""

from collections.abc import Iterator

from pytest_dcb.run import DesignKey, Run
from pytest_dcb.scores.baseline import Comparison


def design_failures(run: Run, model: str, comparison: Comparison | None, max_broken: int | None) -> Iterator[str]:
    own = run.designs_of[model]
    broken = {(d.brief, d.sample): f"is broken: {d.reason}" for d in own if d.status == "broken"}
    broken |= {(d.brief, d.sample): f"is damaged: {d.damaged}" for d in own if d.damaged}
    damage = comparison.damage if comparison else []
    collapsed = {(one.brief, one.sample): one.reason for one in damage if one.collapsed}
    # Without an allowance, only what was already broken or damaged in the baseline is let through.
    if comparison and max_broken is None:
        broken = {key: reason for key, reason in broken.items() if key[0] in comparison.uncompared}
    ruined = broken | collapsed
    count, allowed, remark = len(ruined), max_broken or 0, ""
    if comparison and not comparison.redrawn and collapsed and max_broken and comparison.mended:
        count += comparison.mended
        remark = f", counting {comparison.mended} that were broken or damaged in the baseline and no longer are"
    if count > allowed:
        yield f"{model}: {count} broken, damaged or collapsed designs{remark}, and {allowed} allowed (--dcb-max-broken)"
        yield from (f"{run.name_of(DesignKey(model, *key))} {reason}" for key, reason in ruined.items())
    if comparison and not comparison.redrawn:
        for one in damage:
            if not one.collapsed:
                name = run.name_of(DesignKey(model, one.brief, one.sample))
                yield f"{name} {one.reason}, which cannot be chance, since most designs did not change"
