"""The designs that fail a gate by name, whatever the averages say."""

from collections.abc import Iterator

from pytest_dcb.run import Run
from pytest_dcb.scores.baseline import Comparison


def _design_name(run: Run, model: str, brief: str, sample: int) -> str:
    return f"{model}/{brief}/s{sample}" if run.samples > 1 else f"{model}/{brief}"


def design_failures(run: Run, model: str, comparison: Comparison | None, max_broken: int | None) -> Iterator[str]:
    broken = {(d.brief, d.sample): f"is broken: {d.reason}" for d in run.designs_of[model] if d.status == "broken"}
    damage = comparison.damage if comparison else []
    collapsed = {(one.brief, one.sample): one.reason for one in damage if one.collapsed}
    # Without an allowance, only what was already broken in the baseline is let through.
    if comparison and max_broken is None:
        broken = {key: reason for key, reason in broken.items() if key[0] in comparison.uncompared}
    ruined = broken | collapsed
    count, allowed, remark = len(ruined), max_broken or 0, ""
    if comparison and not comparison.redrawn and collapsed and max_broken and comparison.mended:
        count += comparison.mended
        remark = f", counting {comparison.mended} that were broken in the baseline and now work"
    if count > allowed:
        yield f"{model}: {count} broken or collapsed designs{remark}, and {allowed} allowed (--dcb-max-broken)"
        yield from (f"{_design_name(run, model, *key)} {reason}" for key, reason in ruined.items())
    if comparison and not comparison.redrawn:
        for one in damage:
            if not one.collapsed:
                name = _design_name(run, model, one.brief, one.sample)
                yield f"{name} {one.reason}, which cannot be chance, since most designs did not change"
