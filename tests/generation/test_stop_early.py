"""`--dcb-stop-early` and pooled baselines through pytest, against a stand-in that counts requests."""

import random
import re
import time

import pytest

from tests.llm.streams import Answer
from tests.project import design

MODEL, GATE = "--dcb-model=m=openai:new", ["--dcb-baseline=main.dcb", "--dcb-stop-early"]


def drawing(**faulty):
    """Replies come in a random order. `faulty` has the page of some briefs."""

    def reply(request):
        task, side = re.search(r"Brief t(\d+)([ab])", request.text).groups()
        time.sleep(random.uniform(0, 0.05))
        return Answer(faulty.get(f"t{task}{side}") or design({"a": "cards", "b": "table"}[side]))

    return reply


@pytest.fixture
def baseline(project):
    project.suite(32)
    project.model("m")
    assert project.run("--dcb-model=dir:m", "--dcb-save=main.dcb").ret == 0


def test_a_settled_pass_pays_for_the_same_prefix_with_any_workers_and_is_no_baseline(server, project, baseline):
    server.says(drawing())
    serial = project.run(MODEL, *GATE, "--dcb-save=early.dcb", "-rs")
    assert (serial.ret, len(server.requests), serial.json["stopped_early"]) == (0, 40, True), serial.text
    serial.assert_outcomes(passed=40 * 3, skipped=40 + 24 * 4)
    assert "not needed: the gate's verdict was settled after 20 of 32 tasks" in serial.text
    assert "stopped early, after 20 of 32 tasks" in serial.text
    assert "any damage that is only in the 12 tasks that it did not run" in serial.text

    again = project.run(MODEL, *GATE)
    assert (again.ret, len(server.requests)) == (0, 40)
    parallel = project.run(MODEL, *GATE, "--dcb-refresh", "-n2")
    assert (parallel.ret, len(server.requests)) == (0, 80), parallel.text
    assert parallel.json["gate"] == serial.json["gate"] == again.json["gate"]

    refused = project.run(MODEL, "--dcb-baseline=early.dcb")
    assert (refused.ret, len(server.requests)) == (pytest.ExitCode.USAGE_ERROR, 80)
    assert "the baseline stopped early" in refused.text


def test_a_collapse_and_a_plain_drop_stop_the_run_and_what_was_in_flight_is_stored(server, project, baseline):
    server.says(drawing(t0a=design(price="$1")))
    collapsed = project.run(MODEL, *GATE)
    assert (collapsed.ret, len(server.requests)) == (1, 16), collapsed.text
    assert "m/t0a lost 1 of its 2 criteria" in collapsed.text
    planned = project.run(MODEL, "--dcb-dry-run").text
    assert "16 designs cached, 48 to request" in planned
    assert ("creative range" in planned, "originality" in planned) == (True, False)

    server.says(Answer(design("cards")))
    templated = project.run(MODEL, *GATE, "--dcb-refresh")
    assert (templated.ret, len(server.requests)) == (1, 16 + 24), templated.text
    assert "creative_range fell by" in templated.text


def test_a_change_that_adds_a_task_is_tried_and_a_rerun_has_the_same_verdict(server, project, baseline):
    project.write("suite/briefs/z.toml", 'archetype = "listing"\n[briefs.z]\nprompt = "Brief t99a."')
    server.says(drawing(t99a="Sorry."))
    added = project.run(MODEL, *GATE)
    assert (added.ret, len(server.requests)) == (1, 65), added.text
    assert "m/z is broken" in added.text
    assert project.run(MODEL, *GATE).json["gate"] == added.json["gate"]


def test_a_run_goes_on_until_it_has_the_measures_of_the_whole_selection(server, project, baseline):
    server.says(drawing())
    # Only the last task, t8, has both briefs.
    run = project.run(MODEL, *GATE, "-k", "a/C01 or t8b/C01")
    assert "creative_range" in [change["measure"] for change in run.json["gate"]["comparisons"][0]["changes"]]


def test_free_designs_are_all_evaluated_and_pools_skip_a_repeat(project, baseline):
    project.write("m/t31b.html", design(price="$1"))
    late = project.run("--dcb-model=dir:m", *GATE)
    assert (late.ret, late.json["stopped_early"]) == (1, False)

    project.suite(34).model("m", "form", "split")
    project.run("--dcb-model=dir:m", "--dcb-save=other.dcb")
    project.write("copy.dcb", "").write_bytes((project.path / "main.dcb").read_bytes())
    pooled = project.command("pool", "main.dcb", "copy.dcb", "other.dcb", "-o", "pool.dcb")
    assert "repeats a newer run's designs" in pooled.stdout, pooled.stderr
    assert "a baseline of 2 runs" in pooled.stdout
    project.suite(40).model("m", "table", "cards")
    gated = project.run("--dcb-model=dir:m", "--dcb-baseline=pool.dcb", "--dcb-report=report.html")
    (comparison,) = gated.json["gate"]["comparisons"]
    assert (comparison["baseline_runs"], comparison["designs"]) == (2, 68)
    assert (project.path / "report.html").exists(), gated.text
    planned = project.run("--dcb-model=dir:m", "--dcb-baseline=pool.dcb", "--dcb-dry-run")
    assert "The baseline lacks 6 of the 40 tasks" in planned.text
    planned.stdout.re_match_lines([r".*drop, with 34 tasks .*tasks for 0.05", ".*measured on the baseline's 2 designs"])
