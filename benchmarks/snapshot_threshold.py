"""How often each snapshot threshold fails a reworded page, and passes another layout."""

import argparse
import asyncio

import numpy as np

from pytest_dcb.cli.common import add_browser_options, evaluator_from
from pytest_dcb.design import read_design
from pytest_dcb.similarity import compare
from pytest_dcb.similarity.training.edits import Edit, variants_of
from pytest_dcb.sources.folder import EXAMPLES
from pytest_dcb.suite import load_suite

EDITS = {"reworded": ("copy",), "more or fewer rows": ("count",), "restructured": ("structure",)}
THRESHOLDS = (0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9)


async def similarities(args):
    found = {name: [] for name in (*EDITS, "the task's other design", "another design of the brief")}
    async with evaluator_from(args) as evaluator:
        renderer = evaluator.renderer
        scorer = evaluator.scorer

        async def signature(path):
            return await scorer.sign(await renderer.render(read_design(path)))

        for briefs in list(load_suite().tasks.values())[: args.tasks]:
            first, second = (EXAMPLES / "reference" / f"{brief.id}.html" for brief in briefs)
            original = await signature(first)
            edits = [Edit(steps, args.seed) for steps in EDITS.values()]
            for name, variant in zip(EDITS, await variants_of(read_design(first), edits, renderer), strict=True):
                if variant.changed:
                    found[name].append(compare(original, await scorer.sign(variant.rendering)).similarity)
            found["the task's other design"].append(compare(original, await signature(second)).similarity)
        for path in sorted([*EXAMPLES.glob("quick/*.html"), *EXAMPLES.glob("unconventional/*.html")]):
            pair = await signature(path), await signature(EXAMPLES / "reference" / path.name)
            found["another design of the brief"].append(compare(*pair).similarity)
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    add_browser_options(parser)
    for name, values in asyncio.run(similarities(parser.parse_args())).items():
        passing = ", ".join(f"{sum(value >= least for value in values)} at {least}" for least in THRESHOLDS)
        print(f"{name}: {len(values)} pairs, least, median and most {np.percentile(values, [0, 50, 100]).round(2)}")
        print(f"  passing: {passing}")
