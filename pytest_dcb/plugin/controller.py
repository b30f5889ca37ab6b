"""The hooks of pytest's main process: start the scheduler, count each case once, gate the run and write its outputs."""

import gc
import os
import uuid
from collections.abc import Generator
from typing import Any

import msgspec
import pytest

from pytest_dcb.concurrency import BackgroundLoop
from pytest_dcb.engine.assembly import assemble
from pytest_dcb.engine.jobs import Selection
from pytest_dcb.engine.plan import Plan, ideal_run, plan_run
from pytest_dcb.engine.progress import Progress
from pytest_dcb.engine.scheduler import Scheduler
from pytest_dcb.engine.settings import Settings
from pytest_dcb.engine.setup import set_up_run
from pytest_dcb.errors import UsageError
from pytest_dcb.plugin.cases import CaseConfig
from pytest_dcb.plugin.channel import ResultChannel
from pytest_dcb.plugin.junit import add_junit_case
from pytest_dcb.plugin.termination import Termination
from pytest_dcb.plugin.usage_errors import as_usage_error
from pytest_dcb.report.blocks import Block, Heading, Line, terminal_lines
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.report.outputs import Outputs
from pytest_dcb.report.sensitivity import sensitivity_blocks
from pytest_dcb.report.summary import TITLE, summary_of
from pytest_dcb.run import DesignKey, DesignResult
from pytest_dcb.run.provenance import stamp

_MARKUP = {"plain": {}, "good": {"green": True}, "bad": {"red": True}, "warning": {"yellow": True}}


