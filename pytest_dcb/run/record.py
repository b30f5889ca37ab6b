"""The record of a run. Its fields are the saved format, so a change here needs a default or a migration."""

from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct

from pytest_dcb.llm.cost import Cost
from pytest_dcb.similarity import Signature
from pytest_dcb.suite import Brief
from pytest_dcb.verdicts.verdict import Verdict

Role = Literal["subject", "reference", "panel", "human"]
"""A subject is a `--dcb-model`. The reference is the rival of last resort."""


class DesignKey(NamedTuple):
    model: str
    brief: str
    sample: int = 1


class ModelInfo(Struct, frozen=True):
    name: str
    lab: str
    source: str
    """The kind of source, and the model or example set. Never a command, which may hold a secret."""
    role: Role = "subject"
    hosted: bool = False
    published_diversity: float | None = None


class DesignResult(Struct, omit_defaults=True):
    model: str
    brief: str
    sample: int = 1
    status: Literal["ok", "broken", "error", "stopped"] = "ok"
    """Broken is the model's fault. An error is not, and "stopped" is an error that ended the whole run."""
    reason: str = ""
    """Why it is not ok, or why the judge left criteria unanswered."""
    digest: str = ""
    """Of its HTML."""
    path: str = ""
    shot: str = ""
    """The key of its capture and screenshot in the store."""
    rendering: str = ""
    """A digest of what the page shows. Edits that change nothing on the screen leave it the same."""
    verdicts: dict[str, Verdict] = {}
    skipped: list[str] = []
    """Criteria that needed a judge, when none was set."""
    signature: Signature | None = None
    losses: list[str] = []
    """Fonts, icons and other assets that it asked for in vain."""
    cost: Cost | None = None
    judge_cost: Cost | None = None

    @property
    def key(self) -> DesignKey:
        return DesignKey(self.model, self.brief, self.sample)

    @property
    def answered(self) -> bool:
        """Whether it has a verdict on every criterion that could be decided."""
        return self.status == "broken" or (self.status == "ok" and not self.reason)


class SuiteInfo(Struct, frozen=True):
    name: str
    version: str
    hash: str
    briefs: int
    builtin: bool = False


class Run(Struct, dict=True, kw_only=True):
    suite: SuiteInfo
    scorer: str
    judge: str | None = None
    judge_all: bool = False
    rules: str = ""
    browser: str = ""
    same_lab: bool = False
    samples: int = 1
    subset: bool = False
    shard: tuple[int, int] | None = None
    gaps: list[str] = []
    """Why the run is incomplete."""
    panel_caveat: str = ""
    """Why the panel's appropriateness cannot be set beside this run's."""
    models: list[ModelInfo] = []
    briefs: list[Brief] = []
    designs: list[DesignResult] = []
    pages: dict[str, str] = {}
    """HTML by digest, when pages are kept."""

    @property
    def complete(self) -> bool:
        return not self.gaps

    @property
    def judging(self) -> str:
        return f"{self.judge}, deciding everything" if self.judge and self.judge_all else self.judge or "none"

    def in_role(self, *roles: Role) -> list[ModelInfo]:
        return [model for model in self.models if model.role in roles]

    @cached_property
    def brief(self) -> dict[str, Brief]:
        return {brief.id: brief for brief in self.briefs}

    @cached_property
    def tasks(self) -> list[str]:
        """By name, so that intervals do not depend on the order in which results came."""
        return sorted({brief.task for brief in self.briefs})

    @cached_property
    def designs_of(self) -> dict[str, list[DesignResult]]:
        by_model: dict[str, list[DesignResult]] = {model.name: [] for model in self.models}
        for design in sorted(self.designs, key=lambda design: design.key):
            by_model[design.model].append(design)
        return by_model
