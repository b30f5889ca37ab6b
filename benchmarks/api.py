"""The Python API's speed and memory: python -m benchmarks.api {speed,memory}"""

import argparse
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from benchmarks.timing import PASS_ANYTHING, PYTEST, timed
from pytest_dcb import api
from pytest_dcb.sources.folder import EXAMPLES


def page_of(brief, examples="reference"):
    return (EXAMPLES / examples / f"{brief}.html").read_text("utf-8")


def speed(evaluator, scratch, briefs=24):
    """A design that is not in the store: `score` on a warm evaluator, beside a pytest run of that design alone."""
    first, *others = evaluator.briefs[: briefs + 1]
    evaluator.score(page_of(first), first)
    calls, runs = [], []
    for brief in others:
        start = time.perf_counter()
        evaluator.score(page_of(brief), brief)
        calls.append(time.perf_counter() - start)
    for brief in others[::4]:
        options = ["--dcb-model=example:reference", "-k", f"/{brief}", f"--dcb-store={brief}", PASS_ANYTHING[1]]
        runs.append(timed([*PYTEST, *options], scratch).seconds)
    print(f"score {median(calls) * 1000:.0f} ms, pytest {median(runs):.2f} s: {median(runs) / median(calls):.1f}x")


def memory(evaluator, scratch, calls=5000):
    """Every call has a new page and a new criterion, so that no cache can answer it."""
    own = psutil.Process()
    for call in range(1, calls + 1):
        page = f"<h1>Visit {call}</h1><p>The fee for visit{call:x} is ${call}.</p><button>Book</button>"
        criteria = [{"text": "The fee is shown.", "check": {"shows": f"${call}", "by": f"visit{call:x}"}}]
        evaluator.score(page, "Book a visit.", criteria=criteria)
        if call % 500 == 0:
            browser = 0
            for child in own.children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    browser += child.memory_full_info().uss
            print(
                f"{call} calls: Python {own.memory_info().rss / 1e6:.0f} MB, browser {browser / 1e6:.0f} MB", flush=True
            )


def main():
    parts = {part.__name__: part for part in (speed, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    with tempfile.TemporaryDirectory() as scratch, api.Evaluator(store=Path(scratch, "store")) as evaluator:
        parts[parser.parse_args().part](evaluator, Path(scratch))


if __name__ == "__main__":
    main()
