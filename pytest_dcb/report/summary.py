"""Builds the summary of a run for the terminal and for Markdown: scores, cost, failures and notes."""

from collections import Counter
from collections.abc import Iterable, Iterator

from pytest_dcb.llm.cost import Cost
from pytest_dcb.report.blocks import Block, Bullet, Heading, Line, Table
from pytest_dcb.report.changes import gate_blocks
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.run import DesignResult, Run
from pytest_dcb.scores.intervals import Estimate
from pytest_dcb.scores.measures import ModelScores, Scores, shown_measures
from pytest_dcb.scores.rank_correlation import published_agreement

TITLE = "Design Creativity Bench"
REFERENCE_LAB = "anthropic"

_LISTED = 5


def figure(estimate: Estimate | None, measure: str = "") -> str:
    """An estimate as text, such as `0.912 [0.88, 0.94]`."""
    if estimate is None:
        return "n/a"
    value, ends = (".1f", ".0f") if measure == "overall" else (".3f", ".2f")
    return f"{estimate.value:{value}} [{estimate.low:{ends}}, {estimate.high:{ends}}]"


def ranked(scores: Scores) -> list[tuple[str, ModelScores]]:
    """The models, best first. Those with missing designs come last."""

    def rank(entry: tuple[str, ModelScores]) -> list[float]:
        own = entry[1]
        figures = [-part.value if part else float("inf") for part in (own.overall, own.appropriateness, own.diversity)]
        return [own.missing_designs > 0, figures[0], own.rank.value if own.rank else float("inf"), *figures[1:]]

    return sorted(scores.models.items(), key=rank)


def scope_of(run: Run) -> str:
    """One line that says which suite, briefs, scorer and judge the run used."""
    version = f" v{run.suite.version}" if run.suite.version else ""
    suite = f"{run.suite.name}{version} ({run.suite.hash})"
    extent = f"{len(run.briefs)} of {run.suite.briefs} briefs"
    parts = [f"Suite {suite}", f"a subset, {extent}" if run.subset else extent]
    if run.stopped_early:
        parts.append(f"stopped early, after {len(run.tasks)} of {run.planned_tasks} tasks")
    if run.shard:
        parts.append(f"shard {run.shard[0]}/{run.shard[1]}")
    if run.samples > 1:
        parts.append(f"{run.samples} samples")
    return f"{', '.join(parts)}. Scorer {run.scorer}. Judge {run.judging}."


def unchecked_critical(run: Run, designs: Iterable[DesignResult]) -> tuple[int, int]:
    """How many of these designs' critical criteria went unchecked for want of a judge, and how many they have.

    A criterion counts once, however many models and samples answered its brief.
    """
    skipped, selected = set(), set()
    for design in (design for design in designs if design.answered):
        for criterion in run.brief[design.brief].criteria:
            if criterion.priority != "critical":
                continue
            if criterion.id in design.skipped:
                skipped.add((design.brief, criterion.id))
            elif criterion.id in design.verdicts:
                selected.add((design.brief, criterion.id))
    return len(skipped), len(skipped | selected)


def unchecked_sentence(run: Run) -> str:
    """Empty if every critical criterion was checked."""
    designs = [design for model in run.in_role("subject") for design in run.designs_of[model.name]]
    unchecked, total = unchecked_critical(run, designs)
    if not unchecked:
        return ""
    return f"{unchecked} of the {total} critical criteria went unchecked, and count in no score: set --dcb-judge."


def _row_label(name: str, own: ModelScores) -> str:
    remarks: list[str] = [own.role] if own.role != "subject" and own.role not in name else []
    if own.missing_designs:
        remarks.append(f"{own.missing_designs} missing")
    return f"{name} ({', '.join(remarks)})" if remarks else name


def _leaderboard(scores: Scores, measures: list[str]) -> Table:
    header = ["model", *(measure.replace("_", " ") for measure in measures)]
    rows = []
    for name, own in ranked(scores):
        rows.append([_row_label(name, own), *(figure(own.estimate(measure), measure) for measure in measures)])
        if scores.lead:
            rows[-1].append(str(own.rank or "not ranked"))
    return Table([*header, "rank"] if scores.lead else header, rows)


