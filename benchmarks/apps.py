"""One screen as a plain page, as a Vite build and on Vite's dev server: python -m benchmarks.apps

Each is scored by a warm evaluator that has no capture of it. It needs npm.
"""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from pytest_dcb import api
from pytest_dcb.sources.folder import EXAMPLES
from tests.apps.node import build, dev_server, installed, vite_project

BRIEF, ROUNDS = "litigation-budget", 15


def seconds_to_score(evaluator, design, store):
    for kind in ("captures", "findings"):
        shutil.rmtree(store / kind, ignore_errors=True)
    start = time.perf_counter()
    result = evaluator.score(design, BRIEF)
    if result.status != "ok":
        raise SystemExit(result.reason)
    return time.perf_counter() - start


def main():
    page = (EXAMPLES / "reference" / f"{BRIEF}.html").read_text("utf-8")
    with tempfile.TemporaryDirectory(dir=installed("vite", Path(".pytest_cache/d/npm").absolute())) as scratch:
        app, store = vite_project(Path(scratch), page, route="/"), Path(scratch, ".dcb")
        build("vite", app)
        with dev_server("vite", app) as url, api.Evaluator(store=store) as evaluator:
            designs = {"plain page": page, "built app": app, "dev server": api.Url(url)}
            rounds = [[seconds_to_score(evaluator, one, store) for one in designs.values()] for _ in range(ROUNDS + 1)]
    medians = [median(own) for own in zip(*rounds[1:], strict=True)]
    for name, seconds in zip(designs, medians, strict=True):
        print(f"{name}: {seconds * 1000:.0f} ms, {seconds / medians[0]:.1f}x")


if __name__ == "__main__":
    main()
