"""`pytest-dcb train`: fits the similarity score's learned part to a folder of pages."""

import argparse
import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from pytest_dcb.browser.renderer import Renderer
from pytest_dcb.cli.common import add_browser_options, evaluator_from
from pytest_dcb.design import read_design
from pytest_dcb.engine.progress import Progress
from pytest_dcb.errors import UsageError
from pytest_dcb.report.blocks import Block, Heading, Line, Table, as_text, printable
from pytest_dcb.similarity.encoders import Encoder, encoders_for
from pytest_dcb.similarity.geometry import GeometryEncoder, LayoutEncoder
from pytest_dcb.similarity.projection import TrainedMap
from pytest_dcb.similarity.scorer import PageFeatures, Scorer, read
from pytest_dcb.similarity.training.agreement import comparison_checks, grade_checks
from pytest_dcb.similarity.training.checks import Metric, page_checks, segment_checks
from pytest_dcb.similarity.training.dataset import each, pages_in, prepare_page
from pytest_dcb.similarity.training.fit import MIN_PAGES, train
from pytest_dcb.similarity.training.labels import among, find_pages, read_comparisons, read_grades
from pytest_dcb.similarity.training.layout_fit import train_layout
from pytest_dcb.store import write_atomically

T = TypeVar("T")
R = TypeVar("R")


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="holds HTML files, at any depth")
    parser.add_argument("--limit", type=count, metavar="N", help="use a sample of N pages")
    parser.add_argument("--labels", type=Path, metavar="CSV", help="comparisons of the pages: reference,closer,farther")
    parser.add_argument("--grades", type=Path, metavar="CSV", help="graded pairs of the pages: a,b,grade")
    parser.add_argument("--seed", type=count, default=0, help="chooses the edits and the sample (default 0)")
    add_browser_options(parser)


def count(text: str) -> int:
    if not 0 <= (number := int(text)) < 2**32:
        raise ValueError(text)
    return number


async def with_progress(items: Sequence[T], work: Callable[[T], Awaitable[R | None]], what: str) -> list[R]:
    progress = Progress(len(items), what)

    def notify(fault: str | None) -> None:
        progress.done += 1
        if fault:
            progress.say(printable(fault))
        progress.show_if_due()

    return await each(items, work, notify)


async def read_pages(paths: Mapping[str, Path], renderer: Renderer, encoders: list[Encoder]) -> dict[str, PageFeatures]:
    """The features of each page that can be shown, by its name."""

    async def read_page(name: str) -> tuple[str, PageFeatures]:
        screenshot = any(encoder.needs_screenshot for encoder in encoders)
        rendering = await renderer.render(read_design(paths[name]), screenshot=screenshot)
        rendering.require_scorable()
        return name, await read(rendering, encoders)

    return dict(await with_progress(list(paths), read_page, "pages read"))


def table_of(checks: Iterable[Metric]) -> Table:
    def row(check: Metric) -> list[str]:
        target = "" if check.target is None else f"{check.target:.2f}"
        if check.value is None:
            return [check.name, "no data", "0", target, ""]
        verdict = "" if check.target is None else "met" if check.value >= check.target else "MISSED"
        return [check.name, f"{check.value:.3f}", str(check.n), target, verdict]

    return Table(["check", "result", "n", "target", ""], list(map(row, checks)))


def configure(parser: argparse.ArgumentParser) -> None:
    add_corpus_options(parser)
    parser.add_argument(
        "--encoder", "--dcb-encoder", help="geometry (default), hf:MODEL, gemini:MODEL or A+B; with --labels, layout"
    )
    parser.add_argument("--output", "-o", type=Path, default=Path("encoder.dcbmap"), help="default encoder.dcbmap")


async def _train(args: argparse.Namespace, paths: list[Path]) -> None:
    async with evaluator_from(args) as evaluator:
        encoders = encoders_for(args.encoder or GeometryEncoder.spec, evaluator.store, evaluator.client)
        work = partial(prepare_page, renderer=evaluator.renderer, encoders=encoders, seed=args.seed)
        pages = await with_progress(paths, work, "pages edited")
    trained, held = train(pages, encoders, args.seed)
    scorer = Scorer(encoders, trained)
    heading = f"{scorer.name} on the {len(held)} of {len(pages)} pages that were held out"
    _write(trained, args.output, heading, chain(segment_checks(held, scorer), page_checks(held, scorer)))


async def _train_on_labels(args: argparse.Namespace) -> None:
    comparisons, grades = read_comparisons(args.labels), read_grades(args.grades)
    paths = find_pages([*comparisons, *grades], args.folders)
    async with evaluator_from(args) as evaluator:
        readings = await read_pages(paths, evaluator.renderer, [LayoutEncoder()])
    comparisons, grades = among(comparisons, readings), among(grades, readings)
    trained = train_layout(readings, comparisons, grades)
    scorer = Scorer([LayoutEncoder()], trained)
    signatures = {name: scorer.signature_of(reading) for name, reading in readings.items()}
    heading = f"{scorer.name} on the labels that it was fitted to. Check it on others with pytest-dcb validate"
    _write(
        trained,
        args.output,
        heading,
        chain(comparison_checks(comparisons, signatures), grade_checks(grades, signatures)),
    )


def _write(trained: TrainedMap, output: Path, heading: str, checks: Iterable[Metric]) -> None:
    try:
        write_atomically(output, trained.to_bytes())
    except OSError as error:
        raise UsageError(f"cannot write {output}: {error.strerror}. Choose another --output.") from error
    blocks: list[Block] = [
        Heading(heading),
        table_of(checks),
        Heading(f"Wrote {output}"),
        Line(f"Use it with --dcb-encoder={output}"),
    ]
    print(as_text(blocks))


def run(args: argparse.Namespace) -> int:
    if args.output.is_dir():
        raise UsageError(f"--output {args.output} is a folder. Name a file.")
    if args.labels or args.grades or args.encoder == LayoutEncoder.spec:
        if not (args.labels and args.grades and args.encoder in (None, LayoutEncoder.spec)):
            raise UsageError("only the layout encoder is trained on labels, and it needs both --labels and --grades.")
        asyncio.run(_train_on_labels(args))
        return 0
    if len(paths := pages_in(args.folders, args.limit, args.seed)) < MIN_PAGES:
        raise UsageError(f"training needs at least {MIN_PAGES} pages, and was given {len(paths)}")
    asyncio.run(_train(args, paths))
    return 0
