"""Collects a test case for each design and criterion, and tells the controller which ones were selected."""

from collections.abc import Callable, Generator, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pytest
from msgspec import Struct

from pytest_dcb.engine.jobs import Selection
from pytest_dcb.plugin.design import CheckedDesign
from pytest_dcb.plugin.items import Case, require_result
from pytest_dcb.plugin.marks import archetype_marks, marks_named, register_marks
from pytest_dcb.plugin.snapshot import DesignSnapshot, explain_comparison, path_for_case, require_syrupy
from pytest_dcb.plugin.snapshot_case import SnapshotCase
from pytest_dcb.plugin.snapshot_notes import SnapshotNotes
from pytest_dcb.plugin.usage_errors import as_usage_error
from pytest_dcb.report.blocks import printable
from pytest_dcb.run import DesignKey, DesignResult
from pytest_dcb.store import Store
from pytest_dcb.suite import Brief


class CaseConfig(Struct):
    """All that a process needs to collect and run the cases. The controller sends it to each xdist worker."""

    run_id: str
    store: str
    cwd: str
    models: list[str]
    briefs: list[Brief]
    samples: int
    judged: bool
    gated: bool
    project: str
    hosted: list[str]
    """The models behind a provider's API, which give a different design every time."""
    snapshot: bool
    snapshot_threshold: float | None
    alone: bool
    """No test path was given, so the user's own tests are not collected."""

    def designs(self) -> Iterator[tuple[DesignKey, Brief, str]]:
        """Each design with its brief and its test id.

        They come brief by brief, so that a run that is cut short still has every model's design of the briefs it
        reached.
        """
        for brief in self.briefs:
            for model in self.models:
                label = printable(f"{model}/{brief.id}").replace("\n", " ").replace("::", ":")
                for sample in range(1, self.samples + 1):
                    suffix = f"/s{sample}" if self.samples > 1 else ""
                    yield DesignKey(model, brief.id, sample), brief, label + suffix


class Benchmark(pytest.Collector):
    """The collector named `dcb`, which holds all the generated cases."""

    def __init__(self, *, cases: "Cases", **node: Any) -> None:
        super().__init__(**node)
        self._cases = cases

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        case_config = self._cases.case_config
        for key, brief, label in case_config.designs():
            shared = {"key": key, "result_of": self._cases.result, "gated": case_config.gated}
            marks = ["dcb", *archetype_marks(brief.archetype)]
            yield Case.from_parent(self, name=f"test_renders[{label}]", marks=marks_named(*marks, "renders"), **shared)
            for criterion in brief.criteria:
                yield Case.from_parent(
                    self,
                    name=f"test_criterion[{label}/{criterion.id}]",
                    marks=marks_named(*marks, criterion.priority, criterion.category),
                    criterion=criterion,
                    decidable=case_config.judged or criterion.rule is not None,
                    **shared,
                )
            if case_config.snapshot:
                yield SnapshotCase.from_parent(
                    self,
                    name=f"test_snapshot[{label}]",
                    marks=marks_named(*marks),
                    key=key,
                    result_of=self._cases.result,
                    design_of=self._cases.design_of,
                    snapshot_for=self._cases.snapshot_for,
                )


class Cases:
    """The plugin of each process that runs tests. It collects the cases and serves the fixtures.

    `on_selection` is called once collection ends. `result` blocks until a design has been evaluated.
    """

    def __init__(
        self,
        config: pytest.Config,
        case_config: CaseConfig,
        on_selection: Callable[[Selection], None],
        result: Callable[[DesignKey], DesignResult],
    ) -> None:
        self.case_config, self._on_selection = case_config, on_selection
        self.result = cache(result)
        self._selected = False
        self._briefs = {brief.id: brief for brief in case_config.briefs}
        register_marks(config, {brief.archetype for brief in case_config.briefs})
        if case_config.snapshot:
            require_syrupy(config)
        config.pluginmanager.register(SnapshotNotes(), "dcb-snapshot-notes")

    def checked_design(self, request: pytest.FixtureRequest) -> CheckedDesign:
        if not hasattr(request, "param"):
            pytest.fail("name dcb_design as an argument of the test or of one of its fixtures", pytrace=False)
        return self.design_of(request.param, request.session)

    def design_of(self, key: DesignKey, session: pytest.Session) -> CheckedDesign:
        result = require_result(self.result(key), session)
        return CheckedDesign(
            result, self._briefs[result.brief], Store(Path(self.case_config.store)), Path(self.case_config.cwd)
        )

    def snapshot_for(self, item: pytest.Item) -> DesignSnapshot:
        require_syrupy(item.config)
        path = path_for_case(Path(self.case_config.project), item.key) if isinstance(item, SnapshotCase) else None
        return DesignSnapshot(item, self.case_config.hosted, self.case_config.snapshot_threshold, path)

    @pytest.hookimpl(tryfirst=True)
    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> list[str] | None:
        return explain_comparison(op, left, right)

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "dcb_design" in metafunc.fixturenames:
            designs = [
                pytest.param(key, id=label, marks=marks_named(*archetype_marks(brief.archetype)))
                for key, brief, label in self.case_config.designs()
            ]
            metafunc.parametrize("dcb_design", designs, indirect=True)

    @pytest.hookimpl(specname="pytest_make_collect_report", tryfirst=True)
    def pytest_collect_nothing_else(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        if self.case_config.alone and isinstance(collector, pytest.Session):
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        return None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            report.result.insert(0, Benchmark.from_parent(collector, name="dcb", nodeid="dcb", cases=self))
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self) -> Generator[None, None, None]:
        yield
        self._selected = True

    # Before xdist's hook, which tells the controller that the selection is there to read.
    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        criteria: dict[DesignKey, list[str]] = {}
        wanted: dict[DesignKey, None] = {}
        scored, cases = set(), 0
        # pytest calls this after a mistake in -k or -m too, with nothing deselected.
        items = session.items if self._selected else []
        for item in items:
            if isinstance(item, SnapshotCase):
                wanted[item.key] = None
            elif isinstance(item, Case):
                criteria.setdefault(item.key, []).extend([item.criterion.id] if item.criterion else [])
                # A design whose every selected case is skipped is not worth paying for.
                if item.decidable:
                    scored.add(item.key)
                    cases += 1
            elif key := getattr(getattr(item, "callspec", None), "params", {}).get("dcb_design"):
                wanted[key] = None
        selection = Selection(
            [(key, ids) for key, ids in criteria.items() if key in scored],
            [key for key in wanted if key not in scored],
            cases,
            refused=not self._selected,
        )
        with as_usage_error():
            self._on_selection(selection)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if type(item) is Case and item.answered and call.when != "teardown":
            # Plain values, which xdist can send.
            report.dcb_case = (*item.key, item.criterion.id if item.criterion else "")  # type: ignore[attr-defined]
        return report
