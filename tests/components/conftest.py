import asyncio
from types import SimpleNamespace

import pytest

from pytest_dcb import api
from pytest_dcb.components import tools
from pytest_dcb.components.builder import Builder
from pytest_dcb.store import Store
from tests.project import Project

CARD = """export default function Card() {
  return <main className="p-8"><h1 className="text-2xl">Fernhollow</h1><p>Consultation $85</p><button>Export</button></main>;
}"""


@pytest.fixture(scope="session")
def installed(request, tmp_path_factory):
    """One real installation, which all workers and later runs share."""
    cache = getattr(request.config, "cache", None)
    root = cache.mkdir("dcb-tools") if cache else tmp_path_factory.mktemp("tools")
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(tools.installed_tools(Store(root)))


def store_with(installed, root):
    store = Store(root)
    store.put_file("locks", ".keep", b"")
    (root / tools.KIND).mkdir()
    store.path(tools.KIND, installed.name).symlink_to(installed)
    return store


@pytest.fixture(scope="session")
def tooled_store(installed, tmp_path_factory):
    return store_with(installed, tmp_path_factory.mktemp("components"))


@pytest.fixture(scope="module")
def build(tooled_store):
    """Takes a design through real esbuild and Tailwind, and returns the page's HTML."""
    builder = Builder(tooled_store)
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        yield lambda design: runner.run(builder.page_of(design, {})).html


@pytest.fixture(scope="module")
def evaluator(tmp_path_factory, tooled_store):
    """On the suite of tests/project.py, whose brief `t0a` wants a price of $85 and an Export button."""
    project = Project(SimpleNamespace(path=tmp_path_factory.mktemp("api")), tooled_store.root).suite()
    with api.Evaluator(suite=project.path / "suite", store=tooled_store.root) as opened:
        yield opened
