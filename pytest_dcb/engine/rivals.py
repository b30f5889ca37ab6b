"""Adds the designs that a run's models are compared with: a panel, the human reference or the reference set."""

from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from pytest_dcb.engine.jobs import Job, info_of
from pytest_dcb.engine.reevaluate import Reevaluation
from pytest_dcb.engine.settings import Settings
from pytest_dcb.errors import UsageError
from pytest_dcb.run import ModelInfo, Role, Run, load_run
from pytest_dcb.run.combine import members_of
from pytest_dcb.scores.pairs import REFERENCE_SOURCE, rivals_of
from pytest_dcb.sources.base import DesignSpec, Model
from pytest_dcb.sources.folder import FolderSource, example_source
from pytest_dcb.suite import Suite, load_suite
from pytest_dcb.suite.published import is_published_subset, published_diversity, published_models


@dataclass
class Rivals:
    run: Run
    criteria: dict[str, set[str]]
    """The criteria selected for each brief. Everyone is scored on the same ones."""
    models: list[ModelInfo] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    panel: Reevaluation | None = None
    """Of a saved panel, whose results go straight into `run`."""

    def free_name(self, name: str, role: Role) -> str:
        taken = {model.name for model in [*self.run.models, *self.models]}
        while name in taken:
            name = f"{name} ({role})"
        return name

    def add_folder(self, name: str, lab: str, source: FolderSource, role: Role, diversity: float | None = None) -> None:
        model = Model(self.free_name(name, role), lab, REFERENCE_SOURCE if role == "reference" else "dir:", source)
        # People seldom draw every brief.
        briefs = [brief for brief in self.run.briefs if role != "human" or source.has(brief.id)]
        if not briefs:
            raise UsageError(
                f"--dcb-human: {source.folder} has none of the selected briefs. Name files <brief id>.html."
            )
        self.models.append(info_of(model, role, diversity))
        for brief in briefs:
            criteria = [c for c in brief.criteria if c.id in self.criteria[brief.id] and role != "reference"]
            self.jobs.append(Job(model, DesignSpec(brief), criteria, role))

    def add_published(self, folder: Path, suite: Suite) -> None:
        if load_suite(folder).digest != suite.digest:
            raise UsageError(f"--dcb-panel: the designs in {folder} answer its own briefs. Add --dcb-suite={folder}")
        diversities = published_diversity(folder)
        for row, samples in published_models(folder):
            self.add_folder(row.model, row.lab, FolderSource(samples), "panel", diversities.get(row.model))
            self.models[-1] = replace(self.models[-1], published_prompt=True)

    def add_saved(self, path: Path, *, keep_files: bool) -> None:
        panel = members_of(load_run(path))
        if not panel.complete:
            raise UsageError(f"--dcb-panel: {path} is incomplete ({panel.gaps[0]}). Build it from complete runs.")
        if panel.stopped_early:
            raise UsageError(f"--dcb-panel: {path} stopped early. Build it from runs without --dcb-stop-early.")
        names = {}
        for model in panel.models:
            names[model.name] = self.free_name(model.name, "panel")
            self.models.append(replace(model, name=names[model.name], role="panel"))
        wanted = {(name, brief): chosen for name in names for brief, chosen in self.criteria.items()}
        self.panel = reevaluation = Reevaluation("the panel", panel, self.run, wanted)

        def update_run() -> None:
            if panel.scorer != self.run.scorer:
                reevaluation.require_all_files()
            scope = reevaluation.scope()
            self.run.designs = [replace(design, model=names[design.model]) for design in reevaluation.run().designs]
            self.run.panel_notes = list(scope.notes("panel"))
            if scope.not_evaluated and panel.judging != self.run.judging:
                self.run.panel_caveat = (
                    f"the panel's judge is {panel.judging}, and this run's is {self.run.judging}. Use the panel's."
                )
            elif scope.uncompared_criteria:
                self.run.panel_caveat = "the panel lacks some of the selected criteria, and its designs. Save it anew."

        reevaluation.on_change = update_run
        update_run()
        if not self.run.designs:
            raise UsageError(
                f"--dcb-panel: {path} has none of the selected briefs as they are worded now. "
                "Select some that it has, or build a new panel."
            )
        if keep_files:
            self.run.add_designs(panel.kept_designs(d for d in panel.designs if d.brief in self.criteria))


def gather_rivals(settings: Settings, suite: Suite, run: Run, subjects: list[Job]) -> Rivals:
    rivals = Rivals(run, {brief.id: set() for brief in run.briefs})
    if not subjects:
        return rivals
    for job in subjects:
        rivals.criteria[job.key.brief].update(criterion.id for criterion in job.criteria)
    if settings.panel and is_published_subset(settings.panel):
        rivals.add_published(settings.panel, suite)
    elif settings.panel:
        rivals.add_saved(settings.panel, keep_files=settings.save_pages)
    elif suite.builtin and any(
        model.source != REFERENCE_SOURCE and not rivals_of(model, run.models, run.same_lab) for model in run.models
    ):
        rivals.add_folder(REFERENCE_SOURCE, REFERENCE_SOURCE, example_source("reference"), "reference")
    if settings.human:
        rivals.add_folder("human", "human", FolderSource(settings.human), "human")
    return rivals
