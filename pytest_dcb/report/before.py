"""Explains why a measure's "Before" is not the figure that the baseline has by itself."""

from collections.abc import Iterator
from typing import NamedTuple

from pytest_dcb.report.outcome import Outcome
from pytest_dcb.run import DesignResult, Run
from pytest_dcb.scores.baseline import Comparison, PairedDesigns
from pytest_dcb.scores.observations import observations_of, task_sums_of
from pytest_dcb.scores.pairs import Distances, rival_designs
from pytest_dcb.scores.variety import variety_of


class BeforeDiffers(NamedTuple):
    figures: list[tuple[str, str, str]]
    """The measure, the baseline's own figure and "Before", wherever the two print differently."""
    reasons: list[str]


def _own_figures(saved: Run, sides: PairedDesigns, distances: Distances) -> dict[str, float]:
    own = saved.designs_of[sides.earlier.name]
    sums = task_sums_of(saved, observations_of(saved, own, rival_designs(saved, sides.earlier), distances))
    figures = {measure: one.mean for measure, one in sums.items() if one.tasks}
    if variety := variety_of(saved, own, distances):
        figures["variety"] = variety.value
    return figures


def _selection_reasons(run: Run, saved: Run, sides: PairedDesigns) -> Iterator[str]:
    own = saved.designs_of[sides.earlier.name]
    compared, whole = {design.brief for design in sides.before}, {design.brief for design in own}
    if compared != whole:
        cause = "This run stopped early" if run.stopped_early else "The two runs do not have the same briefs"
        yield f"{cause}, so only {len(compared)} of the baseline's {len(whole)} briefs are compared."
    answered = {design.brief for design in sides.after if design.answered}
    had = {(design.brief, id) for design in own if design.brief in answered for id in design.verdicts}
    if left_out := had - {(design.brief, id) for design in sides.before for id in design.verdicts}:
        yield f"This run did not check {len(left_out)} of the baseline's {len(had)} criteria, so they are left out."


def _pool_reasons(saved: Run, comparison: Comparison) -> Iterator[str]:
    if comparison.baseline_runs < saved.pooled:
        yield (
            f"The baseline is a pool of {saved.pooled} runs. This run repeats the designs of one of them, "
            "and is compared with that one alone."
        )
    elif saved.pooled > 1:
        yield f"The baseline is a pool of {saved.pooled} runs. Before is their mean, and each run printed its own."


def _rival_reasons(saved: Run, sides: PairedDesigns) -> Iterator[str]:
    briefs = {design.brief for design in sides.before}

    def shown(rivals: list[DesignResult]) -> set[tuple[str, str, str]]:
        return {(d.model, d.brief, d.digest) for d in rivals if d.brief in briefs and d.signature}

    then, now = shown(rival_designs(saved, sides.earlier)), shown(sides.rivals)
    if then != now:
        old, new = (", ".join(sorted({model for model, _, _ in side})) for side in (then, now))
        change = "Their designs have changed" if old == new else f"The baseline's were: {old}"
        yield f"Both sides' originality is measured against the same rivals: {new}. {change}."


def _failure_reasons(sides: PairedDesigns) -> Iterator[str]:
    worked = {design.brief for design in sides.before if design.signature}
    if broken := sum(design.status == "broken" and design.brief in worked for design in sides.after):
        yield (
            f"{broken} of this run's designs {'is' if broken == 1 else 'are'} broken. Similarity is compared only "
            "where both sides work, so the baseline's designs of those briefs are left out of it too."
        )
    if errors := sum(not design.answered for design in sides.after):
        yield (
            f"{errors} of this run's designs {'is' if errors == 1 else 'are'} in error. "
            "What could not be checked now is left out of Before too."
        )


def why_before_differs(outcome: Outcome, sides: PairedDesigns, comparison: Comparison) -> BeforeDiffers:
    """Empty if every figure is the baseline's own, and the baseline is one run."""
    if (saved := outcome.saved_baseline or outcome.baseline) is None:
        return BeforeDiffers([], [])
    own = _own_figures(saved, sides, outcome.distances)
    both = [(c.measure, f"{own[c.measure]:.3f}", f"{c.before:.3f}") for c in comparison.changes if c.measure in own]
    figures = [(measure, printed, before) for measure, printed, before in both if printed != before]
    reasons = list(_pool_reasons(saved, comparison))
    if figures:
        if outcome.gate and outcome.gate.scope:
            reasons += outcome.gate.scope.notes("baseline")
        reasons += _selection_reasons(outcome.run, saved, sides)
        if any(measure == "originality" for measure, _, _ in figures):
            reasons += _rival_reasons(saved, sides)
        reasons += _failure_reasons(sides)
        if not reasons:
            reasons.append("Before counts only the designs and pairs that both runs have, task by task.")
    return BeforeDiffers(figures, reasons)
