"""The manual's commands run, its links lead somewhere, and it lists every option."""

import inspect
import re
import shlex
import shutil
from pathlib import Path

import pytest

from pytest_dcb.cli import COMMANDS
from pytest_dcb.plugin.options import OPTIONS
from pytest_dcb.sources.folder import EXAMPLES
from pytest_dcb.suite import load_suite
from tests.generation.conftest import PAGE, asked_in
from tests.llm.conftest import server  # noqa: F401
from tests.llm.streams import Answer

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# Training and validation take minutes on a real folder, and have tests of their own.
SLOW = re.compile(r"^pytest-dcb (train|validate)|\.dcbmap")


def commands_in(page):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    lines = [line for kind, block in blocks if kind in ("sh", "console") for line in block.splitlines()]
    return [shlex.split(line, comments=True) for line in lines if line.startswith("pytest") and not SLOW.search(line)]


def design(prompt):
    """The reference design of the built-in brief that the prompt holds, or else a small page."""
    for brief in load_suite().briefs:
        if brief.prompt in str(prompt):
            return (EXAMPLES / f"reference/{brief.id}.html").read_text("utf-8")
    return PAGE


AGENT = f"""from pytest_dcb.sources.folder import EXAMPLES
from pytest_dcb.suite import load_suite
PAGE = {PAGE!r}
{inspect.getsource(design)}"""


def strings_in(body):
    if isinstance(body, dict | list):
        return "\n".join(map(strings_in, body.values() if isinstance(body, dict) else body))
    return str(body)


def reply(request):
    asked = asked_in(request)
    verdicts = ",".join(f'{{"id": "{id}", "evidence": "Seen.", "met": true}}' for id in asked)
    return Answer(text=f'{{"verdicts": [{verdicts}]}}') if asked else Answer(design(strings_in(request.body)))


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)], ids=lambda page: page.stem)
def test_a_pages_commands_run_in_order(page, project, server, monkeypatch):  # noqa: F811
    """In a project with designs in out/, an agent and a stand-in provider. A whole suite is cut to its first task."""
    server.says(reply)
    shutil.copytree(EXAMPLES / "reference", project.path / "out")
    for name in ("a.html", "b.html", "out/vet-appointment.html", "out/piano-appointment.html"):
        project.write(name, PAGE)
    project.write("app/agent.py", AGENT)
    project.write("tests/test_own.py", "def test_own(dcb_design): assert dcb_design.text")
    (project.path / ".dcb").symlink_to(project.store)
    monkeypatch.setenv("PYTEST_ADDOPTS", "-o dcb_tasks=1")
    for program, *arguments in commands_in(page):
        if program == "pytest-dcb":
            done = project.command(*arguments)
            assert done.returncode == 0, (arguments, done.stderr)
            continue
        result = project.pytest(*arguments)
        # The designs have faults, so their criteria may fail, but nothing else.
        others = [line for line in result.outlines if re.match(r"ERROR |FAILED (?!dcb::test_criterion)", line)]
        assert result.ret in (0, 1), arguments
        assert not others, arguments
        assert "Design Creativity Bench" in result.stdout.str(), arguments
        assert not re.search("Gate FAILED|is incomplete", result.stdout.str()), arguments


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_reference_has_every_option_and_command():
    reference = (ROOT / "docs/options.md").read_text("utf-8")
    names = [*(f"`--dcb-{option.name.replace('_', '-')}" for option in OPTIONS), *(f"`{name}" for name in COMMANDS)]
    assert [name for name in names if name not in reference] == []
