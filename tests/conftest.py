import asyncio

import httpcore  # noqa: F401 (as with scipy below: httpx would not know the errors of a second copy)
import pytest
import scipy.optimize  # noqa: F401 (pytester forgets what a test imports, and scipy cannot be imported twice)

from pytest_dcb.browser.renderer import Renderer
from pytest_dcb.design import Design
from pytest_dcb.store import Store
from tests.project import Project


@pytest.fixture(autouse=True)
def _outside_this_run(monkeypatch):
    """A pytest that a test starts is no worker of this one, and no step of its CI job."""
    for name in ("GITHUB_STEP_SUMMARY", "PYTEST_XDIST_WORKER", "PYTEST_XDIST_WORKER_COUNT"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def common_folder(request, tmp_path_factory):
    """The same folder in all of this run's workers."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if hasattr(request.config, "workerinput") else own


@pytest.fixture(scope="session", autouse=True)
def _node_compiles_once(common_folder):
    """Every browser comes with a new Playwright driver, which is a large Node.js program."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NODE_COMPILE_CACHE", str(common_folder / "node"))
        yield


@pytest.fixture(scope="session")
def shared_store(tmp_path_factory, common_folder):
    """Most tests use the same few pages, which then need the browser once.

    Workers share only what the browser made, since tests count a store's paid results, batches and runs.
    """
    store = tmp_path_factory.mktemp("store")
    # The first write marks an empty folder as a store.
    Store(store).put_file("locks", ".keep", b"")
    for kind in ("browsers", "captures", "edits", "needs", "screenshots"):
        (common_folder / kind).mkdir(exist_ok=True)
        (store / kind).symlink_to(common_folder / kind)
    return store


@pytest.fixture(scope="session")
def render(shared_store):
    """Takes HTML or a Page through one real Chromium, and returns the Shot."""
    renderer = Renderer(Store(shared_store))
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        yield lambda page, **options: runner.run(
            renderer.render(Design(page) if isinstance(page, str) else page, **options)
        )
        runner.run(renderer.__aexit__())


@pytest.fixture
def project(pytester, shared_store):
    return Project(pytester, shared_store)
