"""What a model is sent around a brief."""

import json

import pytest

from pytest_dcb.errors import UsageError
from pytest_dcb.report.summary import notes_on
from pytest_dcb.scores.measures import score_run
from pytest_dcb.sources.prompt import by_tool, generation_prompt
from pytest_dcb.suite import Brief
from pytest_dcb.suite.prompting import TOOL_NAME, Prompting
from tests.generation.conftest import PAGE, variant
from tests.llm.streams import Answer

# Paid designs are stored under this text.
RELEASED = """\
Design and build one screen of a web product from the brief below.

- Write one standalone HTML document, with its CSS and JavaScript inline, for a desktop viewport of 1280 x 720.
- Fill it with realistic data, so that it is complete at first paint, before any click.
- Use no external asset: no remote font, stylesheet, script or image.

<brief>
A {brief} of {0}.
</brief>

"""


def brief(**fields):
    return Brief("b", "t", "any", "A {brief} of {0}.", **fields)


def messages(request):
    return [message["content"] for message in request.body["messages"]]


@pytest.mark.parametrize("fields", [{}, {"viewport": (1280, 720), "locale": "en-US", "route": "/a"}])
def test_the_desktop_prompt_is_the_released_one(fields):
    assert generation_prompt(brief(**fields)) == RELEASED + "Answer with the whole document and nothing else."
    assert generation_prompt(brief(**fields), by_tool(TOOL_NAME), "<p>{}") == RELEASED + (
        "You made the design below for another product with the same goal. Make the new one clearly different in "
        "layout and look.\n\n<earlier_design>\n<p>{}\n</earlier_design>\n\n"
        "Hand over the whole document in one call to the `submit_design` tool."
    )


@pytest.mark.parametrize(
    ("width", "height", "device"),
    [(390, 844, "phone"), (844, 390, "phone"), (768, 1024, "tablet"), (1920, 1080, "desktop")],
)
def test_the_default_follows_the_viewport_the_locale_and_the_hosts(width, height, device):
    prompt = generation_prompt(brief(viewport=(width, height), locale="de-DE"), cdns=True)
    assert f"a {device} viewport of {width} x {height}." in prompt
    assert ("width=device-width" in prompt) == (device != "desktop")
    assert "locale de-DE" in prompt
    assert "cdn.jsdelivr.net" in prompt
    assert "no remote font" not in prompt


def test_only_placeholders_of_the_wrapper_are_filled():
    wrapper = Prompting(r"a {color: red} {{x}} \1 {viewport} {locale}: {brief}")
    assert (
        generation_prompt(brief(), prompting=wrapper) == r"a {color: red} {{x}} \1 1280 x 720 en-US: A {brief} of {0}."
    )


def test_a_variant_outranks_its_suite(server, project, run):
    server.says(Answer(PAGE))
    project.write("suite/suite.toml", 'wrapper = "{brief}"')
    project.write("own.md", "\ufeffBuild:\r\n{brief}\r\n")
    digests = {run("compatible:m").suite.hash}
    for fields in ({"wrapper_file": "own.md"}, {"wrapper": "default"}):
        run(variant(project, source="compatible:m", **fields))
    bare, own, default = (messages(request) for request in server.requests)
    assert (bare, own) == (["Brief t0a."], ["Build:\nBrief t0a."])
    assert default[0].startswith("Design and build")
    project.write("suite/suite.toml", "")
    digests.add(run("compatible:m").suite.hash)
    assert (len(digests), len(server.requests)) == (1, 3)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"wrapper": "Build {task}."}, "no place for the brief"),
        ({"wrapper": ""}, "no place for the brief"),
        ({"wrapper_file": "absent.md"}, "cannot read .*absent.md"),
        ({"wrapper": "A {brief}", "wrapper_file": "a.md"}, "Keep one"),
    ],
)
def test_a_wrapper_that_cannot_work_is_a_usage_error(project, plan, fields, message):
    with pytest.raises(UsageError, match=message):
        plan(variant(project, source="cmd:true", **fields))
    project.write("suite/suite.toml", "".join(f"{name} = {json.dumps(value)}\n" for name, value in fields.items()))
    with pytest.raises(UsageError, match=message):
        plan("cmd:true")


def test_the_authors_clone_brings_its_prompt_and_a_model_without_it_is_named(server, project, run):
    server.says(Answer(PAGE))
    for name, text in {
        "data/tasks.csv": "prompt_id,task,archetype\na,1,table",
        "data/criteria.jsonl": '{"prompt_id": "a", "criteria": []}',
        "data/prompts/a.md": "A rota.",
        "data/models.csv": "model,label,lab\ntheirs,Theirs,One",
        "data/samples/theirs/a.html": PAGE,
        "generation/system_prompt.txt": "Invented system text.\n",
        "generation/user_prompt_template.txt": "Invented {wrapper}: {task}",
    }.items():
        project.write(f"clone/{name}", text)
    project.write("page.html", PAGE)
    clone = project.path / "clone"
    own_system = variant(project, source="compatible:m", system="Be bold.")
    done = run("compatible:m", own_system, "agent=cmd:cat > prompt.txt; cat page.html", suite=clone, panel=clone)
    assert sorted(map(messages, server.requests)) == [
        ["Be bold.", "Invented {wrapper}: A rota."],
        ["Invented system text.", "Invented {wrapper}: A rota."],
    ]
    assert server.requests[0].body["tools"][0]["function"]["name"] == "submit_html"
    assert "A rota.\n\nYou have no `submit_html` tool here." in (project.path / "prompt.txt").read_text()
    assert any("did not give it to mine, agent." in note for note in notes_on(done, score_run(done)))
