"""How well the habits' parts match labelled screenshots: python -m benchmarks.habit_accuracy [--corpus FOLDER]

docs/report.md has the method.
"""

import argparse
import asyncio
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.rule_accuracy import share
from pytest_dcb.browser.renderer import Renderer
from pytest_dcb.concurrency import map_ordered
from pytest_dcb.design import read_design
from pytest_dcb.llm.client import Client
from pytest_dcb.similarity import load_scorer
from pytest_dcb.similarity.colour_names import colour_names
from pytest_dcb.similarity.parts import parts_among
from pytest_dcb.sources.folder import EXAMPLES
from pytest_dcb.store import Store

HERE = Path(__file__).parent
LABELLED_HEIGHT = 1800
LABELLED_COLOURS = {"dark theme", "cream background"}


def path_of(name, args):
    folders = {"screens": args.screens.parent, "extra": args.corpus}
    folder = folders.get(name.split("/")[0], EXAMPLES)
    return folder / f"{name}.html" if folder else None


def names_in(parts):
    return {name for name, rect in parts.items() if rect[1] < LABELLED_HEIGHT}


def accuracy(counts):
    right = counts["right"]
    return f"precision {share(right, counts['found'])}, recall {share(right, counts['labelled'])}"


def print_accuracy(title, answers):
    """`answers` holds, for each page, the names found and the names labelled."""
    counts = defaultdict(Counter)
    for found, labelled in answers:
        for tally, names in (("found", found), ("labelled", labelled), ("right", found & labelled)):
            for name in names:
                counts[name][tally] += 1
    print(f"{title}, {len(answers)} pages: {accuracy(sum(counts.values(), Counter()))}")
    for name in sorted(counts):
        print(f"  {name}: {accuracy(counts[name])}")


async def run(args):
    store = Store(args.store)
    scorer = load_scorer(None, store, Client())
    async with Renderer(store) as renderer:

        async def sign(path):
            return await scorer.sign(await renderer.render(read_design(path)))

        for split, labels in tomllib.loads((HERE / "habit_labels.toml").read_text("utf-8")).items():
            paths = {name: path for name in labels if (path := path_of(name, args))}
            signatures = await map_ordered(sign, list(paths.values()), 3)
            pages = [(own, set(labels[name])) for name, own in zip(paths, signatures, strict=True)]
            parts = [(names_in(own.parts), names - LABELLED_COLOURS) for own, names in pages]
            saved = [(names_in(parts_among(own.segments)), names - LABELLED_COLOURS) for own, names in pages]
            colours = [
                (LABELLED_COLOURS & {*colour_names(own.palette)}, LABELLED_COLOURS & names) for own, names in pages
            ]
            print_accuracy(f"{split}: parts", parts)
            print_accuracy(f"{split}: parts from segments alone", saved)
            print_accuracy(f"{split}: colours", colours)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--corpus", type=Path, help="a folder with extra/<model>/<prompt>.html; else those are left out"
    )
    parser.add_argument("--screens", type=Path, default=HERE / "screens", help="a folder named screens")
    parser.add_argument("--store", type=Path, default=Path(".dcb/habit-accuracy"))
    asyncio.run(run(parser.parse_args()))


if __name__ == "__main__":
    main()
