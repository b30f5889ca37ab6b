import pytest

from pytest_dcb.llm.labs import lab_of
from pytest_dcb.run.record import ModelInfo
from pytest_dcb.scores.pairs import rivals_of


def are_rivals(lab, other_lab):
    ours, theirs = ModelInfo("a", lab, "dir:", "subject"), ModelInfo("b", other_lab, "dir:", "panel")
    return theirs in rivals_of(ours, [ours, theirs], same_lab=False)


@pytest.mark.parametrize(
    ("model", "lab"),
    [
        ("z-ai/glm-5.3", "Z.ai"),
        ("z-ai/glm-5.3", "Zhipu AI"),
        ("x-ai/grok-4.7", "xAI"),
        ("moonshotai/kimi-k3", "Moonshot AI"),
        ("mistralai/mistral-medium", "Mistral AI"),
        ("openai/gpt-6", "OpenAI"),
    ],
)
def test_a_lab_is_no_rival_of_itself_under_another_spelling(model, lab):
    assert not are_rivals(lab_of("openrouter", model), lab)


@pytest.mark.parametrize("labs", [("zai", "xAI"), ("v1.1", "v11")])
def test_other_labs_stay_apart(labs):
    assert are_rivals(*labs)
