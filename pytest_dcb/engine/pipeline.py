"""One design's way from its source to its result."""

from pathlib import Path

from msgspec.structs import replace

from pytest_dcb.browser.renderer import MAX_FULL_SIZE_DESIGNS
from pytest_dcb.design import Design
from pytest_dcb.engine.examiner import examine
from pytest_dcb.engine.jobs import Job
from pytest_dcb.engine.plan import Plan
from pytest_dcb.errors import BrokenDesignError, FatalError, IncompleteError
from pytest_dcb.llm.pending import UnpaidError
from pytest_dcb.run import DesignResult
from pytest_dcb.store import key_of
from pytest_dcb.verdicts.judge import Judge
from pytest_dcb.verdicts.verdict import Verdict


class Pipeline:
    def __init__(self, plan: Plan, designs: int) -> None:
        self._plan, self._many = plan, designs > MAX_FULL_SIZE_DESIGNS
        self.pages: dict[str, str] = {}
        """HTML by digest, if the run is to keep it."""

    def blank_result(self, job: Job) -> DesignResult:
        return DesignResult(*job.key, skipped=[c.id for c in job.criteria if not self._plan.can_decide(c)])

    async def result_of(self, job: Job) -> DesignResult:
        """Raises only `FatalError`, and `UnpaidError` in a rehearsal. Every other fault is in the result."""
        result = self.blank_result(job)
        try:
            await self._fill(result, job)
        except BrokenDesignError as fault:
            result.status, result.reason = "broken", str(fault)
            unmet = Verdict(False, f"the design is broken: {fault}", "broken")
            result.verdicts = {c.id: unmet for c in job.criteria if self._plan.can_decide(c)}
        except FatalError:
            raise
        except IncompleteError as fault:
            result.status, result.reason = "error", str(fault)
        return result

    async def _fill(self, result: DesignResult, job: Job) -> None:
        judge = self._plan.judge
        try:
            page, content_key = await self._add_findings(result, job)
        except UnpaidError as unpaid:
            judging = [judge.need(key_of(job.key))] if judge and job.criteria else []
            raise UnpaidError(*unpaid.needs, *judging) from None
        if judge:
            await self._add_judgement(judge, result, job, page, content_key)

    async def _add_findings(self, result: DesignResult, job: Job) -> tuple[Design, str]:
        plan, settings = self._plan, self._plan.settings
        design = await job.model.source.design(job.spec)
        result.cost = design.cost
        if (page := design.page) is None:
            raise BrokenDesignError(design.fault)
        result.digest, result.path = page.digest, self._path_of(page)
        if settings.save_pages and job.role == "subject":
            self.pages[page.digest] = page.html
        brief = job.spec.brief if job.criteria else None
        judged = plan.judged and brief is not None
        findings = await examine(
            plan.renderer,
            plan.scorer,
            page,
            brief,
            screenshot=judged or settings.report is not None,
            half=self._many and not judged,
            rehearsing=plan.workshop.rehearsing,
        )
        result.shot, result.signature, result.losses = findings.shot, findings.signature, findings.losses
        result.rendering = findings.rendering
        result.verdicts = {c.id: findings.verdicts[c.id] for c in job.criteria if c.id in findings.verdicts}
        return page, findings.content_key

    async def _add_judgement(
        self, judge: Judge, result: DesignResult, job: Job, page: Design, content_key: str
    ) -> None:
        plan, brief, ruled = self._plan, job.spec.brief, result.verdicts
        # A rule's no gets a second look, since the design may be right in a way that the rule does not know.
        criteria = [c for c in job.criteria if plan.settings.judge_all or not ruled.get(c.id)]
        if not criteria:
            return
        judgement = judge.recall(content_key, brief, criteria)
        if judgement.unanswered:
            if plan.workshop.rehearsing:
                raise UnpaidError(judge.need(key_of(job.key)))
            judgement = await judge.decide(await plan.renderer.render(page, screenshot=True), brief, criteria)
        verdicts = dict(ruled)
        for criterion in judgement.unanswered:
            verdicts.pop(criterion.id, None)
        for id, verdict in judgement.verdicts.items():
            verdicts[id] = replace(verdict, rule_said=ruled[id].met) if id in ruled else verdict
        result.verdicts, result.reason, result.judge_cost = verdicts, judgement.reason, judgement.cost

    def _path_of(self, page: Design) -> str:
        """Where a person can open it."""
        store, cwd, name = self._plan.store, self._plan.settings.cwd, f"{page.digest}.html"
        # The byte-order mark outranks any charset that the page declares.
        path: Path = page.path or store.put_file("pages", name, page.html.encode("utf-8-sig"))
        return str(path.relative_to(cwd) if path.is_relative_to(cwd) else path)
