"""Builds the JSON of designs, pairs and failures for the HTML report's scripts. Entries link by index."""

from collections.abc import Iterable
from typing import Any

from pytest_dcb.display import is_phone
from pytest_dcb.evaluation import display_of
from pytest_dcb.report.before import why_before_differs
from pytest_dcb.report.blocks import printable
from pytest_dcb.report.html.findings import Json, change_entry, finding_entry
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.run import DesignResult, Run
from pytest_dcb.run.provenance import without_folders
from pytest_dcb.scores.alike import most_alike
from pytest_dcb.scores.baseline import Comparison, PairedDesigns
from pytest_dcb.scores.design_changes import design_changes
from pytest_dcb.scores.habits import Habits, Sighting
from pytest_dcb.scores.movement import movements
from pytest_dcb.scores.pairs import Pair, repeat_pairs, rival_designs, rival_pairs, task_pairs
from pytest_dcb.similarity import explain
from pytest_dcb.similarity.bands import BANDS, band_for

_NEAREST = 3
_MATCHES = 8
_ALIKE = 30
_PICTURED = 48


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
        if outcome.gate and (baseline := outcome.baseline):
            self._changes = [self._comparison_entry(outcome, baseline, one) for one in outcome.gate.comparisons]

    def as_json(self, pictures: list[int | None]) -> Json:
        briefs = [
            {
                "id": brief.id,
                "task": brief.task,
                "archetype": brief.archetype,
                "prompt": brief.prompt,
                "viewport": display_of(brief).viewport,
                "phone": is_phone(brief.window),
                "locale": brief.locale,
                "asks": sorted({(criterion.category, criterion.priority) for criterion in brief.criteria}),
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
            "unrunTasks": max(self._run.planned_tasks - len(self._run.tasks), 0),
        }
        return dict(_as_text(found))

    def _add_model(self, name: str, role: str, designs: Iterable[DesignResult]) -> None:
        for design in designs:
            self._numbers.setdefault(id(design), len(self.designs))
            self.designs.append(design)
            self._entries.append(self._design_entry(design, len(self._models)))
        self._models.append({"name": name, "role": role})

    def _design_entry(self, design: DesignResult, model: int) -> Json:
        unmet = [
            finding_entry(criterion, verdict)
            for criterion in self._run.brief[design.brief].criteria
            if (verdict := design.verdicts.get(criterion.id)) is not None and not verdict.met and verdict.by != "broken"
        ]
        return {
            "model": model,
            "brief": self._briefs[design.brief],
            "sample": design.sample if self._run.samples > 1 else None,
            "status": design.status,
            "reason": without_folders(design.reason),
            "damaged": design.damaged,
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
            "alike": self._alike_entry(name),
            "compositions": [{"label": one.label, "seen": seen(one.sightings)} for one in habits.compositions],
            "palettes": [
                {"label": one.label, "palette": one.palette, "seen": seen(one.sightings)} for one in habits.palettes
            ],
        }

    def _alike_entry(self, name: str) -> Json:
        alike = most_alike(self._run.designs_of[name])
        shown = alike.pairs[:_ALIKE]
        for pair in shown:
            self._add_pair("own", pair.a, pair.b)
        return {
            "pairs": [[self._numbers[id(pair.a)], self._numbers[id(pair.b)]] for pair in shown],
            "groups": [[self._numbers[id(design)] for design in group] for group in alike.groups],
            "threshold": alike.threshold,
            "scored": len(alike.pairs),
            "possible": alike.possible,
        }

    def _comparison_entry(self, outcome: Outcome, baseline: Run, comparison: Comparison) -> Json:
        run, distances = self._run, self._distances
        (earlier,) = (model for model in baseline.models if model.name == comparison.baseline_model)
        (model,) = (model for model in run.models if model.name == comparison.model)
        sides = PairedDesigns.of(baseline, earlier, run, model, distances)
        changes = design_changes(run, sides, comparison, distances)
        # Each costs a screenshot, which the store may not have.
        pictured = [change for change in changes if change.kind not in ("unchanged", "still broken")][:_PICTURED]
        self._add_model(earlier.name, "baseline", {id(change.before): change.before for change in pictured}.values())
        # The gate's designs may be copies, cut down to the criteria that both sides have.
        own = {design.key: design for design in run.designs_of[model.name]}
        noise = {one.brief: one.noise for one in movements(run, sides.before, sides.after, distances)}
        entries = []
        for change in changes:
            after, before = own.pop(change.after.key), None
            if any(change is one for one in pictured):
                before = self._numbers[id(change.before)]
                self._add_pair("baseline", change.before, after)
            entry = change_entry(change, noise.get(after.brief), pictured=before is not None)
            entries.append({"before": before, "after": self._numbers[id(after)], **entry})
        return {
            "model": run.models.index(model),
            "runs": comparison.baseline_runs,
            "redrawn": comparison.redrawn,
            "designs": entries,
            "uncompared": [self._numbers[id(design)] for design in own.values()],
            "before": why_before_differs(outcome, sides, comparison)._asdict(),
        }
