"""`pytest-dcb validate`: measures how good a similarity score is, on a folder of pages."""

import argparse
import asyncio
import re
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from pytest_dcb.browser.renderer import Renderer
from pytest_dcb.cli.common import evaluator_from, print_json
from pytest_dcb.cli.train import add_corpus_options, count, read_pages, table_of, with_progress
from pytest_dcb.errors import IncompleteError
from pytest_dcb.llm.labs import lab_of
from pytest_dcb.report.blocks import Heading, as_text
from pytest_dcb.similarity import Scorer
from pytest_dcb.similarity.training.agreement import comparison_checks, grade_checks, published_check
from pytest_dcb.similarity.training.checks import Metric, Origin, page_checks, prompt_checks, segment_checks, summary
from pytest_dcb.similarity.training.dataset import pages_in, prepare_page
from pytest_dcb.similarity.training.labels import (
    PUBLISHED_LADDERS,
    among,
    find_pages,
    read_comparisons,
    read_grades,
    read_published,
)
from pytest_dcb.similarity.training.ladders import KINDS, check_generated_ladder, check_written_ladder
from pytest_dcb.similarity.training.screens import written_ladders


def configure(parser: argparse.ArgumentParser) -> None:
    add_corpus_options(parser)
    parser.add_argument("--encoder", "--dcb-encoder", help="as --dcb-encoder")
    parser.add_argument("--ladders", type=count, default=200, metavar="N", help="how many to generate (default 200)")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")


def _origin(path: Path) -> Origin:
    """`<model>/<prompt>.html`, or `<model>/<prompt>.2.html` for a rerun."""
    if path.stem.lower() == "index":
        path = path.parent.with_name(path.parent.name + path.suffix)
    model = path.resolve().parent.name
    lab = lab_of("compatible", re.sub("^(?=opus|sonnet|haiku)", "claude-", model.lower()))
    return Origin(re.sub(r"\.\d+$", "", path.stem), model, lab or model)


async def _ladder_checks(
    args: argparse.Namespace, paths: list[Path], renderer: Renderer, scorer: Scorer
) -> list[Metric]:
    written = await with_progress(
        list(written_ladders()), partial(check_written_ladder, renderer=renderer, scorer=scorer), "ladders"
    )
    climbed: list[tuple[str, bool]] = []
    plans = islice(enumerate(cycle(paths)), 2 * args.ladders)
    # A page with too few parts gives no ladder, and the next page stands in.
    while some := list(islice(plans, args.ladders - len(climbed))):
        climbed += await with_progress(
            some,
            lambda plan: check_generated_ladder(plan[1], plan[0], renderer, scorer, args.seed),
            "generated ladders",
        )
    return [
        summary("Written ladders strictly monotone", written, np.mean, 1),
        summary("Generated ladders strictly monotone", [holds for _, holds in climbed], np.mean, 0.95),
        *(summary(f"Generated ladders of {kind}", [h for k, h in climbed if k == kind], np.mean) for kind in KINDS),
    ]


async def _validate(args: argparse.Namespace, paths: list[Path]) -> None:
    async with evaluator_from(args) as evaluator:
        renderer, scorer = evaluator.renderer, evaluator.scorer
        work = partial(prepare_page, renderer=renderer, encoders=scorer.encoders, seed=args.seed)
        if not (pages := await with_progress(paths, work, "pages edited")):
            raise IncompleteError("none of the pages could be shown")
        ladders = await _ladder_checks(args, [page.path for page in pages], renderer, scorer)
    designs = [(_origin(page.path), scorer.signature_of(page.readings[0])) for page in pages]
    checks = [*segment_checks(pages, scorer), *page_checks(pages, scorer), *ladders, *prompt_checks(designs)]
    _show(args, scorer, len(pages), len(paths), checks)


async def _validate_on_labels(args: argparse.Namespace, clone: Path | None) -> None:
    comparisons = read_comparisons(args.labels) if args.labels else []
    grades = read_grades(args.grades) if args.grades else []
    published = read_published(clone) if clone else []
    paths = find_pages([*comparisons, *grades, *published], args.folders)
    async with evaluator_from(args) as evaluator:
        scorer = evaluator.scorer
        readings = await read_pages(paths, evaluator.renderer, scorer.encoders)
    if not (signatures := {name: scorer.signature_of(reading) for name, reading in readings.items()}):
        raise IncompleteError("none of the pages could be shown")
    checks: list[Metric] = []
    if comparisons:
        checks += comparison_checks(among(comparisons, signatures), signatures)
    if grades:
        checks += grade_checks(among(grades, signatures), signatures)
    if published:
        checks.append(published_check(among(published, signatures), signatures))
    _show(args, scorer, len(signatures), len(paths), checks)


def _show(args: argparse.Namespace, scorer: Scorer, shown: int, given: int, checks: list[Metric]) -> None:
    if args.json:
        print_json({"scorer": scorer.name, "pages": shown, "checks": [check._asdict() for check in checks]})
    else:
        print(as_text([Heading(f"{scorer.name} on {shown} of {given} pages"), table_of(checks)]))


def run(args: argparse.Namespace) -> int:
    """The figures are a report and no gate: a missed target still exits 0."""
    clone = next((folder for folder in args.folders if (folder / PUBLISHED_LADDERS).is_file()), None)
    if args.labels or args.grades or clone:
        asyncio.run(_validate_on_labels(args, clone))
    else:
        asyncio.run(_validate(args, pages_in(args.folders, args.limit, args.seed)))
    return 0
