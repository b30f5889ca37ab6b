"""Words what the HTML report opens with: who leads, by what and how firmly, and what got worse since the baseline."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pytest_dcb.report.html.definitions import TITLES, band_at, has_bands
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.report.summary import ranked
from pytest_dcb.run import Run
from pytest_dcb.scores.baseline import Comparison
from pytest_dcb.scores.gate import GateVerdict
from pytest_dcb.scores.measures import ModelScores, shown_measures
from pytest_dcb.scores.observations import criteria_met
from pytest_dcb.scores.overall import PUBLISHED_SCALE, diversity
from pytest_dcb.scores.ranks import MIN_TASKS

_LISTED = 3
_SMALLEST_SHOWN = 0.0005
_REPEATS = {
    "same design": ("Yes", "the same design"),
    "variation": ("Yes", "variations of one design"),
    "related": ("Somewhat", "related designs"),
    "different": ("No", "different designs"),
}


class Fact(NamedTuple):
    question: str
    text: str


class Answer(NamedTuple):
    headline: str
    firm: bool | None
    """None if no model leads alone."""
    facts: list[Fact]
    remarks: list[str]


def _listed(words: Sequence[str], conjunction: str = "and") -> str:
    """
    >>> _listed("abc"), _listed("abcde", "or")
    ('a, b and c', 'a, b, c or 2 others')
    """
    if len(words) > _LISTED + 1:
        words = [*words[:_LISTED], f"{len(words) - _LISTED} others"]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else words[0]


def _counted(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}"


def _value(own: ModelScores, measure: str) -> float:
    estimate = own.estimate(measure)
    assert estimate is not None
    return estimate.value


def _shown(value: float, measure: str) -> str:
    return f"{value:.1f}" if measure == "overall" else f"{value:.3f}"


def _criteria(run: Run, model: str) -> tuple[int, int]:
    """How many scored criteria the model's designs meet, and how many were checked."""
    designs = [design for design in run.designs_of[model] if design.answered]
    checked = [met for design in designs for met in criteria_met(run.brief[design.brief], design.verdicts)[0]]
    return sum(checked), len(checked)


def _margin(models: dict[str, ModelScores], first: str, second: str, measure: str) -> str:
    high, low = _value(models[first], measure), _value(models[second], measure)
    figures = f"{_shown(high, measure)}, against {_shown(low, measure)} for {second}"
    if _shown(high, measure) == _shown(low, measure):
        return f"Almost nothing: it scores {figures}."
    return f"It scores {figures}."


def _effect(part: str, gap: float) -> float:
    """How many points of the overall score a gap in one of its parts is worth."""
    gaps = {"originality": 0.0, "creative_range": 0.0, "appropriateness": 0.0, part: gap}
    moved = PUBLISHED_SCALE.place(diversity(gaps["originality"], gaps["creative_range"]), gaps["appropriateness"])
    return abs(float(moved - PUBLISHED_SCALE.place(0.0, 0.0)))


def _reasons(outcome: Outcome, first: str, second: str) -> Iterator[str]:
    """How the leader differs from the runner-up in each part of the score, the part that counts most first."""
    models, measure = outcome.scores.models, outcome.scores.ranked_by
    parts = ["originality", "creative_range"] if measure != "appropriateness" else []
    if measure != "diversity":
        parts.append("appropriateness")
    parts.sort(key=lambda part: -_effect(part, _value(models[first], part) - _value(models[second], part)))
    sides: dict[str, list[str]] = {"Ahead": [], "Behind": [], "Level": []}
    for part in parts:
        own, other, title = _value(models[first], part), _value(models[second], part), TITLES[part].lower()
        if abs(own - other) < 1e-9:
            sides["Level"].append(title)
            continue
        figures = f"{own:.3f} against {other:.3f}"
        if part == "appropriateness":
            (met, checked), (theirs, their_checked) = _criteria(outcome.run, first), _criteria(outcome.run, second)
            # Counts show a lead that hangs on one criterion. But designs weigh alike, so counts can disagree with it.
            if checked == their_checked and (met - theirs) * (own - other) > 0:
                figures = f"{met} of {checked} criteria met, against {theirs}"
        sides["Ahead" if own > other else "Behind"].append(f"{title} ({figures})")
    yield from (f"{side} on {_listed(found)}." for side, found in sides.items() if found)


def _firmness(outcome: Outcome, leader: str) -> tuple[bool, str]:
    ranks = {name: own.rank for name, own in ranked(outcome.scores) if own.rank}
    if ranks[leader].worst == 1:
        return True, "Yes. It stays first when the tasks are drawn again at random, in at least 95% of draws."
    if (tasks := len(outcome.run.tasks)) < MIN_TASKS:
        return False, f"No. A firm lead takes at least {MIN_TASKS} tasks, and this run has {tasks}."
    contenders = [name for name, rank in ranks.items() if rank.best == 1 and name != leader] or ["another model"]
    return False, f"No. On other tasks, {_listed(contenders, 'or')} could be first."


