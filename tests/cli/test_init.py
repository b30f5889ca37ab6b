import json

import pytest

from pytest_dcb.cli import main
from pytest_dcb.suite import Check, load_suite
from tests.generation.conftest import variant
from tests.llm.conftest import server  # noqa: F401
from tests.llm.streams import Answer

AWKWARD = 'Say "hi" \\ \n\x7f 🙂 [[criteria]]'


def proposal(category, rule="none", values=(), by=(), text="A fact."):
    fields = {"text": text, "priority": "major", "source": "explicit", "applies_if": ""}
    return {**fields, "category": category, "rule": rule, "values": values, "by": by}


def answer(*proposals):
    return Answer(text=json.dumps({"criteria": proposals}))


@pytest.fixture
def bare(project):
    project.write("s/briefs/t.toml", 'archetype = "x"\n[briefs.a]\nprompt = "Export a bill of $85."')
    return project.path / "s/criteria/a.toml"


def test_the_starter_passes_lint_and_runs_and_is_never_overwritten(project):
    assert (main(["init", "my suite"]), main(["lint", "my suite"])) == (0, 0)
    for brief, words in {
        "vet": "Fernhollow: Miso, 14 March<p>Consultation $85<p>Vaccine $40<p>Total $125",
        "piano": "Larkspur: Tomas, 9 June<p>Lesson $62<p>Workbook $17<p>Total $80",
    }.items():
        project.write(f"m/{brief}-appointment.html", f"<p>{words}<p><button>Reschedule</button> <button>Book</button>")
    project.run("--dcb-suite=my suite", "--dcb-model=dir:m").assert_outcomes(passed=21, failed=1, skipped=2)
    mine = project.write("my suite/suite.toml", 'name = "mine"')
    (project.path / "my suite/briefs/appointment.toml").unlink()
    assert (main(["init", "my suite"]), mine.read_text()) == (0, 'name = "mine"')


def test_a_draft_loads_loses_its_bad_rules_and_is_paid_for_once(project, server, bare):  # noqa: F811
    server.says(
        answer(
            proposal("content", "shows", ["$85"], ["bill"], AWKWARD),
            proposal("actions", "shows", ["export"]),
            proposal("correctness", "derived", ["$9"]),
            proposal("scope"),
        )
    )
    assert main(["init", "s", "--model=compatible:m"]) == 0
    (brief,) = load_suite(project.path / "s").briefs
    assert [c.check for c in brief.criteria] == [Check(shows="$85", by=["bill"]), None, None, None]
    assert brief.criteria[0].text == AWKWARD
    text = bare.read_text("utf-8")
    assert (text[:7], text.count("was dropped")) == ("# DRAFT", 2)
    bare.unlink()
    main(["init", "s", "--model=compatible:m"])
    assert (bare.read_text("utf-8"), len(server.requests)) == (text, 1)
    bare.write_text("criteria = []")
    main(["init", "s", "--model=compatible:other"])
    assert (bare.read_text(), len(server.requests)) == ("criteria = []", 1)


def test_an_empty_answer_writes_nothing(server, bare, capsys):  # noqa: F811
    server.says(answer())
    assert (main(["init", "s", "--model=compatible:m"]), bare.exists()) == (1, False)
    assert "holds no criterion" in capsys.readouterr().err


@pytest.mark.parametrize("arguments", [["file"], ["new", "--model=dir:x"]])
def test_a_mistake_is_refused_before_anything_is_written(project, arguments):
    project.write("file", "")
    assert (main(["init", *arguments]), (project.path / "new").exists()) == (2, False)


@pytest.fixture
def three(project):
    """A request reserves $1, and costs $0.20."""
    for task in "abc":
        project.write(f"s/briefs/{task}.toml", f'archetype = "x"\n[briefs.{task}]\nprompt = "Brief {task}."')
    variant(project, source="compatible:m", price="{ input = 0, output = 100 }", max_output_tokens=10_000)
    return lambda: len(list(project.path.glob("s/criteria/*")))


def test_one_budget_covers_every_draft_and_the_next_call_resumes(server, three, capsys):  # noqa: F811
    server.says(answer(proposal("scope")))
    assert (main(["init", "s", "--model=mine", "--budget=1.3"]), len(server.requests), three()) == (1, 2, 2)
    said = capsys.readouterr()
    assert "Drafts to review: 2. Cost: about $0.40." in said.out
    assert "c: the budget of $1.3 has no room" in said.err
    assert (main(["init", "s", "--model=mine", "--budget=1"]), len(server.requests), three()) == (0, 3, 3)


def test_unreadable_answers_are_in_the_budget_and_in_the_cost(server, three, capsys):  # noqa: F811
    server.says(Answer(text="No."))
    assert (main(["init", "s", "--model=mine", "--budget=1.3"]), len(server.requests)) == (1, 2)
    assert "Drafts to review: 0. Cost: about $0.40." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("model", "budget", "message"),
    [
        ("compatible:m", "5", "price of compatible:m is unknown"),
        ("mine", "-1", "0 or more"),
        ("mine", "nan", "0 or more"),
    ],
)
def test_a_budget_that_cannot_be_kept_is_refused(server, three, capsys, model, budget, message):  # noqa: F811
    assert (main(["init", "s", f"--model={model}", f"--budget={budget}"]), server.requests) == (2, [])
    assert message in capsys.readouterr().err


def test_a_stored_draft_needs_no_key_and_no_budget(server, bare, monkeypatch):  # noqa: F811
    server.says(answer(proposal("scope")))
    main(["init", "s", "--model=openai:m"])
    bare.unlink()
    monkeypatch.delenv("OPENAI_API_KEY")
    assert (main(["init", "s", "--model=openai:m", "--budget=0"]), bare.exists()) == (0, True)