def _details(subjects: dict[str, ModelScores]) -> Iterator[Block]:
    archetypes = sorted({name for own in subjects.values() for name in own.range_by_archetype})
    if len(archetypes) > 1:
        yield Heading("Creative range by archetype")
        cells = {name: [own.range_by_archetype.get(kind) for kind in archetypes] for name, own in subjects.items()}
        rows = [[name, *(f"{cell.value:.3f}" if cell else "n/a" for cell in row)] for name, row in cells.items()]
        yield Table(["model", *archetypes], rows)
    if repeats := {name: own.repeat_distinctiveness for name, own in subjects.items() if own.repeat_distinctiveness}:
        yield Heading("Distinctiveness of repeats of one brief")
        yield from (Bullet(f"{name}: {figure(estimate)}") for name, estimate in repeats.items())


def _dollars(cost: Cost | None, share: int = 1) -> str:
    return "" if cost is None else "unknown" if cost.dollars is None else f"${cost.dollars / share:,.2f}"


def _costs(subjects: dict[str, ModelScores]) -> Iterator[Block]:
    rows = []
    for name, own in subjects.items():
        if own.cost or own.judge_cost:
            cost, count = own.cost or Cost(), max(own.designs - own.errors, 1)
            each = [f"{(cost.input_tokens + cost.output_tokens) / count:,.0f}", f"{cost.seconds / count:.0f} s"]
            rows.append([name, _dollars(own.cost), _dollars(own.cost, count), *each, _dollars(own.judge_cost)])
    if rows:
        yield Heading("Estimated cost, cached designs included")
        yield Table(["model", "designs", "a design", "tokens a design", "time a design", "judge"], rows)


def _listed(heading: str, faults: list[str]) -> Iterator[Block]:
    if faults:
        yield Heading(heading, "bad")
        yield from map(Bullet, faults[:_LISTED])
    if len(faults) > _LISTED:
        yield Bullet(f"and {len(faults) - _LISTED} more")


def _failures(run: Run) -> Iterator[Block]:
    designs = [design for model in run.in_role("subject") for design in run.designs_of[model.name]]
    broken = [f"{run.name_of(design.key)}: {design.reason}" for design in designs if design.status == "broken"]
    yield from _listed(f"Broken designs: {len(broken)}, unmet on every criterion and compared with no other", broken)
    damaged = [f"{run.name_of(design.key)}: {design.damaged}" for design in designs if design.damaged]
    yield from _listed(f"Damaged designs: {len(damaged)}, which count as 0 in originality, range and variety", damaged)
    unmet = [
        (design, criterion)
        for design in designs
        if design.status != "broken"
        for criterion in run.brief[design.brief].criteria
        if criterion.id in design.verdicts and not design.verdicts[criterion.id].met
    ]
    if unmet:
        kinds = Counter(criterion.category for _, criterion in unmet).most_common()
        yield Heading(f"Commonest failures ({', '.join(f'{count} {category}' for category, count in kinds)})")
        counts = Counter((design.brief, c.id, c.priority, c.text) for design, c in unmet)
        worst = sorted(counts.items(), key=lambda entry: (-entry[1], entry[0][2], entry[0]))[:_LISTED]
        yield from (Bullet(f"{n} x {brief}/{id} ({priority}): {text}") for (brief, id, priority, text), n in worst)
    decided_by_both = [
        (design, id, verdict)
        for design in designs
        for id, verdict in design.verdicts.items()
        if verdict.rule_said is not None
    ]
    if disputed := [(design, id, v) for design, id, v in decided_by_both if v.rule_said != v.met]:
        yield Heading(
            f"The judge and the rules disagree on {len(disputed)} of the {len(decided_by_both)} that both saw"
        )
        for design, id, verdict in disputed[:_LISTED]:
            yield Bullet(
                f"{design.model}/{design.brief}/{id}: judge {'yes' if verdict.met else 'no'}, {verdict.evidence}"
            )


