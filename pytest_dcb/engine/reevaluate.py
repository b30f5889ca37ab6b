"""Evaluates a saved run's designs again under today's set-up, so that it and a new run are measured alike.

Baselines, panels, pools and `diff` all go through `Reevaluation`. The scheduler runs it before any job of the new run.
"""

from collections.abc import Callable, Collection, Mapping
from contextlib import aclosing

from msgspec.structs import replace

from pytest_dcb.code_version import code_version
from pytest_dcb.engine.estimate import CostEstimate
from pytest_dcb.engine.jobs import Job
from pytest_dcb.engine.progress import Progress
from pytest_dcb.engine.runner import Runner
from pytest_dcb.errors import IncompleteError, UsageError
from pytest_dcb.evaluation import Evaluator
from pytest_dcb.run import DesignKey, DesignResult, Run
from pytest_dcb.run.comparable import comparable_part, evaluation_changes, shared_briefs, unchanged_criteria
from pytest_dcb.scores.scope import Scope
from pytest_dcb.sources.base import DesignSpec, Model, SourceOutput
from pytest_dcb.sources.saved import SavedDesign, SavedSource
from pytest_dcb.store import key_of
from pytest_dcb.verdicts.verdict import Verdict

Cases = Mapping[tuple[str, str], Collection[str]]
"""The ids of criteria, by model and brief."""

_UNFINISHED = "it has not been evaluated again yet"


def cases_of(run: Run) -> dict[tuple[str, str], set[str]]:
    cases: dict[tuple[str, str], set[str]] = {}
    for design in run.designs:
        cases.setdefault((design.model, design.brief), set()).update(design.verdicts, design.skipped)
    return cases


def as_evaluated_by(run: Run, evaluator: Evaluator, *, judge_all: bool) -> Run:
    """The record, saying that this evaluator made its results."""
    profile = evaluator.renderer.profile
    return replace(
        run,
        scorer=evaluator.scorer.name,
        judge=evaluator.judge.name if evaluator.judge else None,
        judge_all=judge_all,
        rules=code_version(),
        browser=profile.browser,
        fonts=profile.fonts,
        profile=key_of(profile)[:12],
    )