def _standings(outcome: Outcome) -> Iterator[str]:
    """Where the user's models stand in a panel, and which models took no part."""
    models = dict(ranked(outcome.scores))
    field = sum(own.rank is not None for own in models.values())
    if outcome.run.in_role("panel"):
        for name, own in models.items():
            if own.role == "subject" and (rank := own.rank) and rank.value > 1:
                spread = (
                    f", and could rank {rank.best} to {rank.worst} on other tasks" if rank.best < rank.worst else ""
                )
                yield f"Your model {name} ranks {rank.value} of {field}{spread}."
    if unranked := [name for name, own in models.items() if not own.rank and own.role != "human"]:
        yield f"Not ranked, so it may be better or worse: {_listed(unranked)}. The notes below say why."


def _lead(outcome: Outcome) -> Answer:
    models, measure = outcome.scores.models, outcome.scores.ranked_by
    places = {name: own.rank.value for name, own in models.items() if own.rank}
    order = sorted(places, key=lambda name: places[name])
    leaders, (first, second) = [name for name in order if places[name] == 1], order[:2]
    where, remarks = "overall" if measure == "overall" else f"on {measure}", list(_standings(outcome))
    if len(leaders) > 1:
        remarks.insert(0, f"Each scores {_shown(_value(models[first], measure), measure)}.")
        return Answer(f"{_listed(leaders)} tie for first place {where}", None, [], remarks)
    firm, firmness = _firmness(outcome, first)
    facts = [
        Fact("By how much?", _margin(models, first, second, measure)),
        Fact("Why?", " ".join(_reasons(outcome, first, second))),
        Fact("Is the lead firm?", firmness),
    ]
    return Answer(f"{first} leads {where}", firm, facts, remarks)


def _alone(run: Run, name: str, own: ModelScores) -> Answer:
    def apart(measure: str, whose: str) -> str:
        if (estimate := own.estimate(measure)) is None:
            return f"Not measured: {own.missing[measure]}"
        figure = f"{TITLES[measure]} is {estimate.value:.3f}"
        if own.damaged:
            are = "is damaged and counts" if own.damaged == 1 else "are damaged and count"
            return f"{figure}. Read it with care: {own.damaged} of its {own.designs} designs {are} as 0."
        if not has_bands(run):
            return f"{figure}, where 0 is one design and 1 is nothing in common."
        reply, words = _REPEATS[band_at(estimate)]
        return f"{reply}. {figure}: on average, {whose} are {words}."

    met, checked = _criteria(run, name)
    if own.appropriateness:
        meets = f"Appropriateness is {own.appropriateness.value:.3f}."
        if own.critical:
            meets += f" Critical met is {own.critical.value:.3f}."
        if own.broken:
            meets += f" {own.broken} of its {own.designs} designs {'is' if own.broken == 1 else 'are'} broken."
    else:
        meets = f"Not measured: {own.missing['appropriateness']}"
    if not own.creative_range and "variety" in shown_measures(run):
        repeats = apart("variety", "its designs of any two briefs")
    else:
        repeats = apart("creative_range", "its designs of two similar briefs")
    facts = [
        Fact("Does it meet the briefs?", meets),
        Fact("Is it like other models?", apart("originality", "its design and a rival’s")),
        Fact("Does it repeat itself?", repeats),
    ]
    headline = (
        f"{name} meets {met} of the {checked} criteria checked" if checked else f"No criterion of {name} was checked"
    )
    return Answer(headline, None, facts, [])


def answer_of(outcome: Outcome) -> Answer:
    if outcome.scores.lead:
        return _lead(outcome)
    subjects = outcome.scores.in_role("subject")
    if len(subjects) == 1:
        return _alone(outcome.run, *next(iter(subjects.items())))
    reason = "A ranking needs two models that have all their designs and a score. The notes below say what is missing."
    return Answer("No model can be ranked", None, [], [reason])


def _losses(comparison: Comparison) -> Iterator[str]:
    for change in sorted(comparison.changes, key=lambda change: (not change.failed, change.change.value)):
        fall = f"{TITLES[change.measure]} fell from {change.before:.3f} to {change.after:.3f}"
        if change.failed:
            yield f"{fall}."
        elif change.change.value <= -_SMALLEST_SHOWN:
            yield f"{fall}, which is within the drop allowed."
    if collapsed := sum(damage.collapsed for damage in comparison.damage):
        yield f"{_counted(collapsed, 'design', 'designs')} broke, became damaged or lost much of the brief."
    if lost := [flip for flip in comparison.flips if not flip.met]:
        critical, briefs = sum(flip.priority == "critical" for flip in lost), len({flip.brief for flip in lost})
        yield (
            f"It lost {_counted(len(lost), 'criterion', 'criteria')} ({critical or 'none'} critical) "
            f"in {_counted(briefs, 'brief', 'briefs')}, and gained {len(comparison.flips) - len(lost) or 'none'}."
        )


def what_got_worse(gate: GateVerdict) -> list[Fact]:
    """An entry for each model that lost anything since the baseline, those with a failed measure first."""
    found, unharmed = [], []
    for comparison in sorted(gate.comparisons, key=lambda one: not any(change.failed for change in one.changes)):
        if losses := "\n".join(_losses(comparison)):
            found.append(Fact(f"What got worse in {comparison.model}", losses))
        elif comparison.changes:
            unharmed.append(comparison.model)
    # A gate that failed may have had too little to compare.
    if unharmed and gate.passed:
        found.append(
            Fact(f"Nothing got worse in {_listed(unharmed)}", "No tested measure fell, and no criterion was lost.")
        )
    return found
