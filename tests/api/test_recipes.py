"""The code in docs/recipes.md and docs/api.md runs."""

import re
from pathlib import Path

import pytest

from pytest_dcb.sources.folder import EXAMPLES

DOCS = Path(__file__).parents[2] / "docs"
GOOD = (EXAMPLES / "reference/baggage-claim.html").read_text("utf-8")


@pytest.fixture
def load(tmp_path, monkeypatch, shared_store):
    """Runs the block of a page that holds these words, and returns its names."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".dcb").symlink_to(shared_store)

    def run(page, words, **names):
        blocks = re.findall(r"^```python\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)
        exec(next(block for block in blocks if words in block), names)
        return names

    return run


def test_the_first_example(load):
    assert load("api.md", "result.feedback", html=GOOD, other_html=GOOD)["result"].originality == pytest.approx(0)


def test_best_of_n(load):
    answers = iter(["Sorry.", GOOD.replace("$", "€"), GOOD, "<p></p>"])
    assert load("recipes.md", "evaluator.pick", generate=lambda prompt: next(answers))["best"].design == GOOD


def test_the_promptfoo_assertion(load):
    names = load("recipes.md", "def get_assert")
    graded = [names["get_assert"](output, {"vars": {"brief": "baggage-claim"}}) for output in (GOOD, "Sorry.")]
    names["evaluator"].close()
    assert [(one["pass"], one["score"]) for one in graded] == [(True, 1), (False, 0)]


def test_the_inspect_scorer(load):
    inspect_ai = pytest.importorskip("inspect_ai", reason="Inspect AI is not a dependency")
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def answer(messages, *_):
        output = ModelOutput.from_content("mock", GOOD if "bag" in messages[0].text.lower() else "Sorry.")
        output.usage = ModelUsage()
        return output

    names = load("recipes.md", "@scorer")
    model = get_model("mockllm/model", custom_outputs=answer)
    (log,) = inspect_ai.eval(names["designs"](), model=model, sample_id=["baggage-claim", "litigation-budget"])
    assert log.results.scores[0].metrics["mean"].value == 0.5
