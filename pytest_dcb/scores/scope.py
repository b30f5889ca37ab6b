"""Records how a baseline or a panel was made comparable with a run, and what was left out."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from pytest_dcb.run import DesignResult, ModelInfo, Run
from pytest_dcb.run.comparable import is_enough
from pytest_dcb.scores.observations import criteria_met
from pytest_dcb.scores.pairs import rival_designs, rival_pairs, task_pairs
from pytest_dcb.scores.variety import variety_pairs, working

_LISTED = 12


def listing(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more


class Scope(Struct):
    changes: list[str] = []
    """What has changed since it was saved."""
    evaluated_again: int = 0
    """How many of its designs."""
    run_evaluated_again: bool = False
    """Whether the other side is a saved run too, and had to be evaluated again with it."""
    new_briefs: list[str] = []
    reworded_briefs: list[str] = []
    """With another prompt, viewport, locale or route."""
    dropped_briefs: list[str] = []
    """Those that only it has. Empty if the suite is unchanged, where they are just not selected."""
    now_broken: list[str] = []
    """As `model/brief`, its designs that worked when it was saved and count as broken today."""
    not_evaluated: list[str] = []
    """As `model/brief`, its designs that should have been evaluated again, but whose files are lacking."""
    uncompared_criteria: list[str] = []
    """As `brief/criterion`, those for which such a design has no verdict that still holds."""
    untested: dict[str, list[str]] = {}
    """By its model, the measures of which too little still holds."""

    def notes(self, what: str) -> Iterator[str]:
        """`what` is "baseline" or "panel"."""
        changes = "; ".join(self.changes)
        if self.evaluated_again:
            yield (
                f"{self.evaluated_again} of the {what}'s designs were evaluated again here, so its scores may differ "
                f"from those that it printed. Changed since it was saved: {changes}."
            )
        if self.run_evaluated_again:
            yield "This run's designs were evaluated again too, since it was saved under another set-up than this one."
        if self.not_evaluated:
            yield (
                f"{len(self.not_evaluated)} of the {what}'s designs could not be evaluated again, for lack of their "
                f"files: {listing(self.not_evaluated)}. Its saved verdicts on unchanged criteria are used under the "
                f"same judge, and its similarity under the same scorer. Changed since it was saved: {changes}."
            )
        lists = {
            f"Not compared, since the {what} lacks these briefs": self.new_briefs,
            "Not compared, since these briefs have another prompt, viewport, locale or route": self.reworded_briefs,
            f"Not compared, since only the {what} has these briefs": self.dropped_briefs,
            f"Not compared, since the {what} has no verdict that still holds": self.uncompared_criteria,
            f"These designs of the {what} count as broken today, and are compared with nothing": self.now_broken,
        }
        yield from (f"{heading}: {listing(names)}." for heading, names in lists.items() if names)


def _counts(run: Run, own: list[DesignResult], rivals: list[DesignResult]) -> dict[str, int]:
    """How many verdicts or pairs each measure rests on."""
    met = [criteria_met(run.brief[design.brief], design.verdicts) for design in own]
    return {
        "appropriateness": sum(len(scored) for scored, _ in met),
        "critical": sum(len(critical) for _, critical in met),
        "originality": len(rival_pairs(run, own, rivals)),
        "creative_range": len(task_pairs(run, own)),
        "variety": len(working(variety_pairs(run, own))),
    }


def untested_measures(held: Run, whole: Run, model: ModelInfo, *, rivalled: bool) -> list[str]:
    """The measures for which `held` has under half of what it would have with all its designs, as `whole` has.

    `rivalled` says that the new run brings its own rivals, so that the saved ones do not matter.
    """

    def counts(run: Run) -> dict[str, int]:
        own = run.designs_of[model.name]
        found = _counts(run, own, [] if rivalled else rival_designs(run, model))
        if rivalled:
            found["originality"] = sum(design.signature is not None for design in own)
        return found

    have, wanted = counts(held), counts(whole)
    return [measure for measure in wanted if not is_enough(have[measure], wanted[measure])]
