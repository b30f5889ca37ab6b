"""The selection of cases, and the job that makes and evaluates one design for them."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec import Struct

from pytest_dcb.run import DesignKey, ModelInfo, Role
from pytest_dcb.sources.base import DesignSpec, Model
from pytest_dcb.suite import Brief, Criterion


class Selection(Struct):
    cases: list[tuple[DesignKey, list[str]]]
    """Each design that has a selected case, with its selected criteria."""
    fixtures_only: list[DesignKey] = []
    """Designs that only the user's own tests or a snapshot want. They are not scored."""
    answers: int = 0
    """How many cases should report an answer."""
    refused: bool = False
    """pytest refused -k or -m, and is about to exit. Nothing may be started or written."""


@dataclass(frozen=True)
class Job:
    model: Model
    spec: DesignSpec
    criteria: list[Criterion]
    role: Role = "subject"

    @property
    def key(self) -> DesignKey:
        return DesignKey(self.model.name, self.spec.brief.id, self.spec.sample)


def specs_for(briefs: list[Brief]) -> Callable[[str, int], DesignSpec]:
    by_id = {brief.id: brief for brief in briefs}
    firsts = {brief.task: brief for brief in reversed(briefs)}

    def spec(brief_id: str, sample: int) -> DesignSpec:
        brief = by_id[brief_id]
        return DesignSpec(brief, sample, None if firsts[brief.task] is brief else firsts[brief.task])

    return spec


def info_of(model: Model, role: Role, published_diversity: float | None = None) -> ModelInfo:
    kind = model.spec.partition(":")[0]
    source = kind if kind in ("cmd", "dir") else model.spec
    return ModelInfo(
        model.name, model.lab, source, role, model.source.hosted, published_diversity, model.published_prompt
    )
