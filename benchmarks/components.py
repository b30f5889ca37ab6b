"""What a component costs beyond a plain page, once the tools are installed: python -m benchmarks.components"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.timing import COMMAND, timed, write
from pytest_dcb import api
from tests.components.screen import BRIEF, COMPONENT, HTML

_TITLE = "Norwick v. Pellam"
_WITH_LIBRARIES = (
    'import { Wallet } from "lucide-react";\nimport { Bar, BarChart, XAxis } from "recharts";\n'
    + COMPONENT.replace(
        "</main>",
        "<Wallet /><BarChart width={600} height={200} data={rows.map((row, n) => ({ name: row[0], n }))}>"
        '<XAxis dataKey="name" /><Bar dataKey="n" /></BarChart></main>',
    )
)
DESIGNS = {"page.html": HTML, "component.tsx": COMPONENT, "with-chart-and-icons.tsx": _WITH_LIBRARIES}


def warm(store, rounds):
    """Each further design of a run. Every one has a new title, so that no cache can answer."""
    seconds = {name: [] for name in DESIGNS}
    with api.Evaluator(store=store) as evaluator:
        for number in range(rounds + 1):
            for name, text in DESIGNS.items():
                start = time.perf_counter()
                result = evaluator.score(text.replace(_TITLE, f"{_TITLE} {number}"), BRIEF)
                assert result.status == "ok", result.reason
                seconds[name].append(time.perf_counter() - start)
    return {name: times[1:] for name, times in seconds.items()}


def first(store, rounds):
    """A whole process for one design."""
    seconds = {name: [] for name in DESIGNS}
    for _ in range(rounds):
        for name, text in DESIGNS.items():
            for kind in ("builds", "captures", "findings"):
                shutil.rmtree(store / kind, ignore_errors=True)
            command = [*COMMAND, "compare", write(store.parent / name, text), f"--store={store}"]
            seconds[name].append(timed(command, store.parent).seconds)
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as scratch:
        for part in (warm, first):
            print(f"{part.__name__}: {part.__doc__}")
            medians = {name: median(times) for name, times in part(Path(scratch, "store"), rounds).items()}
            for name, took in medians.items():
                print(f"  {name}: {took:.2f} s, {took - medians['page.html']:+.2f} s")


if __name__ == "__main__":
    main()
