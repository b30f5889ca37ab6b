"""The timings in docs/speed.md. Each ratio is measured side by side, in whole processes unless it says otherwise."""

import argparse
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.timing import (
    COMMAND,
    PASS_ANYTHING,
    PYTEST,
    corpus_suite,
    enlarged_suite,
    paper_scale_models,
    seconds_to_output,
    side_by_side,
    timed,
    write,
)
from pytest_dcb.sources.folder import EXAMPLES


def cold(args, scratch):
    """Real pages from an empty store, beside the published pipeline's browser steps on a share of them."""
    models = sorted(path for path in args.corpus.resolve().iterdir() if path.is_dir())
    pages = [page for model in models for page in sorted(model.glob("*.html"))]
    sample = pages[:: args.every]
    theirs = timed([sys.executable, args.baseline.resolve(), "--jobs=2", *sample], scratch).seconds / len(sample)
    yield f"baseline, {len(sample)} pages: {theirs:.2f} s a page"
    pytest = [*PYTEST, *corpus_suite(models, scratch / "suite"), *PASS_ANYTHING]
    runs = {
        "compare, the baseline's pages": ([*COMMAND, "compare", *sample, "--json", "--store=0"], len(sample)),
        "compare": ([*COMMAND, "compare", *pages, "--json", "--store=1"], len(pages)),
        "pytest": ([*pytest, "--dcb-store=2"], len(pages)),
        "pytest -n2": ([*pytest, "--dcb-store=3", "-n2"], len(pages)),
        "pytest with the report": ([*pytest, "--dcb-store=4", "--dcb-report=report.html"], len(pages)),
    }
    for name, (command, count) in runs.items():
        ours = timed(command, scratch).seconds / count
        yield f"{name}, {count} pages: {ours * 1000:.0f} ms a page, {theirs / ours:.1f}x"


def cached(args, scratch):
    """15 models x 160 briefs from a full store, beside as many empty cases; then the scoring alone."""
    from benchmarks.scoring import fast_and_literal

    pytest = [*PYTEST, *paper_scale_models(scratch), *PASS_ANYTHING, "--dcb-json=results.json"]
    first = timed([*pytest, "--dcb-save=run.dcb"], scratch)
    yield f"cold: {first.seconds:.0f} s, {first.megabytes:.0f} MB"
    last_line = (scratch / "output.log").read_text().splitlines()[-1]
    cases = sum(map(int, re.findall(r"(\d+) (?:passed|skipped|xfailed)", last_line)))
    write(scratch / "test_empty.py", f"import pytest\n@pytest.mark.parametrize('n', range({cases}))\ndef test(n): pass")
    ours, empty = side_by_side([pytest, [*PYTEST, "test_empty.py", "-p", "no:dcb"]], scratch, 3)
    yield f"{cases} cases: {ours.seconds:.1f} s and {ours.megabytes:.0f} MB; empty {empty.seconds:.1f} s"
    yield f"ratio {ours.seconds / empty.seconds:.2f}x"
    yield from fast_and_literal(scratch / "run.dcb")


def first(args, scratch):
    """The time until the first case of a one-task run reports: the median of seven."""
    pytest = [*PYTEST, "--dcb-model=dir:designs", "--dcb-tasks=1"]
    shutil.copytree(EXAMPLES / "quick", scratch / "designs")
    rounds = []
    for store in range(7):
        command = [*pytest, f"--dcb-store={store}"]
        empty, full = seconds_to_output(command, scratch), seconds_to_output(command, scratch)
        for page in (scratch / "designs").iterdir():
            write(page, page.read_text("utf-8").replace("<h1", "<!-- --><h1"))
        rounds.append((empty, full, seconds_to_output(command, scratch)))
    for name, seconds in zip(
        ("an empty store", "a full store", "changed designs"), zip(*rounds, strict=True), strict=True
    ):
        yield f"with {name}: {median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f})"


