"""The report's size and the time that it takes to open, at 160 and 2,400 designs: python -m benchmarks.report"""

import argparse
import tempfile
import time
from itertools import combinations
from pathlib import Path

from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from benchmarks.timing import COMMAND, PASS_ANYTHING, PYTEST, timed
from pytest_dcb.browser.executable import find_chromium
from pytest_dcb.browser.renderer import stored_screenshot
from pytest_dcb.run import ModelInfo, load_run, save_run
from pytest_dcb.scores.alike import most_alike
from pytest_dcb.scores.habits import first_working
from pytest_dcb.similarity import compare_many
from pytest_dcb.store import Store, key_of

PAINTED = """async () => {
  const inView = (image) => image.offsetWidth && image.parentElement.getBoundingClientRect().top < innerHeight;
  await Promise.all([...document.images].filter(inView).map((image) => image.decode()));
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""


def with_models(run, count, store):
    """Stand-in models: each has the run's designs on other briefs, and a copy of every screenshot under its own key."""
    designs = []
    for model in range(count):
        for place, design in enumerate(run.designs):
            drawn = run.designs[(place + 2 * model) % len(run.designs)]
            key = key_of(drawn.capture_key, model)
            store.put("screenshots", key, stored_screenshot(store, drawn.capture_key, half=True))
            designs.append(replace(design, model=f"m{model}", capture_key=key, signature=drawn.signature))
    return replace(run, models=[ModelInfo(f"m{n}", f"lab{n}", "dir:") for n in range(count)], designs=designs)


def seconds_to_open(address):
    """In a new browser, from the request until the pictures in the window are painted."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        start = time.perf_counter()
        page.goto(address)
        page.evaluate(PAINTED)
        return time.perf_counter() - start


def measure(run, store, count, scratch):
    report = scratch / f"report{count}.html"
    save_run(with_models(run, count, store), scratch / "many.dcb")
    writing = timed([*COMMAND, "report", "many.dcb", "-o", report, "--store", store.root], scratch)
    beside = sum(file.stat().st_size for file in scratch.glob(f"{report.stem}-pictures/*"))
    print(
        f"{count * len(run.designs)} designs: {report.stat().st_size / 1e6:.1f} MB, and {beside / 1e6:.1f} MB beside it"
    )
    print(f"  written in {writing.seconds:.1f} s and {writing.megabytes:.0f} MB")
    for view in ("scores", "gallery", "habits", "failures"):
        print(f"  {view} opens in {seconds_to_open(f'{report.as_uri()}#{view}'):.2f} s", flush=True)


def report_shortlist(designs):
    """How many of a model's most alike pairs the report finds without scoring them all."""
    found = {(pair.a.brief, pair.b.brief) for pair in most_alike(designs).pairs}
    pairs = list(combinations(first_working(designs), 2))
    order = (-compare_many([(a.signature, b.signature) for a, b in pairs])[:, 0]).argsort()
    for top in (30, 100):
        hits = sum((pairs[n][0].brief, pairs[n][1].brief) in found for n in order[:top])
        print(f"{len(found)} of {len(pairs)} pairs scored: {hits} of the {top} most alike are among them")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, nargs="+", default=[1, 15], metavar="N", help="160 designs each")
    parser.add_argument("--store", type=Path, help="a store to reuse, which gains the copied screenshots")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        store = Store((args.store or scratch / "store").resolve())
        outputs = ["--dcb-save=run.dcb", "--dcb-report=first.html", f"--dcb-store={store.root}"]
        timed([*PYTEST, "--dcb-model=example:reference", *PASS_ANYTHING, *outputs], scratch)
        report_shortlist(load_run(scratch / "run.dcb").designs)
        for count in args.models:
            measure(load_run(scratch / "run.dcb"), store, count, scratch)


if __name__ == "__main__":
    main()
