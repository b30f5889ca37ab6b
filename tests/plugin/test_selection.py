"""Collection, selection and options."""

import pytest


def test_without_a_model_nothing_heavy_is_imported(pytester):
    pytester.makepyfile(
        "import sys\n"
        "def test_light():\n"
        "    ours = sorted(name for name in sys.modules if name.startswith('pytest_dcb'))\n"
        "    assert len(ours) <= 4, ours\n"
        "    assert not {'numpy', 'playwright', 'httpx', 'msgspec'} & set(sys.modules)\n"
        "def test_design(dcb_design): assert False\n"
    )
    pytester.runpytest_subprocess("-p", "no:hypothesispytest").assert_outcomes(passed=1, skipped=1)


def test_collecting_needs_no_browser_and_takes_only_the_benchmark(project):
    project.write("test_other.py", "raise SystemExit('collected')")
    result = project.run(
        project.suite().model("m"), "--collect-only", "-q", "--dcb-browser=/none", "--dcb-store=unused"
    )
    assert result.outlines[:3] == [
        "dcb::test_renders[m/t0a]",
        "dcb::test_criterion[m/t0a/C01]",
        "dcb::test_criterion[m/t0a/C02]",
    ]
    assert "8 tests collected" in result.text
    assert (result.ret, result.json, (project.path / "unused").exists()) == (0, None, False)


@pytest.mark.parametrize(
    ("selection", "designs", "rate"),
    [
        (["-k", "t1a"], 1, 0.5),
        (["-m", "critical and form-flow"], 2, 1),
        (["-m", "actions"], 4, 0),
        (["--dcb-tasks=1"], 2, 0.5),
    ],
)
def test_a_subset_is_scored_as_what_it_is(project, selection, designs, rate):
    result = project.run(project.suite(2).model("m", button=""), *selection, "--strict-markers")
    appropriateness = result.json["models"]["m"]["appropriateness"]
    assert (appropriateness["n"], appropriateness["value"]) == (designs, rate)
    assert (result.json["subset"], result.json["complete"]) == (True, True)
    assert "a subset" in result.text


def test_a_run_cut_short_is_incomplete(project):
    result = project.run(project.suite(2).model("m", price="$1"), "-x")
    result.assert_outcomes(passed=1, failed=1)
    assert not result.json["complete"]
    assert result.json["models"]["m"]["appropriateness"]["n"] == 1


def test_last_failed_reruns_the_failures_and_passes_no_gate(project):
    project.run(project.suite().model("m", price="$1")).assert_outcomes(passed=4, failed=2, skipped=2)
    result = project.run(project.model("m"), "--lf", "--dcb-min=appropriateness=0.5")
    result.assert_outcomes(passed=2)
    assert result.ret == 1
    assert "--lf" in result.json["gate"]["failures"][0]


def test_a_gate_on_nothing_fails(project):
    project.write("test_own.py", "def test_own(): pass")
    assert (
        project.run(project.suite().model("m"), "test_own.py", "-k", "own and not dcb", "--dcb-min=critical=0").ret == 1
    )


def test_settings_are_read_from_the_configuration_and_options_win(project):
    project.write("pyproject.toml", '[tool.pytest.ini_options]\ndcb_tasks = 1\ndcb_min = ["appropriateness=0.9"]\n')
    model = project.suite(2).model("m", button="")
    result = project.run(model)
    assert (result.ret, result.json["models"]["m"]["designs"]) == (1, 2)
    added = project.run(model, "--dcb-min=critical=1")
    assert (added.ret, added.json["gate"]["minimums"]) == (1, {"appropriateness": 0.9, "critical": 1})
    assert project.run(model, "--dcb-min=appropriateness=0.5").ret == 0


@pytest.mark.parametrize(
    "options",
    [["--dcb-min=critical=1"], ["--dcb-baseline=a"], ["--dcb-snapshot"], ["--dcb-json=a"], ["-o", "dcb_max_broken=0"]],
)
def test_a_gate_or_an_output_with_no_model_is_refused_unless_only_the_configuration_has_it(pytester, options):
    pytester.makepyfile("def test_own(): pass")
    result = pytester.runpytest(*options)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*would do nothing without a model*"])
    pytester.makeini(f"[pytest]\ndcb_min = critical=1\naddopts = {' '.join(options)}")
    assert pytester.runpytest().ret == 0


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--dcb-min=originalty=0.5", "`originalty` is no measure"),
        ("--dcb-min=critical=95", "a fraction from 0 to 1"),
        ("--dcb-min=critical=nan", "a fraction from 0 to 1"),
        ("--dcb-max-broken=-1", "--dcb-max-broken is -1"),
        ("--dcb-tasks=0", "--dcb-tasks is 0"),
        ("--dcb-model=dir:nowhere", "cannot read the folder"),
        ("--dcb-model=m=dir:m", "two models are called `m`"),
        ("--dcb-lab=other=x", "no model is called `other`"),
        ("--dcb-suite=m", "holds no .toml file"),
        ("--dcb-baseline=", "--dcb-baseline is empty"),
        ("--dcb-json=m", "cannot write"),
        ("--dcb-browser=/none", "pytest-dcb install-browser"),
    ],
)
def test_a_mistake_is_a_usage_error_before_any_work(project, option, message):
    result = project.run(project.suite().model("m").replace("=", "=m="), option, "--dcb-store=unused")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert message in result.text
    assert "Traceback" not in result.text
    assert not (project.path / "unused").exists()


def test_with_no_browser_the_one_command_is_named(project, monkeypatch):
    for name in ("PATH", "PLAYWRIGHT_BROWSERS_PATH"):
        monkeypatch.setenv(name, str(project.path))
    monkeypatch.delenv("DCB_BROWSER", raising=False)
    result = project.run(project.suite().model("m"))
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert "no Chromium was found. Get one with: pytest-dcb install-browser" in result.text


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["-k", "t0a or"], pytest.ExitCode.USAGE_ERROR),
        (["-m", "(critical", "-n1"], pytest.ExitCode.USAGE_ERROR),
        (["nowhere.py"], pytest.ExitCode.USAGE_ERROR),
        (["test_faulty.py"], pytest.ExitCode.INTERRUPTED),
        (["--fixtures"], pytest.ExitCode.OK),
    ],
)
def test_a_call_that_runs_no_case_asks_for_no_design_and_overwrites_nothing(project, arguments, code):
    project.suite().write("test_faulty.py", "import nothing_of_this_name")
    # Lets any work that has begun reach the agent.
    project.write("conftest.py", "import time\ndef pytest_keyboard_interrupt(): time.sleep(0.5)")
    saved = project.write("main.dcb", "an earlier run")
    result = project.run("--dcb-model=agent=cmd:touch asked", "--dcb-save=main.dcb", *arguments)
    assert (result.ret, result.json) == (code, None)
    assert (saved.read_bytes(), (project.path / "asked").exists()) == (b"an earlier run", False)


def test_a_path_apart_from_its_option_cannot_hide_a_gate_in_the_configuration(project, tmp_path):
    project.write("pyproject.toml", '[tool.pytest.ini_options]\ndcb_min = ["originality=1"]\n')
    model, outside = project.suite().model("m"), tmp_path / "main.dcb"
    outside.touch()
    result = project.run(model, "--dcb-save", outside)
    assert (result.ret, f"Write --dcb-save={outside}" in result.text) == (pytest.ExitCode.USAGE_ERROR, True)
    assert project.run(model, "--dcb-suite", "suite").json["gate"]["minimums"] == {"originality": 1}