class Reevaluation:
    """Brings the wanted cases of a saved run in line with the run `like`, on the briefs that both have.

    A result that nothing has outdated is kept, so an unchanged set-up has no jobs. An outdated one is evaluated again
    if the saved run has its files, and is otherwise cut down to what still holds.
    """

    def __init__(
        self, what: str, saved: Run, like: Run, wanted: Cases, *, evaluate: bool = True, always: bool = False
    ) -> None:
        """`what` names the saved run in messages.

        Without `evaluate`, all its files count as lacking. With `always`, every result counts as outdated.
        """
        self.what, self.saved, self.like = what, saved, like
        self.on_change: Callable[[], None] = lambda: None
        """Called when results have arrived. It may raise `DcbError` to stop the run."""
        self.warnings: list[str] = []
        """To be shown with the estimate, before anything is paid."""
        self._briefs = shared_briefs(saved, like)
        shared = {brief.id for brief in self._briefs}
        self._wanted = {case: set(criteria) for case, criteria in wanted.items() if case[1] in shared}
        self._before = {d.key: d for d in saved.designs if (d.model, d.brief) in self._wanted}
        self._changes = evaluation_changes(saved, like)
        self._models = {model.name: model for model in saved.models}
        self._designs: dict[DesignKey, SavedDesign] = {}
        self._jobs: dict[DesignKey, Job] = {}
        self._after: dict[DesignKey, DesignResult] = {}
        self._lacking: set[DesignKey] = set()
        rewritten = {brief.id for brief in self._briefs if brief.criteria != saved.brief[brief.id].criteria}
        undecided = {
            key
            for key, d in self._before.items()
            if d.answered and self._wanted[d.model, d.brief].difference(d.verdicts, d.skipped)
        }
        for key, before in self._before.items():
            if before.answered and (always or self._changes or key.brief in rewritten or key in undecided):
                if evaluate and (job := self._job_for(before)):
                    self._jobs[key] = job
                else:
                    self._lacking.add(key)
        if any(key.brief in rewritten for key in self._before):
            self._changes.insert(0, "the suite's criteria")
        elif undecided and not self._changes:
            self._changes.append("the selection of criteria")
        elif always and not self._changes:
            self._changes.append("nothing")

    @property
    def waiting(self) -> list[DesignKey]:
        """The designs that are still to be evaluated."""
        return [key for key in self._jobs if key not in self._after]

    @property
    def lacking(self) -> list[DesignResult]:
        """The outdated results whose files the saved run lacks."""
        return [self._before[key] for key in sorted(self._lacking)]

    @property
    def now_broken(self) -> set[tuple[str, str]]:
        """The model and brief of each design that worked when it was saved, and counts as broken today."""
        return {
            (key.model, key.brief)
            for key, after in self._after.items()
            if (self._before[key].status, after.status) == ("ok", "broken")
        }

    def run(self) -> Run:
        """The saved run as if it had been made like the other. It is incomplete while a design is waiting."""
        saved, like = self.saved, self.like
        tasks = len({brief.task for brief in self._briefs})
        evaluation = ("scorer", "judge", "judge_all", "rules", "browser", "fonts", "profile")
        return replace(
            saved,
            **{name: getattr(like, name) for name in evaluation},
            suite=like.suite,
            briefs=self._briefs,
            designs=[self._result(key) for key in self._before],
            subset=saved.subset or len(self._briefs) < like.suite.briefs,
            # Briefs that are left out must not make a whole run look as if it had stopped early.
            planned_tasks=saved.planned_tasks if saved.stopped_early else min(saved.planned_tasks, tasks),
            gaps=[*saved.gaps, _UNFINISHED] if self.waiting else saved.gaps,
        )

    def scope(self) -> Scope:
        saved, like, shared = self.saved, self.like, {brief.id for brief in self._briefs}
        uncompared = {
            f"{key.brief}/{criterion.id}"
            for key in self._lacking
            for criterion in like.brief[key.brief].criteria
            if criterion.id in self._wanted[key.model, key.brief] and (like.judge or criterion.rule)
            if criterion.id not in self._comparable_part(key).verdicts
        }
        return Scope(
            changes=self._changes,
            evaluated_again=len(self._after),
            new_briefs=sorted(like.brief.keys() - saved.brief.keys()),
            reworded_briefs=sorted((like.brief.keys() & saved.brief.keys()) - shared),
            dropped_briefs=sorted(saved.brief.keys() - like.brief.keys())
            if saved.suite.hash != like.suite.hash
            else [],
            now_broken=sorted(f"{model}/{brief}" for model, brief in self.now_broken),
            not_evaluated=sorted({f"{key.model}/{key.brief}" for key in self._lacking}),
            uncompared_criteria=sorted(uncompared),
        )

    def with_all_files(self) -> Run:
        """As `run`, with a stand-in for each verdict and signature that is lost for lack of files. For counting."""
        run, designs = self.run(), []
        for design in run.designs:
            if design.key in self._lacking:
                wanted = self._wanted[design.model, design.brief]
                criteria = [c for c in run.brief[design.brief].criteria if c.id in wanted and (run.judge or c.rule)]
                verdicts = {criterion.id: Verdict(True, "") for criterion in criteria}
                designs.append(replace(self._before[design.key], verdicts=verdicts))
            else:
                designs.append(design)
        return replace(run, designs=designs)

    async def look_up(self, runner: Runner, estimate: CostEstimate, progress: Progress) -> None:
        """Evaluate as far as is free, and add the rest to the estimate."""
        if self.waiting:
            await self._look_up(runner, estimate, progress)
        estimate.remarks += self.warnings

    async def _look_up(self, runner: Runner, estimate: CostEstimate, progress: Progress) -> None:
        keys = {self._jobs[key].key: key for key in self.waiting}
        progress.say(f"Evaluating {len(keys)} designs of {self.what} again. Changed: {'; '.join(self._changes)}.")
        with progress.step(len(keys), f"designs of {self.what}"):
            async with aclosing(runner.estimate([self._jobs[key] for key in keys.values()])) as states:
                async for job, state in states:
                    progress.done += 1
                    if self._lost_files(key := keys[job.key]):
                        del self._jobs[key]
                        self._lacking.add(key)
                        continue
                    estimate.add(job, state)
                    if isinstance(state, DesignResult):
                        self._accept(key, state)
        if self.waiting:
            estimate.remarks.append(f"This includes requests for {len(self.waiting)} designs of {self.what}.")
        if not runner.fatal:
            self.on_change()

    async def pay(self, runner: Runner, progress: Progress) -> None:
        """Evaluate the designs that `look_up` left waiting for the judge or a paid encoder."""
        if not (keys := {self._jobs[key].key: key for key in self.waiting}):
            return
        with progress.step(len(keys), f"designs of {self.what}"):
            async with aclosing(runner.execute([self._jobs[key] for key in keys.values()])) as states:
                async for job, state in states:
                    progress.done += 1
                    try:
                        if isinstance(state, DesignResult):
                            self._accept(keys[job.key], state)
                    except IncompleteError as error:
                        # Requests in flight are paid for, so they still reach the store.
                        runner.halt(error)
        if not runner.fatal:
            self.on_change()

    def require_all_files(self) -> None:
        if lacking := self.lacking:
            first = lacking[0]
            raise UsageError(
                f"{self.what} does not hold {first.model}'s design of {first.brief}, and {first.path or 'its file'} is "
                "gone or has changed, or loads other files that may have. Check out the commit that it was made from, "
                "and run pytest again with --dcb-save. Hosted models' designs in the store are not paid for again."
            )

    def _job_for(self, before: DesignResult) -> Job | None:
        """None if the design's files are lacking."""
        design = self.saved.kept_design(before.digest) or before.unchanged_file()
        if design is None and before.digest:
            return None
        if design:
            design = self._designs[before.key] = SavedDesign.of(design)
        source = SavedSource({(before.brief, before.sample): SourceOutput(design, before.reason, before.cost)})
        info, brief = self._models[before.model], self.like.brief[before.brief]
        # The new run may have a model of the same name, which the estimate must not mistake for this one.
        model = Model(f"{info.name} ({self.what})", info.lab, info.source, source)
        asked = self._wanted[before.model, before.brief] - self._standing_judgements(before).keys()
        return Job(model, DesignSpec(brief, before.sample), [c for c in brief.criteria if c.id in asked], info.role)

    def _standing_judgements(self, before: DesignResult) -> dict[str, Verdict]:
        """The same judge's verdicts on unchanged criteria are not paid for again, even if the store has lost them."""
        if self.saved.judging != self.like.judging:
            return {}
        brief = self.like.brief[before.brief]
        unchanged = unchanged_criteria(self.saved.brief[brief.id], brief)
        return {
            c.id: verdict
            for c in brief.criteria
            if c.id in unchanged and (verdict := before.verdicts.get(c.id)) is not None and verdict.by == "judge"
            # Today's rule may say yes where the old one and the judge said no.
            if verdict.met or c.rule is None or self.like.judge_all
        }

    def _lost_files(self, key: DesignKey) -> bool:
        """Whether the page asks for a file that its folder or app may have had, and that was not saved with it."""
        design, model = self._designs.get(key), self._models[key.model]
        if not (design and design.missing_files) or model.hosted:
            return False
        if not self.saved.created:
            # 0.2.0, whose runs have no date, kept a folder's page without its files.
            return model.source == "dir"
        # A run keeps the files that were loaded, and a new step can load more.
        brief = self.like.brief[key.brief]
        unchanged = unchanged_criteria(self.saved.brief[key.brief], brief)
        return any(criterion.steps and criterion.id not in unchanged for criterion in brief.criteria)

    def _accept(self, key: DesignKey, after: DesignResult) -> None:
        if not after.answered:
            raise IncompleteError(
                f"{key.model}'s design of {key.brief} in {self.what} cannot be evaluated again: "
                f"{after.reason.rstrip('.')}. Put that right, or save the run anew."
            )
        before = self._before[key]
        standing = self._standing_judgements(before)
        if after.status == "broken":
            standing = dict.fromkeys(standing, Verdict(False, f"the design is broken: {after.reason}", "broken"))
        self._after[key] = replace(
            after,
            model=key.model,
            digest=before.digest,
            path=before.path,
            verdicts=after.verdicts | standing,
            judge_cost=after.judge_cost or (before.judge_cost if standing else None),
        )

    def _comparable_part(self, key: DesignKey) -> DesignResult:
        return comparable_part(self._before[key], self.saved, self.like)

    def _result(self, key: DesignKey) -> DesignResult:
        result, wanted = self._before[key], self._wanted[key.model, key.brief]
        if key in self._after:
            result = self._after[key]
        elif key in self._jobs:
            return DesignResult(*key, "error", _UNFINISHED)
        elif key in self._lacking or not result.answered:
            result = self._comparable_part(key)
        if result.verdicts.keys() <= wanted:
            return result
        return replace(result, verdicts={id: verdict for id, verdict in result.verdicts.items() if id in wanted})
