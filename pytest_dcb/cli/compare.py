"""Say how alike pages are, and where."""

import argparse
import asyncio
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pytest_dcb.cli.common import add_browser_options, evaluator_from, print_json
from pytest_dcb.concurrency import map_ordered
from pytest_dcb.design import read_design
from pytest_dcb.engine.progress import Progress
from pytest_dcb.errors import BrokenDesignError, IncompleteError, UsageError
from pytest_dcb.evaluation import Evaluation
from pytest_dcb.evaluation.display import parse_display
from pytest_dcb.report.blocks import Block, Bullet, Heading, Line, Table, as_text
from pytest_dcb.report.snapshot import described
from pytest_dcb.similarity import Signature, compare_many, explain
from pytest_dcb.similarity.bands import band_for, with_band
from pytest_dcb.similarity.matching import LAYOUT_SHARE

MAX_PAGES = 3000
_LISTED = 10
_MAX_MATRIX = 12


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pages", nargs="+", metavar="PAGE", help="HTML files; two get an explanation")
    parser.add_argument("--json", action="store_true", help="print the square matrices, in argument order")
    parser.add_argument("--encoder", help="as --dcb-encoder")
    parser.add_argument("--viewport", metavar="WxH", help="the screen's size, such as 390x844 (default: 1280x720)")
    parser.add_argument("--locale", help="the browser's, such as de-DE (default: en-US)")
    add_browser_options(parser)


async def _evaluations(args: argparse.Namespace) -> list[Evaluation]:
    display, progress = parse_display(args.viewport, args.locale), Progress(len(args.pages), "pages")

    async def evaluate(name: str) -> Evaluation:
        try:
            if not Path(name).is_file():
                raise IncompleteError("it is not a file")
            evaluation = await evaluator.evaluate(read_design(Path(name)), display=display)
        except (BrokenDesignError, IncompleteError) as fault:
            evaluation = evaluator.failure(fault, [])
        progress.done += 1
        progress.show_if_due()
        return evaluation

    async with evaluator_from(args) as evaluator:
        return await map_ordered(evaluate, args.pages)


def _figure(similarity: float, signature: Signature) -> str:
    return with_band(f"{similarity:.3f}", band_for(similarity, signature))


def _explanation(names: list[str], a: Signature, b: Signature) -> Iterator[Block]:
    found = explain(a, b)
    similarity, layout, colour = found.score
    yield Line(f"Similarity {_figure(similarity, a)} = 0.9 x layout {layout:.3f} + 0.1 x colour {colour:.3f}")
    yield Heading(f"Matched segments: {len(found.matches)}, the largest shares first")
    rows = [
        [described(a.segments[match.a]), described(b.segments[match.b]), f"{match.cosine:.2f}", f"{match.share:.3f}"]
        for match in found.matches[:_LISTED]
    ]
    if rows:
        yield Table([*names, "alike", "share"], rows)
    if a.overview:
        rest = max(LAYOUT_SHARE * layout - sum(match.share for match in found.matches), 0)
        yield Line(f"Beyond the matches, the layout of the pages as wholes adds {rest:.3f}.")
    for name, signature, alone in zip(names, (a, b), (found.only_a, found.only_b), strict=True):
        yield Heading(f"Only in {name}: {len(alone)}")
        yield from (Bullet(described(signature.segments[index])) for index in alone[:_LISTED])
    yield Heading("Palettes")
    roles = dict.fromkeys([*a.palette, *b.palette])
    yield Table(["role", *names], [[role, a.palette.get(role, "none"), b.palette.get(role, "none")] for role in roles])


def _overview(names: list[str], similarity: list[list[float]], signature: Signature) -> Iterator[Block]:
    if len(names) <= _MAX_MATRIX:
        rows = [
            [f"{n + 1} {names[n]}", *(_figure(value, signature) for value in row)] for n, row in enumerate(similarity)
        ]
        yield Table(["similarity", *(str(n + 1) for n in range(len(names)))], rows)
        return
    pairs = sorted(((row[j], i, j) for i, row in enumerate(similarity) for j in range(i)), reverse=True)
    for title, some in (("Most alike", pairs[:_LISTED]), ("Least alike", pairs[: -_LISTED - 1 : -1])):
        yield Heading(title)
        yield Table(
            ["similarity", "page", "page"], [[_figure(value, signature), names[j], names[i]] for value, i, j in some]
        )
    yield Line("--json prints every pair.")


def _print_scores(
    args: argparse.Namespace, names: list[str], signatures: list[Signature], left_out: dict[str, str]
) -> None:
    first, second = np.triu_indices(len(signatures), 1)
    matrices = np.ones((3, len(signatures), len(signatures)))
    if first.size:
        scores = compare_many([(signatures[i], signatures[j]) for i, j in zip(first, second, strict=True)])
        matrices[:, first, second] = matrices[:, second, first] = scores.T
    similarity, layout, colour = matrices.tolist()
    scorer = signatures[0].scorer
    if args.json:
        band = [[band_for(value, signatures[0]) for value in row] for row in similarity]
        scores_by_name = {"similarity": similarity, "band": band, "layout": layout, "colour": colour}
        print_json({"pages": names, "left_out": left_out, "scorer": scorer, **scores_by_name})
    else:
        blocks = (
            _explanation(names, *signatures) if len(args.pages) == 2 else _overview(names, similarity, signatures[0])
        )
        print(as_text([*blocks, Heading(f"Scorer {scorer}")]))
    # So that in a log of both streams, the pages that were left out come last.
    sys.stdout.flush()


def run(args: argparse.Namespace) -> int:
    if len(args.pages) > MAX_PAGES:
        raise UsageError(f"{len(args.pages)} pages were given. The limit is {MAX_PAGES}.")
    absent = [name for name in args.pages if not Path(name).is_file()]
    if absent and len(args.pages) - len(absent) < 2:
        raise UsageError(f"{absent[0]} is not a file. Name HTML files.")
    names, signatures, left_out = [], [], {}
    for name, evaluation in zip(args.pages, asyncio.run(_evaluations(args)), strict=True):
        if evaluation.signature:
            names.append(name)
            signatures.append(evaluation.signature)
        else:
            left_out[name] = evaluation.reason
    if len(signatures) >= 2 or not left_out:
        _print_scores(args, names, signatures, left_out)
    if left_out:
        count = f"{len(args.pages) - len(names)} of the {len(args.pages)} pages could not be compared:"
        raise IncompleteError("\n".join([count, *(f"  {name}: {reason}" for name, reason in left_out.items())]))
    return 0
