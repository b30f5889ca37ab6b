"""One design's way from its source to its result."""

from pathlib import Path

from pytest_dcb.engine.examiner import examine
from pytest_dcb.engine.jobs import Job
from pytest_dcb.engine.plan import Plan
from pytest_dcb.errors import BrokenDesignError, FatalError, IncompleteError
from pytest_dcb.page import Page
from pytest_dcb.run import DesignResult
from pytest_dcb.verdicts.verdict import Verdict


class Pipeline:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.pages: dict[str, str] = {}
        """HTML by digest, if the run is to keep it."""

    def blank_result(self, job: Job) -> DesignResult:
        return DesignResult(*job.key, skipped=[c.id for c in job.criteria if not self._plan.can_decide(c)])

    async def result_of(self, job: Job) -> DesignResult:
        """Raises only `FatalError`. Every other fault is in the result."""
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
        plan, settings = self._plan, self._plan.settings
        design = await job.model.source.design(job.order)
        result.cost = design.cost
        if (page := design.page) is None:
            raise BrokenDesignError(design.fault)
        result.digest, result.path = page.digest, self._path_of(page)
        if settings.save_pages and job.role == "subject":
            self.pages[page.digest] = page.html
        brief = job.order.brief if job.criteria else None
        findings = await examine(plan.camera, plan.scorer, page, brief, screenshot=settings.report is not None)
        result.shot, result.signature, result.losses = findings.shot, findings.signature, findings.losses
        result.verdicts = {c.id: findings.verdicts[c.id] for c in job.criteria if c.id in findings.verdicts}

    def _path_of(self, page: Page) -> str:
        """Where a person can open it."""
        store, cwd, name = self._plan.store, self._plan.settings.cwd, f"{page.digest}.html"
        # The byte-order mark outranks any charset that the page declares.
        path: Path = page.path or store.put_file("pages", name, page.html.encode("utf-8-sig"))
        return str(path.relative_to(cwd) if path.is_relative_to(cwd) else path)
