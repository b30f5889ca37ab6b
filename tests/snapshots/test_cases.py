import pytest

from tests.generation.conftest import agreeable, verdicts
from tests.llm.conftest import server  # noqa: F401
from tests.llm.streams import Answer
from tests.project import design

ONLY = ("--dcb-snapshot", "-k", "test_snapshot")
UPDATE = "--snapshot-update"


def files(project):
    return {str(p.relative_to(project.path)): p.read_bytes() for p in project.path.glob("**/__dcb_snapshots__/*/*")}


def test_wording_and_colour_pass_and_a_layout_a_lost_criterion_or_a_broken_page_fails(project):
    model = project.suite(tasks=3).model("m")
    project.run(model, *ONLY, UPDATE).assert_outcomes(passed=6)
    before = files(project)
    project.write("m/t0a.html", design().replace("Some words about it", "Quite other copy here"))
    project.write("m/t0b.html", design("table").replace("#25f", "#d22"))
    project.write("m/t1a.html", design("form"))
    project.write("m/t1b.html", design("table", price="$86"))
    project.write("m/t2a.html", "<p></p>")
    (project.path / "__dcb_snapshots__/m/t2b.txt").unlink()
    # The gate passes, and xfails the criteria.
    result = project.run(model, "--dcb-snapshot", "--dcb-max-broken=1", "-v")
    assert (result.ret, result.parseoutcomes()["failed"]) == (1, 4)
    for line in (
        "*test_snapshot?m/t0a? PASSED*",
        "*test_snapshot?m/t0b? PASSED*",
        "  recoloured: accent #2255ff -> #dd2222",
        "went: *",
        "came: *",
        "no longer met: C01",
        "The design is broken*",
        "There is no snapshot yet*",
        "Snapshots: 4 failed, 1 matched, 1 matched with differences.",
    ):
        result.stdout.fnmatch_lines([line])
    assert result.json["complete"]

    project.run(model, *ONLY, UPDATE).assert_outcomes(passed=5, failed=1)
    changed = {name[-7:-4] for name, data in files(project).items() if data != before[name]}
    assert changed - {"t0a"} == {"t0b", "t1a", "t1b"}


def test_an_update_under_xdist_touches_only_what_was_selected(project):
    project.suite().model("m")
    models = [f"--dcb-model={name}=dir:m" for name in ("a/b", "ab", "AB", "..")]
    project.run(*models, *ONLY, UPDATE, "-n2").stdout.fnmatch_lines(["Snapshots: 8 written."])
    before = files(project)
    assert len({name.lower() for name in before}) == 8
    project.model("m", "form", "split")
    project.run(models[1], "--dcb-snapshot", "-k", "t0a", UPDATE)
    assert {name for name, data in before.items() if files(project)[name] != data} == {"__dcb_snapshots__/ab/t0a.txt"}


def test_a_snapshot_is_the_same_whatever_the_selection_and_the_judge(project, server):  # noqa: F811
    model = project.suite().model("m", price="$99")
    server.says(agreeable)
    project.run(model, *ONLY, UPDATE, "--dcb-judge=compatible:j")
    alone = files(project)
    assert not server.requests
    assert b"[ ] C01 The price is $85.\n  [x] C02" in alone["__dcb_snapshots__/m/t0a.txt"]
    server.says(verdicts(C01=True, C03=True))
    assert project.run(model, "--dcb-snapshot", UPDATE, "--dcb-judge=compatible:j").ret == 0
    assert files(project) == alone


def test_a_hosted_models_new_draw_fails_under_a_threshold_or_for_a_critical_loss(project, server):  # noqa: F811
    project.suite()
    server.says(Answer(design()))
    project.run("--dcb-model=openai:m", *ONLY, UPDATE)
    server.says(Answer(design("form", button="Share")))
    result = project.run("--dcb-model=openai:m", *ONLY, "--dcb-refresh")
    result.assert_outcomes(passed=2)
    result.stdout.fnmatch_lines(["*no threshold set*", "  no longer met: C02", "  came: *"])
    project.run("--dcb-model=openai:m", *ONLY, "--dcb-snapshot-threshold=0.7").assert_outcomes(failed=2)
    server.says(Answer(design(price="$1")))
    project.run("--dcb-model=openai:m", *ONLY, "--dcb-refresh").assert_outcomes(failed=2)


