"""Writes the results as JSON, for `--dcb-json`. docs/results.md describes the format."""

from typing import Any

import msgspec

from pytest_dcb.report.insights import Insights
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.run import DesignResult
from pytest_dcb.scores.habits import Habits, Sighting
from pytest_dcb.scores.rank_correlation import published_agreement

FORMAT = 1


def _design(design: DesignResult) -> dict[str, Any]:
    names = ("model", "brief", "sample", "status", "reason", "damaged", "path", "skipped", "losses")
    return {
        **{name: getattr(design, name) for name in (*names, "cost", "judge_cost")},
        "met": [id for id, verdict in design.verdicts.items() if verdict.met],
        "unmet": {id: {"evidence": v.evidence, "by": v.by} for id, v in design.verdicts.items() if not v.met},
        "disputed": [id for id, verdict in design.verdicts.items() if verdict.rule_said not in (None, verdict.met)],
    }


def _habits(habits: Habits) -> dict[str, Any]:
    def briefs(sightings: list[Sighting]) -> dict[str, Any]:
        return {"count": len(sightings), "briefs": [sighting.brief for sighting in sightings]}

    return {
        "briefs": habits.briefs,
        "effective_layouts": habits.effective_layouts,
        "compositions": [{"label": one.label, **briefs(one.sightings)} for one in habits.compositions],
        "palettes": [{"label": one.label, "palette": one.palette, **briefs(one.sightings)} for one in habits.palettes],
    }


def as_json(outcome: Outcome, insights: Insights) -> bytes:
    run, scores = outcome.run, outcome.scores
    results = {
        "format": FORMAT,
        "complete": run.complete,
        "gaps": run.gaps,
        **{
            name: getattr(run, name)
            for name in ("subset", "stopped_early", "suite", "scorer", "judge", "browser", "samples")
        },
        "models": scores.in_role("subject"),
        "panel": scores.in_role("panel"),
        "panel_notes": run.panel_notes,
        "human": next(iter(scores.in_role("human").values()), None),
        "overall_relative_to": scores.overall_relative_to,
        "lead": scores.lead,
        "published_agreement": published_agreement(run, scores),
        "ranking": insights.ranking,
        "habits": {name: _habits(own) for name, own in insights.habits.items()},
        "gate": outcome.gate,
        "designs": [_design(design) for model in run.in_role("subject") for design in run.designs_of[model.name]],
    }
    return msgspec.json.format(msgspec.json.encode(results), indent=1) + b"\n"
