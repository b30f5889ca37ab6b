"""The record of a run. Its fields are the saved format, so a change here needs a default or a migration."""

from collections.abc import Container, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from pytest_dcb.design import Design, Response, file_digest, read_design
from pytest_dcb.errors import DcbError
from pytest_dcb.evaluation import Status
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
    published_prompt: bool = False
    """Whether it is known to have had the prompt of the paper's panel."""


class DesignResult(Struct, omit_defaults=True):
    model: str
    brief: str
    sample: int = 1
    status: Status = "ok"
    reason: str = ""
    """Why it is not ok."""
    digest: str = ""
    """Of all its files."""
    path: str = ""
    capture_key: str = field(default="", name="shot")
    """The key of its capture and screenshot in the store."""
    rendering: str = ""
    """A digest of what the page shows. Edits that change nothing on the screen leave it the same."""
    verdicts: dict[str, Verdict] = {}
    skipped: list[str] = []
    """Criteria that needed a judge, when none was set."""
    signature: Signature | None = None
    damaged: str = ""
    """The defects that change how the whole page looks. With any, it earns nothing for looking different."""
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
        return self.status in ("ok", "broken")

    def unchanged_file(self) -> Design | None:
        """The design at `path`, if its HTML is as it was and no other files were recorded."""
        with suppress(DcbError, OSError):
            if Path(self.path).is_file() and (design := read_design(Path(self.path))).digest == self.digest:
                return design
        return None


class SuiteInfo(Struct, frozen=True):
    name: str
    version: str
    hash: str
    briefs: int
    builtin: bool = False


class KeptResponse(Struct, frozen=True):
    body: str
    """Its digest among the run's assets."""
    media_type: str
    status: int = 200
    headers: dict[str, str] = {}


class Manifest(Struct, frozen=True):
    """The parts of a design that is more than one HTML page. Files are named by their digests."""

    page: str
    assets: dict[str, str] = {}
    route: str = "/"
    responses: dict[str, KeptResponse] = {}
    """What its running app and allowed hosts answered."""
    served: bool = False


class Run(Struct, dict=True, kw_only=True):
    suite: SuiteInfo
    scorer: str
    judge: str | None = None
    judge_all: bool = False
    rules: str = ""
    browser: str = ""
    fonts: str = ""
    profile: str = ""
    """A digest of the whole render profile."""
    created: str = ""
    """When it was made, in ISO 8601."""
    commit: str = ""
    """The git commit of the user's project."""
    same_lab: bool = False
    samples: int = 1
    pooled: int = 1
    """How many runs were pooled into this one. Each brought an equal share of the samples."""
    subset: bool = False
    planned_tasks: int = 0
    """With `--dcb-stop-early`, how many tasks were selected."""
    shard: tuple[int, int] | None = None
    gaps: list[str] = []
    """Why the run is incomplete."""
    panel_caveat: str = ""
    """Why the panel's appropriateness cannot be set beside this run's."""
    panel_notes: list[str] = []
    """What was done to make the panel comparable, and what was left out."""
    models: list[ModelInfo] = []
    briefs: list[Brief] = []
    designs: list[DesignResult] = []
    pages: dict[str, str] = {}
    """The designs' HTML, by digest."""
    assets: dict[str, bytes] = {}
    """Their other files, by digest."""
    manifests: dict[str, Manifest] = {}
    """By the digest of the design."""

    def add_designs(self, designs: Iterable[Design]) -> None:
        """Keep these designs' files, each once however many designs share it."""
        for design in designs:
            self.pages[design.html_digest] = design.html
            if design.digest != design.html_digest:
                responses = {name: self._keep(response) for name, response in design.responses.items()}
                self.manifests[design.digest] = Manifest(
                    design.html_digest, design.asset_digests, design.route, responses, design.served
                )
                self.assets.update((digest, design.assets[name]) for name, digest in design.asset_digests.items())

    def _keep(self, response: Response) -> KeptResponse:
        digest = file_digest(response.body)
        self.assets[digest] = response.body
        return KeptResponse(digest, response.media_type, response.status, response.headers)

    def kept_design(self, digest: str) -> Design | None:
        """None if the run does not hold all its files."""
        manifest = self.manifests.get(digest, Manifest(digest))
        needed = {*manifest.assets.values(), *(kept.body for kept in manifest.responses.values())}
        if manifest.page not in self.pages or not self.assets.keys() >= needed:
            return None
        assets = {name: self.assets[file] for name, file in manifest.assets.items()}
        responses = {
            name: Response(self.assets[kept.body], kept.media_type, kept.status, kept.headers)
            for name, kept in manifest.responses.items()
        }
        return Design(self.pages[manifest.page], assets, manifest.route, responses=responses, served=manifest.served)

    def kept_designs(self, results: Iterable[DesignResult]) -> list[Design]:
        return [design for result in results if (design := self.kept_design(result.digest))]

    def without_files(self) -> "Run":
        return replace(self, pages={}, assets={}, manifests={})

    def on_briefs(self, ids: Container[str]) -> "Run":
        briefs = [brief for brief in self.briefs if brief.id in ids]
        designs = [design for design in self.designs if design.brief in ids]
        return replace(self, briefs=briefs, designs=designs, subset=self.subset or len(briefs) < len(self.briefs))

    @property
    def stopped_early(self) -> bool:
        return len(self.tasks) < self.planned_tasks

    @property
    def complete(self) -> bool:
        return not self.gaps

    @property
    def judging(self) -> str:
        return f"{self.judge}, deciding everything" if self.judge and self.judge_all else self.judge or "none"

    def name_of(self, key: DesignKey) -> str:
        """As in a test's id: `model/brief`, with `/s2` in a run of several samples."""
        return f"{key.model}/{key.brief}" + (f"/s{key.sample}" if self.samples > 1 else "")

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