def test_files_as_git_and_editors_leave_them(project):
    model = project.suite(tasks=2).model("m")
    project.run(model, *ONLY, UPDATE)
    written = files(project)
    for brief, change in {
        "t0a": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n").rstrip(),
        "t0b": lambda data: data.replace(b"format 1", b"format 2"),
        "t1a": lambda data: data[:-200] + b"\xff",
    }.items():
        path = project.path / f"__dcb_snapshots__/m/{brief}.txt"
        path.write_bytes(change(path.read_bytes()))
    result = project.run(model, *ONLY, "--dcb-snapshot-threshold=1")
    result.assert_outcomes(passed=2, failed=2)
    result.stdout.fnmatch_lines(
        ["*damaged*--snapshot-update*", "*t1a.txt", "*format 2*Upgrade pytest-dcb.", "*t0b.txt"]
    )
    project.run(model, *ONLY, UPDATE).assert_outcomes(passed=4)
    assert files(project) == written


@pytest.mark.parametrize("uses_syrupy", [True, False])
def test_the_fixture_leaves_the_users_other_snapshots_to_syrupy(project, uses_syrupy):
    model = project.suite().model("m")
    own = "def test_own(snapshot):\n    assert snapshot == 1\n" * uses_syrupy
    project.write(
        "test_it.py", f"def test_look(dcb_design, dcb_snapshot):\n    assert dcb_design == dcb_snapshot\n{own}"
    )
    assert project.run(model, "test_it.py", UPDATE, "-W", "error::UserWarning").ret == 0
    assert len(files(project)) == 2
    amber = project.path / "__snapshots__/test_it.ambr"
    kept = amber.read_text() if uses_syrupy else "# serializer version: 1\n"
    project.write("__snapshots__/test_it.ambr", kept + "# name: test_gone\n  2\n# ---\n")
    project.model("m", "form")
    result = project.run(model, "test_it.py")
    assert result.parseoutcomes()["failed"] == 1
    result.stdout.fnmatch_lines_random(["E * Similarity to the snapshot 0.*", "*1 snapshot unused*"])


def test_a_case_that_is_run_again_counts_once(project):
    project.write(
        "conftest.py",
        "from _pytest.runner import runtestprotocol\n"
        "def pytest_runtest_protocol(item, nextitem):\n    runtestprotocol(item, nextitem=nextitem)\n",
    )
    assert "Snapshots: 2 failed." in project.run(project.suite().model("m"), *ONLY).text


def test_each_assertion_of_a_test_in_a_class_has_its_own_file(project):
    model = project.suite().model("m")
    project.write(
        "test_it.py",
        "class TestOuter:\n  class TestInner:\n    def test_look(self, dcb_design, dcb_snapshot):\n"
        "        assert dcb_design == dcb_snapshot\n"
        "        assert dcb_design == dcb_snapshot(name='home')\n"
        "        assert dcb_snapshot == dcb_design\n",
    )
    arguments = model, "test_it.py", "-k", "test_look and t0a"
    project.run(*arguments).stdout.fnmatch_lines(["E * assert ?+ received? == ?- snapshot?", "E * There is no snap*"])
    project.run(*arguments, "--snapshot-update-new-only").assert_outcomes(passed=1)
    written = files(project)
    # Users have committed files under these names.
    assert sorted(name.removeprefix("__dcb_snapshots__/test_it/") for name in written) == [
        "testouter.testinner.test_look-m-t0a+aa325515.txt",
        "testouter.testinner.test_look-m-t0a-2+fecfce72.txt",
        "testouter.testinner.test_look-m-t0a-home+5a81c963.txt",
    ]
    project.run(*arguments).stdout.fnmatch_lines(["Snapshots: 3 matched."])
    project.model("m", "form", "split")
    project.run(*arguments, "--snapshot-update-new-only").assert_outcomes(failed=1)
    assert files(project) == written


def test_updating_the_cases_alone_keeps_the_users_syrupy_snapshots(project):
    model = project.suite().model("m")
    project.write("test_it.py", "def test_own(snapshot):\n    assert snapshot == 1\n")
    project.run(model, "test_it.py", "-k", "test_own", UPDATE).assert_outcomes(passed=1)
    amber = project.path / "__snapshots__/test_it.ambr"
    kept = amber.read_text()
    for paths in ([], ["."]):
        assert project.run(model, *paths, *ONLY, UPDATE).ret == 0
        assert amber.read_text() == kept