def unrelated(args, scratch):
    """One trivial test, with the plugin installed and with it switched off."""
    write(scratch / "test_one.py", "def test(): pass")
    on, off = side_by_side([PYTEST, [*PYTEST, "-p", "no:dcb"]], scratch, 60)
    yield f"{on.seconds * 1000:.0f} ms beside {off.seconds * 1000:.0f} ms: {on.seconds / off.seconds:.3f}x"


def growth(args, scratch):
    """The usual size, and ten times that."""
    for times in (1, 10):
        pytest = [*PYTEST, *enlarged_suite(scratch / f"suite{times}", times), *PASS_ANYTHING, f"--dcb-store={times}"]
        first, again = timed(pytest, scratch), timed(pytest, scratch)
        yield f"x{times}: cold {first.seconds:.0f} s, cached {again.seconds:.1f} s, {again.megabytes:.0f} MB"
    for rows in (200, 2000):
        row = "<tr><td><b>Item {0}</b><td><i>Due</i> 3 May<td>${0}.50<td><button>Pay</button><td><span>Open</span>"
        page = f"<!doctype html><h1>Ledger</h1><table border>{''.join(map(row.format, range(rows)))}</table>"
        folder = write(scratch / f"rows{rows}" / "a.html", page).parent
        write(folder / "b.html", "<h1>Other</h1>")
        took = timed([*PYTEST, *corpus_suite([folder], scratch / "ledger"), *PASS_ANYTHING], scratch)
        yield f"a page of {10 * rows} elements: {took.seconds:.1f} s, {took.megabytes:.0f} MB"


def commands(args, scratch):
    """Every other command, on the built-in suite's 160 reference designs."""
    yield f"demo, cold: {timed([*COMMAND, 'demo'], scratch).seconds:.1f} s"
    pytest = [*PYTEST, "--dcb-model=example:reference", *PASS_ANYTHING]
    timed([*pytest, "--dcb-save=a.dcb", "--dcb-report=report.html"], scratch)
    yield f"saved run: {(scratch / 'a.dcb').stat().st_size / 1e6:.2f} MB"
    pages = sorted(Path(__file__).parents[1].glob("pytest_dcb/sources/examples/quick/*.html"))[:2]
    yield f"compare, two pages, cold: {timed([*COMMAND, 'compare', *pages, '--store=new'], scratch).seconds:.2f} s"
    yield f"init: {timed([*COMMAND, 'init', 'mine'], scratch).seconds:.2f} s"
    lines = {
        "pytest, cached, with a baseline": [*pytest, "--dcb-baseline=a.dcb"],
        "pytest --collect-only": [*pytest, "--co"],
    }
    for line in (
        "briefs --json",
        "place .6 .6 .9",
        "lint",
        "diff a.dcb a.dcb",
        "merge a.dcb",
        "panel a.dcb",
        "report a.dcb",
        "store",
    ):
        lines[line] = [*COMMAND, *line.split()]
    for name, took in zip(lines, side_by_side(lines.values(), scratch, 3), strict=True):
        yield f"{name}: {took.seconds:.2f} s"


def main():
    parts = {part.__name__: part for part in (cold, cached, first, unrelated, growth, commands)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--corpus", type=Path, help="for `cold`: a folder of <model>/<prompt>.html")
    parser.add_argument("--baseline", type=Path, help="for `cold`: a script that takes --jobs=2 and pages")
    parser.add_argument("--every", type=int, default=5, metavar="N", help="the baseline gets every Nth page")
    args = parser.parse_args()
    for name in args.parts or parts:
        if name == "cold" and not (args.corpus and args.baseline):
            print("cold: skipped, for want of --corpus and --baseline")
            continue
        print(f"{name}: {parts[name].__doc__} ({time.strftime('%X')})")
        with tempfile.TemporaryDirectory() as scratch:
            for line in parts[name](args, Path(scratch)):
                print(f"  {line}", flush=True)


main()
