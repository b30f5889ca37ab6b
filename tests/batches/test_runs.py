"""Whole runs with `--dcb-batch`, and runs that are killed at each stage."""

import re
import signal
import threading
import zlib
from collections import Counter

import pytest

from pytest_dcb.llm.batches.records import has_open_batches
from pytest_dcb.store import Store
from tests.batches.conftest import PROVIDERS
from tests.batches.stand_in import DROP
from tests.generation.conftest import PAGE, THROWS, variant, verdicts
from tests.llm.stand_in import KEY, Status
from tests.llm.streams import Answer
from tests.project import CRITERIA

OPTIONS = [f"--dcb-model={provider}={provider}:m" for provider in PROVIDERS]
DIES_AT_A_WRITE = """
import os, signal
from pytest_dcb.llm.paid_results import PaidEntry
write = PaidEntry.write
def write_and_die(entry, value):
    write(entry, value)
    if {condition}:
        os.kill(os.getpid(), signal.SIGKILL)
PaidEntry.write = write_and_die
"""
WRITES = {
    "marking requests": ("entry.kind == 'batch-lines'", 0),
    "storing answers": ("getattr(value, 'response', '')", 2),
    "storing designs": ("entry.kind == 'designs'", 2),
}
"""The write after which the run dies, and how many requests it has submitted by then."""


def asked_in(request):
    return re.findall(r'"id\\": \\"(C\d\d)', request.text)


def agreeable(request):
    return verdicts(**dict.fromkeys(asked_in(request), True)) if asked_in(request) else Answer(PAGE)


@pytest.fixture(autouse=True)
def _suite(project, server):
    project.suite()
    server.says(agreeable)


def hold_at(server, stage):
    """Keeps each provider's call at this stage unanswered. Returns a wait for all three, and a release."""
    arrived, over = threading.Barrier(len(PROVIDERS) + 1), threading.Event()

    def hold(_):
        arrived.wait(60)
        over.wait(60)
        return DROP

    server.hooks[stage] = hold
    return lambda: arrived.wait(60), lambda: (server.hooks.clear(), over.set())


def assert_each_design_is_paid_once(server, project, run, providers, batch):
    resumed = run(*(f"{name}={name}:m" for name in providers), briefs=2, batch=batch)
    assert (resumed.complete, len(resumed.designs)) == (True, 2 * len(providers))
    paid = Counter(re.search(r"Brief (t0.)", one.text)[1] for one in [*server.lines, *server.requests])
    assert paid == dict.fromkeys(project.briefs, len(providers))
    assert (has_open_batches(Store(project.store)), server.files) == (False, {})


@pytest.mark.parametrize(
    ("stage", "batch"), [("create", True), ("created", False), ("poll", True), ("downloading", False)]
)
def test_a_run_killed_in_a_call_submits_nothing_twice_and_loses_nothing(server, project, start, run, stage, batch):
    wait, release = hold_at(server, stage)
    process = start(*OPTIONS, "--dcb-batch")
    wait()
    process.kill()
    process.wait(60)
    release()
    assert len(server.lines) == (0 if stage == "create" else 6)
    assert_each_design_is_paid_once(server, project, run, PROVIDERS, batch)


@pytest.mark.parametrize("stage", WRITES)
def test_a_run_killed_between_writes_submits_nothing_twice_and_loses_nothing(server, project, run, stage):
    condition, submitted = WRITES[stage]
    project.write("conftest.py", DIES_AT_A_WRITE.format(condition=condition))
    assert project.run(OPTIONS[0], "--dcb-batch").ret == -signal.SIGKILL
    assert len(server.lines) == submitted
    assert_each_design_is_paid_once(server, project, run, ["openai"], batch=True)


