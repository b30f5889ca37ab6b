"""A run's scores."""

import numpy as np
from msgspec import Struct

from pytest_dcb.llm.cost import Cost
from pytest_dcb.run import DesignResult, ModelInfo, Role, Run
from pytest_dcb.scores.intervals import Estimate, Floats, Tally, bootstrap, pass_rate, percentiles
from pytest_dcb.scores.missing import why_missing
from pytest_dcb.scores.overall import MIN_MODELS, Scale, diversity
from pytest_dcb.scores.pairs import Distances, repeat_pairs, rival_designs, rival_pairs, rivals_of, unrelated_pairs
from pytest_dcb.scores.tallies import BASE_MEASURES, observations_of, tallies_of

MEASURES = (*BASE_MEASURES, "diversity", "overall")
_OVERALL_PARTS = ("originality", "creative_range", "appropriateness")

Tallies = dict[str, Tally]


class ModelScores(Struct, kw_only=True):
    appropriateness: Estimate | None
    critical: Estimate | None
    originality: Estimate | None
    creative_range: Estimate | None
    diversity: Estimate | None
    overall: Estimate | None = None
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
    errors: int
    decided: float | None
    """The share of the selected criteria that had a rule or a judge."""
    cost: Cost | None
    judge_cost: Cost | None

    def estimate(self, measure: str) -> Estimate | None:
        estimate: Estimate | None = getattr(self, measure)
        return estimate


class Scores(Struct):
    models: dict[str, ModelScores]
    """The subjects, the panel's models and the human reference."""
    overall_relative_to: list[str]

    def in_role(self, role: Role) -> dict[str, ModelScores]:
        return {name: scores for name, scores in self.models.items() if scores.role == role}


def _diversity_of(tallies: Tallies) -> Estimate | None:
    originality, creative_range = tallies["originality"], tallies["creative_range"]
    if not (originality.tasks and creative_range.tasks):
        return None
    value = diversity(originality.mean, creative_range.mean)
    kept = originality.weights + creative_range.weights > 0
    resampled = diversity(originality.on(kept).resampled(), creative_range.on(kept).resampled())
    low, high = percentiles(resampled, value) if originality.tasks > 1 else (0.0, 1.0)
    return Estimate(value, low, high, originality.n + creative_range.n)


def _range_by_archetype(run: Run, creative_range: Tally, pairs_by_task: list[str]) -> dict[str, Estimate]:
    archetype = {brief.task: brief.archetype for brief in run.briefs}
    found = {}
    for name in sorted(set(archetype.values())):
        kept = np.array([archetype[task] == name for task in run.tasks])
        pairs = sum(archetype[task] == name for task in pairs_by_task)
        if estimate := bootstrap(Tally(creative_range.totals[kept], creative_range.weights[kept], pairs)):
            found[name] = estimate
    return found


def _total(costs: list[Cost | None]) -> Cost | None:
    return sum(filter(None, costs), Cost()) if any(costs) else None


def _decided_share(designs: list[DesignResult]) -> float | None:
    decided, skipped = (sum(len(getattr(design, part)) for design in designs) for part in ("verdicts", "skipped"))
    return decided / (decided + skipped) if decided + skipped else None


def _score_model(run: Run, model: ModelInfo, distances: Distances) -> tuple[ModelScores, Tallies]:
    own, rivals = run.designs_of[model.name], rivals_of(model, run.models, run.same_lab)
    observations = observations_of(run, own, rival_designs(run, model), distances)
    tallies = tallies_of(run, observations)
    scores = ModelScores(
        appropriateness=pass_rate(tallies["appropriateness"]),
        critical=pass_rate(tallies["critical"]),
        originality=bootstrap(tallies["originality"]),
        creative_range=bootstrap(tallies["creative_range"]),
        diversity=_diversity_of(tallies),
        range_by_archetype=_range_by_archetype(
            run, tallies["creative_range"], [observed.task for observed in observations["creative_range"]]
        ),
        repeat_distinctiveness=bootstrap(Tally.of(distances.observed(repeat_pairs(run, own)), run.tasks)),
        unrelated_distinctiveness=bootstrap(Tally.of(distances.observed(unrelated_pairs(run, own)), run.tasks)),
        lab=model.lab,
        role=model.role,
        rivals=[rival.name for rival in rivals],
        designs=len(own),
        broken=sum(design.status == "broken" for design in own),
        errors=sum(design.status in ("error", "stopped") for design in own),
        decided=_decided_share(own),
        cost=_total([design.cost for design in own]),
        judge_cost=_total([design.judge_cost for design in own]),
    )
    return scores, tallies


def _overalls(tallies: dict[str, Tallies], field: list[str], frozen: bool) -> dict[str, Estimate]:
    """On the tasks that the field covers. A frozen panel's constants stay fixed; a run's own are resampled too."""
    covered = np.any([tallies[name]["originality"].weights > 0 for name in field], axis=0)
    parts = {name: [own[measure].on(covered) for measure in _OVERALL_PARTS] for name, own in tallies.items()}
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
        if np.isfinite(value := float(scale.place(*points[name]))):
            widest = float(scale.place(0.0, 0.0)), float(scale.place(1.0, 1.0))
            low, high = percentiles(resampled_scale.place(*draws[name]), value) if covered.sum() > 1 else widest
            found[name] = Estimate(value, low, high, len(field))
    return found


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
    field = [
        model.name
        for model in panel or run.in_role("subject")
        if models[model.name].diversity and models[model.name].appropriateness
    ]
    overalls = {}
    if len(field) >= MIN_MODELS:
        comparable = [model.name for model in (panel if run.panel_caveat else scored)]
        overalls = _overalls({name: results[name][1] for name in comparable}, field, frozen=bool(panel))
    for model in scored:
        scores = models[model.name]
        scores.overall = overalls.get(model.name)
        absent = [measure for measure in MEASURES if scores.estimate(measure) is None]
        scores.missing = {measure: why_missing(measure, absent, run, model, len(field)) for measure in absent}
    return Scores(models, field if overalls else [])
