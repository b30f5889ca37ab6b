"""Scores a whole run: every model's measures with their intervals, and its rank."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from pytest_dcb.llm.cost import Cost
from pytest_dcb.run import DesignResult, ModelInfo, Role, Run
from pytest_dcb.scores.intervals import Estimate, Floats, TaskSums, bootstrap, pass_rate, percentiles
from pytest_dcb.scores.missing import why_missing
from pytest_dcb.scores.observations import TESTED_MEASURES, observations_of, task_sums_of
from pytest_dcb.scores.overall import MIN_MODELS, Scale, diversity
from pytest_dcb.scores.pairs import Distances, repeat_pairs, rival_designs, rival_pairs, rivals_of, unrelated_pairs
from pytest_dcb.scores.ranks import Rank, lead_sentence, ranks_of
from pytest_dcb.scores.variety import has_unpaired_briefs, variety_of

MEASURES = (*TESTED_MEASURES, "diversity", "overall")
_OVERALL_PARTS = ("originality", "creative_range", "appropriateness")

SumsByMeasure = dict[str, TaskSums]


class ModelScores(Struct, kw_only=True):
    appropriateness: Estimate | None
    critical: Estimate | None
    originality: Estimate | None
    creative_range: Estimate | None
    variety: Estimate | None = None
    diversity: Estimate | None
    overall: Estimate | None = None
    rank: Rank | None = None
    missing: dict[str, str] = {}
    """For each null measure, the reason and the remedy."""
    range_by_archetype: dict[str, Estimate]
    repeat_distinctiveness: Estimate | None
    unrelated_distinctiveness: Estimate | None
    lab: str
    role: Role
    rivals: list[str]
    designs: int
    broken: int
    damaged: int
    errors: int
    missing_designs: int
    """Designs in error, not fully judged or never made. A model with any has no overall score and no rank."""
    decided: float | None
    """The share of the selected criteria that had a rule or a judge. Designs in error are left out."""
    cost: Cost | None
    judge_cost: Cost | None

    def estimate(self, measure: str) -> Estimate | None:
        estimate: Estimate | None = getattr(self, measure)
        return estimate


class Scores(Struct):
    models: dict[str, ModelScores]
    """The subjects, the panel's models and the human reference."""
    overall_relative_to: list[str]
    lead: str = ""
    """One sentence on who leads, and whether that is firm. Empty if fewer than two models are ranked."""
    ranked_by: str = ""
    """The measure that the ranks are of. Empty if there are none."""

    def in_role(self, role: Role) -> dict[str, ModelScores]:
        return {name: scores for name, scores in self.models.items() if scores.role == role}


def shown_measures(run: Run) -> list[str]:
    """The measures that a report has a column for."""
    return [measure for measure in MEASURES if measure != "variety" or has_unpaired_briefs(run)]


def _diversity_of(sums: SumsByMeasure) -> Estimate | None:
    originality, creative_range = sums["originality"], sums["creative_range"]
    if not (originality.tasks and creative_range.tasks):
        return None
    value = diversity(originality.mean, creative_range.mean)
    kept = originality.weights + creative_range.weights > 0
    resampled = diversity(originality.on(kept).resampled(), creative_range.on(kept).resampled())
    low, high = percentiles(resampled, value) if originality.tasks > 1 else (0.0, 1.0)
    return Estimate(value, low, high, originality.n + creative_range.n)


def _range_by_archetype(run: Run, creative_range: TaskSums, pairs_by_task: list[str]) -> dict[str, Estimate]:
    archetype = {brief.task: brief.archetype for brief in run.briefs}
    found = {}
    for name in sorted(set(archetype.values())):
        kept = np.array([archetype[task] == name for task in run.tasks])
        pairs = sum(archetype[task] == name for task in pairs_by_task)
        if estimate := bootstrap(TaskSums(creative_range.totals[kept], creative_range.weights[kept], pairs)):
            found[name] = estimate
    return found