def test_ctrl_c_leaves_the_batch_running_and_another_selection_collects_it(server, project, start, run, capfd):
    variant(project, source="openai:m", price="{ input = 0, output = 1000 }")
    server.running = True
    process = start("--dcb-model=mine", "--dcb-batch", "--dcb-budget=100", "--log-file=log", "--log-level=DEBUG")
    before = ""
    while "Submitted batch" not in before:
        before += process.stdout.readline() or pytest.fail(before)
    process.send_signal(signal.SIGINT)
    after = process.communicate(timeout=60)[0]
    assert "2 to request, about $20.00" in before
    assert "In batches, at half price: openai:m." in before
    assert f"Left running at the provider: batch batch_{server.batches[0].id} of openai:m. Run the same" in after
    records = [zlib.decompress(path.read_bytes()) for path in project.store.glob("batches/*/batch")]
    assert records
    assert KEY not in f"{before}{after}{records}{(project.path / 'log').read_text()}"

    # At full price, this run would need a budget.
    server.running = False
    assert run("mine").complete
    said = capfd.readouterr().err
    assert "1 requests are already in batches" in said
    assert f"Waiting for batch batch_{server.batches[0].id} of openai:m, which another run submitted" in said
    calls = len(server.calls)
    assert run("mine", briefs=2).complete
    assert (server.sizes(), server.requests, len(server.calls)) == ([2], [], calls)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_each_round_and_the_judge_take_a_batch_and_either_kind_of_run_reuses_the_other(server, project, run, provider):
    mine = variant(project, source=f"{provider}:m", price="{ input = 0, output = 1 }")
    assert run(mine, judge=mine).complete
    project.suite(2)
    server.says(Answer(PAGE[:300], stop="cut"), Answer(THROWS), Answer(PAGE), agreeable)
    made = run(mine, judge=mine, briefs=4, batch=True, concurrency=1)
    assert (made.complete, len(server.requests)) == (True, 2)
    kinds = [Counter("verdict" if asked_in(one) else "design" for one in b.lines.values()) for b in server.batches]
    assert sum(kinds, Counter()) == {"design": 5, "verdict": 3}
    assert kinds[0] == {"design": 3}
    # Nothing arrives of its call that is cut off, so Anthropic is asked again, for text.
    assert sum("tools" not in one.body and not asked_in(one) for one in server.lines) == (provider == "anthropic")
    assert len(kinds) <= 5
    assert sorted(design.cost.dollars for design in made.designs) == [0.001, 0.002, 0.002, 0.002]
    assert sorted(design.judge_cost.dollars for design in made.designs) == [0.001, 0.001, 0.001, 0.002]
    assert run(mine, judge=mine, briefs=4).designs == made.designs
    assert (len(server.requests), len(server.lines)) == (2, 8)


def test_a_verdict_in_a_batch_is_about_the_criteria_that_were_asked_then(server, project, run):
    project.model("m")
    server.hooks["poll"] = lambda _: Status(404)
    assert not run("dir:m", judge="openai:j", batch=True).complete
    server.hooks.clear()
    project.suite(criteria=CRITERIA.replace("the right kind of screen", "a map"))
    server.says(verdicts(C03=True), verdicts(C03=False))
    assert not run("dir:m", judge="openai:j").designs[0].verdicts["C03"].met
    project.suite()
    assert run("dir:m", judge="openai:j").designs[0].verdicts["C03"].met
    assert (server.sizes(), len(server.requests)) == ([1], 1)


def test_a_judge_that_cannot_be_read_gets_three_batches(server, project, run):
    project.model("m")
    server.says(Answer(text="Looks fine."))
    (design,) = run("dir:m", judge="anthropic:j", batch=True).designs
    assert "no usable answer (tried in 3 batches)" in design.reason
    assert server.sizes() == [1, 1, 1]


def test_a_whole_run_is_one_batch_beside_a_model_that_has_none(server, project):
    project.suite(10)
    result = project.run(OPTIONS[2], "--dcb-model=compatible:m", "--dcb-batch", "--dcb-concurrency=1")
    assert (result.ret, server.sizes(), len(server.requests)) == (0, [20], 20), result.text
    assert "at once and at full price: compatible:m." in result.text


def test_the_stages_of_a_run_that_stops_early_share_batches(server, project, run):
    project.suite(16)
    server.says(Answer(text="No.", stop="refused"))
    stopped = run("openai:m", briefs=32, batch=True, stop_early=True, max_broken=0)
    assert (stopped.stopped_early, server.sizes()) == (True, [16])
