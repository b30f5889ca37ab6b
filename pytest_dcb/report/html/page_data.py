"""Builds the JSON of designs, pairs and failures for the HTML report's scripts. Entries link by index."""

from collections.abc import Iterable
from typing import Any

from pytest_dcb.evaluation import display_of
from pytest_dcb.report.blocks import printable
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.run import DesignResult, Run
from pytest_dcb.run.provenance import without_folders
from pytest_dcb.scores.baseline import Comparison
from pytest_dcb.scores.habits import Habits, Sighting
from pytest_dcb.scores.movement import movements
from pytest_dcb.scores.pairs import Pair, repeat_pairs, rival_designs, rival_pairs, task_pairs
from pytest_dcb.similarity import explain
from pytest_dcb.similarity.bands import BANDS, band_for

_NEAREST = 3
_MATCHES = 8
_MOVED = 12
_FLIPS = 200

Json = dict[str, Any]


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_text(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_as_text(inner) for inner in value]
    return printable(value) if isinstance(value, str) else round(value, 4) if isinstance(value, float) else value


class PageData:
    def __init__(self, outcome: Outcome, habits: dict[str, Habits]) -> None:
        self._run = run = outcome.run
        self._distances = outcome.distances
        self.designs: list[DesignResult] = []
        self._numbers: dict[int, int] = {}
        self._briefs = {brief.id: index for index, brief in enumerate(run.briefs)}
        self._models: list[Json] = []
        self._entries: list[Json] = []
        self._pairs: dict[tuple[int, ...], Json] = {}
        for model in run.models:
            self._add_model(model.name, model.role, run.designs_of[model.name])
        for model in (model for model in run.models if model.name in outcome.scores.models):
            own, rivals = run.designs_of[model.name], rival_designs(run, model)
            self._add_nearest("rival", rival_pairs(run, own, rivals), _NEAREST if model.role == "subject" else 1)
            self._add_nearest("repeat", repeat_pairs(run, own), 1)
            for pair in task_pairs(run, own):
                self._add_pair("task", pair.a, pair.b)
        self._habits = [self._habits_entry(name, own) for name, own in habits.items()]
        self._changes = []
        if outcome.gate and outcome.baseline:
            self._changes = [self._change(outcome.baseline, comparison) for comparison in outcome.gate.comparisons]

    def as_json(self, pictures: list[int | None]) -> Json:
        briefs = [
            {
                "id": brief.id,
                "task": brief.task,
                "archetype": brief.archetype,
                "prompt": brief.prompt,
                "viewport": display_of(brief).viewport,
                "locale": brief.locale,
            }
            for brief in self._run.briefs
        ]
        found = {
            "models": self._models,
            "briefs": briefs,
            "designs": [{**entry, "picture": picture} for entry, picture in zip(self._entries, pictures, strict=True)],
            "pairs": list(self._pairs.values()),
            "bands": BANDS if any(pair["band"] for pair in self._pairs.values()) else {},
            "habits": self._habits,
            "changes": self._changes,
        }
        return dict(_as_text(found))

    def _add_model(self, name: str, role: str, designs: Iterable[DesignResult]) -> None:
        for design in designs:
            self._numbers[id(design)] = len(self.designs)
            self.designs.append(design)
            self._entries.append(self._design_entry(design, len(self._models)))
        self._models.append({"name": name, "role": role})

    def _design_entry(self, design: DesignResult, model: int) -> Json:
        unmet = [
            {
                **{name: getattr(criterion, name) for name in ("id", "text", "category", "priority")},
                **{name: getattr(verdict, name) for name in ("evidence", "by", "place", "places", "rule_said")},
                "steps": bool(criterion.steps),
            }
            for criterion in self._run.brief[design.brief].criteria
            if (verdict := design.verdicts.get(criterion.id)) is not None and not verdict.met and verdict.by != "broken"
        ]
        return {
            "model": model,
            "brief": self._briefs[design.brief],
            "sample": design.sample if self._run.samples > 1 else None,
            "status": design.status,
            "reason": without_folders(design.reason),
            "decided": len(design.verdicts),
            "skipped": len(design.skipped),
            "unmet": unmet,
            "palette": design.signature.palette if design.signature else None,
        }

    def _add_nearest(self, kind: str, pairs: list[Pair], most: int) -> None:
        """Explaining every pair would swamp a large run, so each design keeps its nearest."""
        near: dict[int, list[Pair]] = {}
        for _, pair in sorted(zip(self._distances.of(pairs), pairs, strict=True), key=lambda entry: entry[0]):
            near.setdefault(id(pair.a), []).append(pair)
        for own in near.values():
            for pair in own[:most]:
                self._add_pair(kind, pair.a, pair.b)

    def _add_pair(self, kind: str, a: DesignResult, b: DesignResult) -> None:
        ends = self._numbers[id(a)], self._numbers[id(b)]
        if (key := tuple(sorted(ends))) in self._pairs or not (a.signature and b.signature):
            return
        found, left, right = explain(a.signature, b.signature), a.signature.segments, b.signature.segments
        self._pairs[key] = {
            "kind": kind,
            "ends": ends,
            **found.score._asdict(),
            "band": band_for(found.score.similarity, a.signature),
            "matched": len(found.matches),
            "smaller": sum(match.share for match in found.matches[_MATCHES:]),
            "matches": [
                [match.share, left[match.a].label, left[match.a].rect, right[match.b].label, right[match.b].rect]
                for match in found.matches[:_MATCHES]
            ],
        }

    def _habits_entry(self, name: str, habits: Habits) -> Json:
        number = {(design.brief, design.sample): self._numbers[id(design)] for design in self._run.designs_of[name]}

        def seen(sightings: list[Sighting]) -> list[Any]:
            return [[number[sighting.brief, sighting.sample], sighting.rect] for sighting in sightings]

        return {
            "model": name,
            "briefs": habits.briefs,
            "layouts": habits.effective_layouts,
            "compositions": [{"label": one.label, "seen": seen(one.sightings)} for one in habits.compositions],
            "palettes": [
                {"label": one.label, "palette": one.palette, "seen": seen(one.sightings)} for one in habits.palettes
            ],
        }

    def _change(self, baseline: Run, comparison: Comparison) -> Json:
        before, after = baseline.designs_of[comparison.baseline_model], self._run.designs_of[comparison.model]
        moved = [m for m in movements(self._run, before, after, self._distances) if m.distance > 1e-9]
        shown = moved[:_MOVED]
        # Of several samples, the first working one stands for its side.
        old, new = ({d.brief: d for d in reversed(side) if d.signature} for side in (before, after))
        self._add_model(comparison.baseline_model, "baseline", [old[movement.brief] for movement in shown])
        entries = []
        for movement in shown:
            ends = old[movement.brief], new[movement.brief]
            self._add_pair("baseline", *ends)
            numbers = [self._numbers[id(design)] for design in ends]
            entries.append(
                {"ends": numbers, "distance": movement.distance, "noise": movement.noise, "band": movement.band}
            )
        flips = [
            {name: getattr(flip, name) for name in ("brief", "criterion", "priority", "text", "met", "evidence")}
            for flip in comparison.flips[:_FLIPS]
        ]
        totals = {"movedInAll": len(moved), "flipsInAll": len(comparison.flips)}
        return {"model": comparison.model, "moved": entries, "flips": flips, **totals}