def _total(costs: list[Cost | None]) -> Cost | None:
    return sum(filter(None, costs), Cost()) if any(costs) else None


def _decided_share(designs: list[DesignResult]) -> float | None:
    decided = sum(len(design.verdicts) for design in designs if design.answered)
    skipped = sum(len(design.skipped) for design in designs if design.answered)
    return decided / (decided + skipped) if decided + skipped else None


def _missing_designs(run: Run, model: ModelInfo) -> int:
    """Counted against the designs that the models in its role have between them."""
    peers = run.in_role(model.role)
    wanted = {design.brief for peer in peers for design in run.designs_of[peer.name]}
    if model.role == "subject":
        wanted.update(run.brief)
    own = run.designs_of[model.name]
    return len(wanted - {design.brief for design in own}) + sum(not design.answered for design in own)


def _score_model(run: Run, model: ModelInfo, distances: Distances) -> tuple[ModelScores, SumsByMeasure]:
    own, rivals = run.designs_of[model.name], rivals_of(model, run.models, run.same_lab)
    observations = observations_of(run, own, rival_designs(run, model), distances)
    sums = task_sums_of(run, observations)
    scores = ModelScores(
        appropriateness=pass_rate(sums["appropriateness"]),
        critical=pass_rate(sums["critical"]),
        originality=bootstrap(sums["originality"]),
        creative_range=bootstrap(sums["creative_range"]),
        variety=variety_of(run, own, distances),
        diversity=_diversity_of(sums),
        range_by_archetype=_range_by_archetype(
            run, sums["creative_range"], [observed.task for observed in observations["creative_range"]]
        ),
        repeat_distinctiveness=bootstrap(TaskSums.of(distances.observed(repeat_pairs(run, own)), run.tasks)),
        unrelated_distinctiveness=bootstrap(TaskSums.of(distances.observed(unrelated_pairs(run, own)), run.tasks)),
        lab=model.lab,
        role=model.role,
        rivals=[rival.name for rival in rivals],
        designs=len(own),
        broken=sum(design.status == "broken" for design in own),
        damaged=sum(bool(design.damaged) for design in own),
        errors=sum(design.status in ("error", "stopped") for design in own),
        missing_designs=_missing_designs(run, model),
        decided=_decided_share(own),
        cost=_total([design.cost for design in own]),
        judge_cost=_total([design.judge_cost for design in own]),
    )
    return scores, sums


class _Resampled(NamedTuple):
    """A model's score, and the same score in each resample of the tasks."""

    estimate: Estimate
    draws: Floats
    tasks: int


def _overalls(sums: dict[str, SumsByMeasure], field: list[str], frozen: bool) -> dict[str, _Resampled]:
    """On the tasks that the field covers. A frozen panel's means stay fixed; a run's own are resampled too."""
    covered = np.any([sums[name]["originality"].weights > 0 for name in field], axis=0)
    parts = {name: [own[measure].on(covered) for measure in _OVERALL_PARTS] for name, own in sums.items()}
    parts = {name: own for name, own in parts.items() if all(part.tasks for part in own)}
    if not parts.keys() >= set(field):
        return {}
    points = {name: (diversity(o.mean, r.mean), a.mean) for name, (o, r, a) in parts.items()}
    draws = {name: (diversity(o.resampled(), r.resampled()), a.resampled()) for name, (o, r, a) in parts.items()}

    def scale_of(values: dict[str, tuple[float, float]] | dict[str, tuple[Floats, Floats]]) -> Scale:
        return Scale.of(np.array([values[name][0] for name in field]), np.array([values[name][1] for name in field]))

    scale = scale_of(points)
    resampled_scale = scale if frozen else scale_of(draws)
    found = {}
    for name in parts:
        value, placed = float(scale.place(*points[name])), resampled_scale.place(*draws[name])
        widest = float(scale.place(0.0, 0.0)), float(scale.place(1.0, 1.0))
        low, high = percentiles(placed, value) if covered.sum() > 1 else widest
        found[name] = _Resampled(Estimate(value, low, high, len(field)), placed, int(covered.sum()))
    return found


