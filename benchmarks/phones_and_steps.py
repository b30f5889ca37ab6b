"""Times scoring a page on the desktop, on a phone, and with a step: python -m benchmarks.phones_and_steps"""

import tempfile
import time
from statistics import median

from pytest_dcb import api
from pytest_dcb.sources.folder import EXAMPLES

PAGES = 10
BUTTON = "<button onclick='this.after(`Opened`)'>Unfold</button>"
PLAIN = {"text": "It can be unfolded.", "check": {"control": "unfold"}}
STEPPED = {"text": "It unfolds.", "steps": [{"click": "unfold"}], "check": {"shows": "Opened"}}


def main():
    pages = [path.read_text("utf-8") + BUTTON for path in sorted(EXAMPLES.glob("reference/*.html"))[: PAGES + 1]]
    for viewport in ("1280x720", "390x844"):
        for name, criterion in (("as first shown", PLAIN), ("with one step", STEPPED)):
            seconds, met = [], []
            with tempfile.TemporaryDirectory() as store, api.Evaluator(store=store) as evaluator:
                for page in pages:
                    start = time.perf_counter()
                    result = evaluator.score(page, "A screen.", criteria=[criterion], viewport=viewport)
                    seconds.append(time.perf_counter() - start)
                    met.append(bool(result.verdicts.get("C01")))
            # The first page also starts the browser.
            print(f"{viewport}, {name}: {1000 * median(seconds[1:]):.0f} ms a page, {sum(met[1:])} of {PAGES} met")


if __name__ == "__main__":
    main()
