"""Whether the fast capture sees what a slow, patient one does: python -m benchmarks.fidelity FOLDER

The patient reader uses the browser's own clock, observers and frames. It waits, scrolls half a screen at a time, and
returns to the top. Two captures agree when each has 98% of the other's words and S is at least 0.98.
Digits are left out of the words, since a live clock never reads the same twice. Where they disagree, two
more patient readers wait a little longer, to show whether the page ever holds still.
"""

import argparse
import asyncio
import re
import tempfile
from collections import Counter
from pathlib import Path

from pytest_dcb.browser.renderer import Renderer, Rendering
from pytest_dcb.browser.scripts import joined
from pytest_dcb.browser.tab import Tab
from pytest_dcb.design import read_design
from pytest_dcb.llm.client import Client
from pytest_dcb.similarity import compare, load_scorer
from pytest_dcb.store import Store

READER = Path(__file__).with_name("patient.js").read_text("utf-8")
PATIENT = f"(() => {{\n{joined('settle', 'fixed lettering')}\n{READER}}})()"
AGREEMENT = 0.98
LATER_MS = (3000, 6000)


def words_of(capture):
    return Counter(re.findall(r"[^\W\d_]{2,}", capture.text.casefold()))


def shared_share(a, b):
    return (a & b).total() / max(a.total(), b.total(), 1)


async def patient_capture(renderer, page, extra_ms=0):
    tab = await Tab.open(
        await renderer.chromium.browser(), renderer.profile, PATIENT.replace("EXTRA_MS", str(extra_ms))
    )
    try:
        await tab.load(renderer.router(page))
        return await tab.measure()
    finally:
        await tab.close()


async def measure(paths, at_once):
    with tempfile.TemporaryDirectory() as scratch:
        async with Renderer(Store(Path(scratch))) as renderer:
            scorer, slots = load_scorer(None, renderer.store, Client()), asyncio.Semaphore(at_once)

            async def difference(first, second):
                ours, theirs = words_of(first), words_of(second)
                words = shared_share(ours, theirs)
                similarity = compare(*[await scorer.sign(Rendering("", one)) for one in (first, second)]).similarity
                return f"words {words:.3f}, S {similarity:.3f}" if min(words, similarity) < AGREEMENT else ""

            async def agrees(path):
                page = read_design(path)
                async with slots:
                    slow = await patient_capture(renderer, page)
                    if not (differs := await difference((await renderer.render(page)).capture, slow)):
                        return True
                    later = await asyncio.gather(*(patient_capture(renderer, page, wait) for wait in LATER_MS))
                moves = any([await difference(slow, capture) for capture in later])
                print(f"{path}: {differs}; patient readers {'differ too' if moves else 'agree'}", flush=True)
                return False

            return await asyncio.gather(*map(agrees, paths))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", nargs="+", type=Path, metavar="FOLDER | PAGE")
    parser.add_argument("--at-once", type=int, default=6)
    args = parser.parse_args()
    paths = [path for place in args.places for path in (sorted(place.rglob("*.html")) if place.is_dir() else [place])]
    agreed = asyncio.run(measure(paths, args.at_once))
    print(f"{sum(agreed)} of {len(agreed)} pages agree ({sum(agreed) / len(agreed):.1%})")


if __name__ == "__main__":
    main()