def _by_one_measure(
    models: dict[str, ModelScores], sums: dict[str, SumsByMeasure]
) -> tuple[str, dict[str, _Resampled]]:
    """What to rank by when there is no overall score: appropriateness, or failing that diversity."""
    rates, diversities = {}, {}
    for name, own in models.items():
        rate, originality, creative_range = (sums[name][part] for part in ("appropriateness", *_OVERALL_PARTS[:2]))
        if own.appropriateness:
            rates[name] = _Resampled(own.appropriateness, rate.resampled(), rate.tasks)
        if own.diversity:
            draws = diversity(originality.resampled(), creative_range.resampled())
            diversities[name] = _Resampled(own.diversity, draws, originality.tasks)
    return ("appropriateness", rates) if len(rates) >= MIN_MODELS else ("diversity", diversities)


def _rank(models: dict[str, ModelScores], measure: str, entrants: dict[str, _Resampled]) -> str:
    """Set each entrant's rank. Returns the sentence on who leads."""
    if len(entrants) < MIN_MODELS:
        return ""
    tasks = min(own.tasks for own in entrants.values())
    values = {name: own.estimate.value for name, own in entrants.items()}
    ranks = ranks_of(values, {name: own.draws for name, own in entrants.items()}, tasks)
    for name, rank in ranks.items():
        models[name].rank = rank
    strengths: dict[str, list[str]] = {}
    parts = ("diversity", "appropriateness") if measure == "overall" else ()
    for part in parts:
        figures = {name: estimate.value for name in entrants if (estimate := models[name].estimate(part))}
        first, second = sorted(figures, key=lambda name: -figures[name])[:2]
        if figures[first] > figures[second] + 1e-9:
            strengths.setdefault(first, []).append(part)
    return lead_sentence(ranks, measure, tasks, strengths)


def score_run(run: Run, distances: Distances | None = None) -> Scores:
    """Every measure that the run allows. `distances` lets a gate or a report reuse the pair scores."""
    distances = distances or Distances()
    scored = run.in_role("subject", "panel", "human")
    # All at once, or each design would be decoded again for every rival.
    distances.of(
        [p for model in scored for p in rival_pairs(run, run.designs_of[model.name], rival_designs(run, model))]
    )
    results = {model.name: _score_model(run, model, distances) for model in scored}
    models = {name: scores for name, (scores, _) in results.items()}
    panel = run.in_role("panel")
    comparable = [model.name for model in (panel if run.panel_caveat else scored)]
    whole = {name: results[name][1] for name in comparable if not models[name].missing_designs}
    field = [
        model.name
        for model in panel or run.in_role("subject")
        if model.name in whole and models[model.name].diversity and models[model.name].appropriateness
    ]
    overalls = _overalls(whole, field, frozen=bool(panel)) if len(field) >= MIN_MODELS else {}
    for model in scored:
        scores = models[model.name]
        scores.overall = overalls[model.name].estimate if model.name in overalls else None
        absent = [measure for measure in MEASURES if scores.estimate(measure) is None]
        scores.missing = {
            measure: why_missing(measure, absent, run, model, len(field), scores.missing_designs) for measure in absent
        }
    # The human reference is no model, and takes no rank.
    contestants = {name: models[name] for name in whole if models[name].role != "human"}
    if overalls:
        measure, entrants = "overall", {name: own for name, own in overalls.items() if name in contestants}
    else:
        measure, entrants = _by_one_measure(contestants, whole)
    lead = _rank(models, measure, entrants)
    if lead and (unranked := [name for name, own in models.items() if not own.rank and own.role != "human"]):
        lead = f"Among the ranked models, {lead} Not ranked: {', '.join(unranked)}."
    return Scores(models, field if overalls else [], lead, measure if lead else "")