class Controller:
    def __init__(self, config: pytest.Config, options: dict[str, Any], loop: BackgroundLoop) -> None:
        self._config, self._loop = config, loop
        # Lets go of an earlier run in this process. Doing so as that run ended would have slowed pytest's exit.
        gc.unfreeze()
        settings = Settings(**options)
        self._setup = setup = set_up_run(
            settings, lambda kind, name: config.hook.pytest_dcb_source(config=config, kind=kind, name=name)
        )
        if settings.dry_run:
            # There is nothing for xdist's workers to do.
            config.option.dist, config.option.tx = "no", []
        self._outputs = Outputs(
            setup.evaluator, settings.save, settings.json, settings.markdown, settings.report, settings.usage
        )
        self._outputs.require_writable(settings.baseline, settings.panel)
        self.case_config = CaseConfig(
            run_id=uuid.uuid4().hex,
            store=str(settings.store),
            cwd=str(settings.cwd),
            models=[model.name for model in setup.models],
            briefs=setup.briefs,
            samples=settings.samples,
            judged=setup.evaluator.judge is not None,
            gated=bool(setup.gate),
            project=str(settings.project),
            hosted=[model.name for model in setup.models if model.source.hosted],
            snapshot=settings.snapshot,
            snapshot_threshold=settings.snapshot_threshold,
            alone=config.args_source is not pytest.Config.ArgsSource.ARGS,
        )
        self._channel: ResultChannel | None = None
        self._selection: Selection | None = None
        self._started: tuple[Selection, Plan, Scheduler] | None = None
        self._answered: set[tuple[str, str, int, str]] = set()
        self._summary: list[Block] = []
        self._interrupted = False
        self._termination = Termination()
        # While a test runs, pytest redirects the original.
        self._stderr = os.dup(2)

    def select(self, selection: Selection) -> None:
        """No work begins yet: pytest also collects for --fixtures, and gives up after an error in collecting."""
        self._selection = selection

    def _begin(self, selection: Selection) -> None:
        option = self._config.option
        if option.collectonly or option.setupplan or self._started or selection.refused:
            return
        plan = plan_run(self._setup, selection)
        progress = Progress(len(plan.jobs), "designs", self._stderr)
        if channel := self._channel:
            scheduler = Scheduler(self._setup, plan, progress, channel.post, channel.close, loop=self._loop)
            channel.open()
        else:
            scheduler = Scheduler(self._setup, plan, progress, loop=self._loop)
        self._termination.install()
        # Modules and collected cases live for the whole run, and searching them for garbage takes a tenth of our time.
        gc.freeze()
        try:
            scheduler.start()
        except BaseException:
            scheduler.finish(interrupted=True)
            raise
        self._started = selection, plan, scheduler

    def result(self, key: DesignKey) -> DesignResult:
        if self._started is None:
            pytest.skip("no design is made for a plan of the set-up")
        return self._started[2].result(key)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        self._channel = ResultChannel(self._setup.evaluator.store, self.case_config.run_id)
        node.workerinput["dcb"] = msgspec.msgpack.encode(self.case_config)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self) -> None:
        with as_usage_error():
            if self._channel is None or (selection := self._channel.selection()) is None:
                raise UsageError(
                    f"a worker does not share the store {self._setup.settings.store}. Mount it at that path on every "
                    "machine, or split the run with --dcb-shard."
                )
            self._begin(selection)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if case := getattr(report, "dcb_case", None):
            self._answered.add(tuple(case))

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        # -x ends a run with a subclass, and its user goes on to change the agent.
        self._interrupted = excinfo.type is KeyboardInterrupt
        self._termination.acknowledge()

    @pytest.hookimpl(specname="pytest_runtestloop", tryfirst=True)
    def pytest_run_nothing_if_dry(self) -> bool | None:
        return True if self._started and self._setup.settings.dry_run else None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        if self._selection and (not session.testsfailed or self._config.option.continue_on_collection_errors):
            with as_usage_error():
                self._begin(self._selection)
        finished = yield
        if self._started:
            # Rivals have no cases, and may still be under way.
            self._started[2].wait()
        return finished

    # Before the JUnit file is written.
    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._started is None:
            return
        selection, plan, scheduler = self._started
        # xdist reports a worker's usage error only after the run has begun.
        refused = session.exitstatus == pytest.ExitCode.USAGE_ERROR
        scheduler.finish(interrupted=refused or self._interrupted or self._setup.settings.dry_run)
        if refused:
            return
        if self._setup.settings.dry_run:
            self._conclude_dry_run(session, plan, scheduler)
            return
        counted: dict[DesignKey, set[str]] = {}
        for model, brief, sample, criterion in self._answered:
            counted.setdefault(DesignKey(model, brief, sample), set()).add(criterion)
        unanswered = selection.answers - len(self._answered)
        gaps = [f"{unanswered} of the {selection.answers} selected cases did not finish"] if unanswered else []
        run = assemble(plan, scheduler, counted, gaps)
        if self._setup.settings.save:
            stamp(run, self._setup.settings.project)
        failures = list(run.gaps)
        if self._config.getoption("lf", False) or self._config.getoption("stepwise", False):
            run.gaps.append("its cases were chosen by an earlier run's failures (--lf or --sw)")

        outcome = Outcome.of(run, self._setup.gate)
        written, problems = self._outputs.write(outcome)
        failures = (outcome.gate.failures if outcome.gate else failures) + problems
        if outcome.gate:
            add_junit_case(self._config, "gate", failures)
        if failures and session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        self._summary = [*summary_of(outcome), Line("")]
        self._summary += [*(Line(f"Wrote {path}") for path in written), *(Line(text, "bad") for text in problems)]

    def _conclude_dry_run(self, session: pytest.Session, plan: Plan, scheduler: Scheduler) -> None:
        lines = "\n".join(scheduler.estimate.dry_run_lines()).splitlines()
        self._summary = [Heading("Dry run: nothing was requested, and no case was run"), *map(Line, lines)]
        self._summary += sensitivity_blocks(ideal_run(self._setup, plan.run, plan.scored_jobs), self._setup.gate)
        if self._setup.gate:
            failure = "A dry run passes no gate."
            self._summary.append(Line(failure, "bad"))
            add_junit_case(self._config, "gate", [failure])
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None, None, None]:
        # After the list of failures, so that the scores are the last thing on the screen.
        yield
        if self._summary:
            terminalreporter.section(TITLE)
        for line in terminal_lines(self._summary):
            terminalreporter.line(line.text, bold=isinstance(line, Heading), **_MARKUP[line.tone])

    def pytest_unconfigure(self) -> None:
        if self._started:
            self._started[2].stop()
        if self._channel:
            self._channel.remove()
        self._termination.finish()
        os.close(self._stderr)