def notes_on(run: Run, scores: Scores) -> Iterator[str]:
    """The caveats that a reader needs to interpret the scores."""
    subjects = scores.in_role("subject")
    missing: dict[tuple[str, str], list[str]] = {}
    for name, own in subjects.items():
        for entry in own.missing.items():
            missing.setdefault(entry, []).append(name)
    for (measure, reason), names in missing.items():
        whose = "" if len(names) == len(subjects) else f" of {', '.join(names)}"
        if measure in shown_measures(run):
            yield f"No {measure.replace('_', ' ')}{whose}: {reason}"
    if any(own.variety for own in subjects.values()):
        yield "Variety is how different a model's designs are from brief to brief. A broken design lowers it."
    for name in subjects:
        if run.complete and (count := len({design.brief for design in run.designs_of[name]})) < len(run.briefs):
            yield f"{name} has only {count} of the run's {len(run.briefs)} briefs, and is scored on those alone."
    if shares := [own.decided for own in subjects.values() if own.decided is not None and own.decided < 1]:
        yield f"Rules decided {min(shares):.0%} of the criteria. The rest were skipped for all models: set --dcb-judge."
    if rivals := {name: own.damaged for name, own in scores.models.items() if own.damaged and name not in subjects}:
        counts = ", ".join(f"{name} ({count})" for name, count in rivals.items())
        yield f"Damaged designs, which are no rivals and count as 0 in their own originality and range: {counts}."
    yield from run.panel_notes
    if scores.overall_relative_to:
        frozen = "the frozen panel, " if run.in_role("panel") else ""
        yield f"Overall is relative to {frozen}{', '.join(scores.overall_relative_to)}: their mean is 50."
    for reference in run.in_role("reference"):
        users = {name: own for name, own in subjects.items() if reference.name in own.rivals}
        yield (
            f"Originality of {', '.join(users)} is against example:reference: one model's designs "
            "(Anthropic's Claude wrote them), not the paper's panel."
        )
        if same_lab := [name for name, own in users.items() if own.lab.casefold() == REFERENCE_LAB]:
            yield f"{', '.join(same_lab)} shares a lab with example:reference, which may lower its originality."
    others = [model.name for model in run.in_role("subject") if not model.published_prompt]
    if others and any(model.published_prompt for model in run.in_role("panel")):
        yield (
            f"The panel had the authors' prompt, and this run did not give it to {', '.join(others)}. "
            "A difference from the panel may come from the prompt."
        )
    if agreement := published_agreement(run, scores):
        yield f"Our ranking of the panel by diversity against the authors': Spearman {figure(agreement)}."
    if losses := Counter(loss for name in subjects for design in run.designs_of[name] for loss in design.losses):
        listed = ", ".join(f"{loss} ({count})" for loss, count in losses.most_common(_LISTED))
        yield f"Scored without: {listed}."


def summary_of(outcome: Outcome) -> list[Block]:
    run, scores = outcome.run, outcome.scores
    blocks: list[Block] = [Line(scope_of(run))]
    if scores.models:
        blocks += [Heading("Scores, with 95% intervals"), _leaderboard(scores, shown_measures(run))]
    if scores.lead:
        blocks.append(Line(scores.lead))
    # A gate's verdict lists them.
    if not outcome.gate and (unchecked := unchecked_sentence(run)):
        blocks.append(Line(unchecked, "warning"))
    subjects = scores.in_role("subject")
    blocks += [*_details(subjects), *_costs(subjects), *_failures(run)]
    if notes := list(notes_on(run, scores)):
        blocks += [Heading("Notes"), *map(Bullet, notes)]
    if run.gaps:
        blocks += [Heading("The run is incomplete", "bad"), *(Bullet(gap, "bad") for gap in run.gaps)]
    return blocks + (gate_blocks(outcome.gate) if outcome.gate else [])
