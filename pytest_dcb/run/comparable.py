"""Says which briefs and results of a saved run can be set beside another run's, and what differs between the two."""

from msgspec.structs import replace

from pytest_dcb.run.record import DesignResult, Run
from pytest_dcb.suite import Brief, Criterion


def is_same_brief(a: Brief, b: Brief) -> bool:
    """Whether a design made for one answers the other. Their criteria may differ."""
    return (a.id, a.prompt, a.window, a.locale, a.route) == (b.id, b.prompt, b.window, b.locale, b.route)


def shared_briefs(saved: Run, like: Run) -> list[Brief]:
    """The briefs of `like` that the saved run has too."""
    return [brief for brief in like.briefs if brief.id in saved.brief and is_same_brief(saved.brief[brief.id], brief)]


def is_enough(part: int, whole: int) -> bool:
    """Whether a comparison on `part` of the briefs, criteria or designs can speak for the whole."""
    return 2 * part >= whole


def evaluation_changes(saved: Run, like: Run) -> list[str]:
    """What differs, other than the suite, in how two runs' designs were evaluated."""
    changes = []
    if saved.scorer != like.scorer:
        changes.append(f"the scorer ({saved.scorer}, now {like.scorer})")
    if saved.judging != like.judging:
        changes.append(f"the judge ({saved.judging}, now {like.judging})")
    if saved.rules != like.rules:
        changes.append("the version of pytest-dcb and its rules")
    if saved.browser != like.browser:
        changes.append(f"the browser ({saved.browser}, now {like.browser})")
    if saved.fonts and like.fonts and saved.fonts != like.fonts:
        changes.append("the installed fonts")
    # The profile covers the browser and the fonts too, and our flags change with the version.
    if not changes and saved.profile != like.profile:
        changes.append("the hosts that pages may load from")
    return changes


def _question(criterion: Criterion) -> Criterion:
    """The criterion without what only weighs its verdict."""
    return replace(criterion, category="scope", priority="major", source="explicit")


def unchanged_criteria(old: Brief, new: Brief) -> set[str]:
    """The ids of the criteria that have the same text, condition, rule and steps in both."""
    before = {criterion.id: _question(criterion) for criterion in old.criteria}
    return {criterion.id for criterion in new.criteria if before.get(criterion.id) == _question(criterion)}


def comparable_part(design: DesignResult, saved: Run, like: Run) -> DesignResult:
    """What still holds of a result whose design cannot be evaluated again."""
    # A judge also overrules a rule's no, so under another judge no verdict stands.
    same_judge = saved.judging == like.judging
    standing = unchanged_criteria(saved.brief[design.brief], like.brief[design.brief]) if same_judge else set()
    return replace(
        design,
        verdicts={id: verdict for id, verdict in design.verdicts.items() if id in standing},
        skipped=[id for id in design.skipped if id in standing],
        signature=design.signature if saved.scorer == like.scorer else None,
    )
