"""Text from a design, a brief, a model's name or a judge stays text in every output."""

import re

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from pytest_dcb.cli import main
from pytest_dcb.run import load_run, save_run
from pytest_dcb.verdicts.verdict import Verdict
from tests.project import design
from tests.report.conftest import go, texts

MARKUP = "</script></title>\"'><img class=evil src=x><!-- {{7*7}} [link](x) **bold** | `code`"
HOSTILE = f"{MARKUP}\x1b[2J\x9b\x07\r\u202e\n# heading"
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.fixture
def outputs(scored, tmp_path, capsys):
    """What `merge` prints for a run with hostile text in every field, against a baseline that met everything."""
    run = load_run(scored.path / "run.dcb")
    name = {"plain": HOSTILE, "twin": "<b class=evil>\x1b", "same": "__proto__"}
    briefs = [
        replace(b, id=f"{b.id}{n}{HOSTILE}", task=f"{b.task}{n}{HOSTILE}", archetype=b.archetype + HOSTILE, prompt=HOSTILE, criteria=[replace(c, text=HOSTILE) for c in b.criteria])
        for n in range(5)
        for b in run.briefs
    ]  # fmt: skip

    def hostile(one, n, met):
        signature = one.signature and replace(
            one.signature, segments=[replace(s, label=HOSTILE) for s in one.signature.segments]
        )
        verdicts = {id: Verdict(met, HOSTILE, "judge", (16, 16, 200, 40), True) for id in one.verdicts}
        fields = {"model": name[one.model], "brief": f"{one.brief}{n}{HOSTILE}", "reason": one.reason and HOSTILE}
        return replace(one, **fields, signature=signature, verdicts=verdicts, losses=[HOSTILE], path=HOSTILE)

    models = [replace(model, name=name[model.name]) for model in run.models]
    for file, met in (("old.dcb", True), ("new.dcb", False)):
        designs = [hostile(one, n, met) for n in range(5) for one in run.designs]
        suite = replace(run.suite, name=HOSTILE)
        save_run(
            replace(run, suite=suite, judge=HOSTILE, models=models, briefs=briefs, designs=designs), tmp_path / file
        )
    files = {"baseline": "old.dcb", "report": "r.html", "markdown": "s.md"}
    options = [f"--{option}={tmp_path / file}" for option, file in files.items()]
    assert main(["merge", str(tmp_path / "new.dcb"), *options, f"--store={scored.store}"]) == 1
    return capsys.readouterr().out


def test_in_the_report(visit, outputs, tmp_path):
    page = visit(tmp_path / "r.html")
    for view in ("changes", "scores", "gallery", "habits", "failures", "ranking", "pair/0/20", "change/0", "design/0"):
        go(page, view)
        shown = page.locator("section:visible").text_content()
        assert MARKUP in shown, view
        assert not CONTROL.search(shown), view
    assert (page.locator(".evil").count(), page.locator("script").count()) == (0, 2)
    assert "The judge decided, against the rule" in texts(page, ".finding")[0]
    assert texts(page, ".margin .key-number") == ["1", "2"]


def test_in_markdown_and_the_terminal(outputs, tmp_path):
    markdown = (tmp_path / "s.md").read_text("utf-8")
    assert MARKUP in outputs
    assert not CONTROL.search(outputs + markdown)
    html = MarkdownIt().enable("table").render(markdown)
    assert set(re.findall(r"<([^\s>/]+)", html)) == {"h3", "p", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}
    assert "[link](x) **bold** | `code`" in html


def test_a_designs_own_words_through_a_real_run(project):
    option = project.suite().model("own")
    words = "&lt;img class=evil src=x&gt;\x1b[2J\u202e Consultation $85"
    project.write("own/t0a.html", design(price=words) + "<script>document.title = 'a design ran'</script>")
    project.write("own/t0b.html", "<html><script>throw new Error('<img class=evil src=x>\\x1b[2J')</script></html>")
    result = project.run(option, "--dcb-report=r.html", "--dcb-markdown=s.md")
    assert "<img class=evil src=x>" in result.text
    for text in (result.text, *((project.path / name).read_text("utf-8") for name in ("r.html", "s.md"))):
        assert "img class=evil" in text
        assert not CONTROL.search(text)
        assert text is result.text or "<img class=evil" not in text
        assert "a design ran" not in text


def test_the_policy_stops_a_script_that_got_in(reader, scored, tmp_path):
    html = (scored.path / "report.html").read_text("utf-8")
    (tmp_path / "r.html").write_text(html.replace("<main>", "<main><script>document.title = 'ran'</script>"), "utf-8")
    page = reader.new_page()
    page.goto((tmp_path / "r.html").as_uri())
    assert page.title() == "Design Creativity Bench"
    page.close()
