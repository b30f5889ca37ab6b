"""What is refused before any request."""

import shutil

import pytest

from pytest_dcb.errors import DcbError, UsageError
from tests.generation.conftest import agreeable, variant
from tests.llm.stand_in import KEY


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"temprature": 1}, "Did you mean `temperature`"),
        ({"source": "opnai:m"}, "is no source"),
        ({"source": "dir:~designs.old"}, "cannot read the folder"),
        ({"source": "openai:"}, "with a model id"),
        ({"source": "py:absent_module:f"}, "No module named"),
        ({"source": "cmd:true", "effort": "low"}, "`effort` has no effect"),
        ({"source": "anthropic:m", "temperature": 1}, "takes no `temperature`"),
        ({"extra": "{ max_tokens = 9 }"}, "cannot hold `max_tokens`"),
        ({"extra": "{ generationConfig = { maxOutputTokens = 9 } }"}, "cannot hold `maxOutputTokens`"),
        ({"system_file": "absent.md"}, "cannot read"),
        ({"depends": ["absent/*"]}, "matches no file"),
        ({"key_variable": KEY}, "never the key"),
        ({"price": "{ input = 1 }"}, "missing required field `output`"),
    ],
)
def test_a_bad_variant(plan, project, fields, message):
    with pytest.raises(UsageError, match=message) as raised:
        plan(variant(project, **{"source": "openai:m", **fields}))
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"budget": float("nan")}, "number of dollars"),
        ({"budget": -1}, "number of dollars"),
        ({"concurrency": 0}, "from 1 to"),
        ({"judge_all": True}, "needs a judge"),
        ({"judge": "dir:m"}, "no hosted model"),
        ({"judge": "absent"}, "no source and no variant"),
        ({"budget": 5}, r"price of openai:m is unknown[\s\S]*price = \{"),
        ({"judge": "gemini:j"}, "Set GOOGLE_API_KEY or GEMINI_API_KEY"),
        ({"judge": "anthropic:j"}, "a character that no key has"),
        ({"judge": "compatible:j"}, "Set DCB_BASE_URL"),
    ],
)
def test_a_run_that_cannot_work(server, run, monkeypatch, settings, message):
    for name in ("GOOGLE_API_KEY", "GEMINI_API_KEY", "DCB_BASE_URL"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("ANTHROPIC_API_KEY", f"“{KEY}”")
    with pytest.raises(DcbError, match=message):
        run("openai:m", **settings)
    assert not server.requests


def test_an_estimate_above_ten_dollars_needs_a_budget_and_counts_only_what_is_not_cached(server, run, project):
    server.says(agreeable)
    dear = variant(project, source="openai:m", price="{ input = 0, output = 300 }", max_output_tokens=20_000)
    with pytest.raises(DcbError, match=r"2 to request, about \$12\.00[\s\S]*--dcb-budget"):
        run(dear, briefs=2)
    assert not server.requests
    assert run(dear, budget=6).designs[0].cost.dollars == pytest.approx(0.6)
    assert "has no room" in run(dear, briefs=2, budget=5.99).gaps[0]
    assert run(dear, briefs=2).complete


def test_a_missing_example_says_why(run, project):
    assert "built-in suite only" in run("example:reference").gaps[0]
    project.write("suite/briefs/t0.toml", 'archetype = "x"\n[briefs.bakery-shift]\nprompt = "A shift."')
    shutil.rmtree(project.path / "suite/criteria")
    assert "--dcb-tasks=6" in run("example:quick").gaps[0]


def test_names_and_labs(plan, project):
    mine = variant(project, source="openai:m", lab="ours")
    models = plan("anthropic:a", "b=gemini:x", mine, "ollama:own:7b", "cmd:true secret", "cmd:true other").models
    expected = {
        "a": "anthropic",
        "b": "google",
        "mine": "ours",
        "own:7b": "own:7b",
        "true-5": "true-5",
        "true-6": "true-6",
    }
    assert {model.name: model.lab for model in models} == expected
