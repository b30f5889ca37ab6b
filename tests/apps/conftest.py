import http.server
import threading
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from pytest_dcb import api
from tests.apps.node import ROUTE
from tests.generation.conftest import plan, run  # noqa: F401
from tests.project import Project


@pytest.fixture(scope="session")
def evaluator(tmp_path_factory, shared_store):
    """Its brief `t0a` is at ROUTE and wants a price of $85 and an Export button."""
    project = Project(SimpleNamespace(path=tmp_path_factory.mktemp("apps")), shared_store).suite()
    project.write("suite/suite.toml", f'route = "{ROUTE}"')
    with api.Evaluator(suite=project.path / "suite", store=shared_store) as opened:
        yield opened


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        self.server.asked.append(SimpleNamespace(method=self.command, path=self.path, headers=self.headers))
        answer = self.server.answers.get(self.path + body, (404, {}, "Not found"))
        answer = answer() if callable(answer) else answer
        status, headers, text = answer if isinstance(answer, tuple) else (200, {"content-type": "text/html"}, answer)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    do_POST = do_PATCH = do_DELETE = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    """Starts a server on loopback. Its `answers` map a path and body to HTML, or to a status, headers and text.

    An answer may also be a function that returns one.
    """
    with ExitStack() as stack:

        def start(answers=()):
            server = stack.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler))
            server.answers, server.asked, server.url = dict(answers), [], f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start


def script(text):
    return 200, {"content-type": "text/javascript"}, text


def met(result):
    return {id: verdict.met for id, verdict in result.verdicts.items()}
