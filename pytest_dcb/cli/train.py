"""`pytest-dcb train`: fits the similarity score's learned part to a folder of pages."""

import argparse
import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from pytest_dcb.cli.common import add_browser_options, evaluator_from
from pytest_dcb.engine.progress import Progress
from pytest_dcb.errors import UsageError
from pytest_dcb.report.blocks import Block, Heading, Line, Table, as_text, printable
from pytest_dcb.similarity.encoders import DEFAULT_ENCODER, encoders_for
from pytest_dcb.similarity.scorer import Scorer
from pytest_dcb.similarity.training.checks import Metric, page_checks, segment_checks
from pytest_dcb.similarity.training.dataset import each, pages_in, prepare_page
from pytest_dcb.similarity.training.fit import MIN_PAGES, train
from pytest_dcb.store import write_atomically

T = TypeVar("T")
R = TypeVar("R")


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="holds HTML files, at any depth")
    parser.add_argument("--limit", type=count, metavar="N", help="use a sample of N pages")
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
        "--encoder", "--dcb-encoder", default=DEFAULT_ENCODER, help="geometry, hf:MODEL, gemini:MODEL or A+B"
    )
    parser.add_argument("--output", "-o", type=Path, default=Path("encoder.dcbmap"), help="default encoder.dcbmap")


async def _train(args: argparse.Namespace, paths: list[Path]) -> None:
    async with evaluator_from(args) as evaluator:
        encoders = encoders_for(args.encoder, evaluator.store, evaluator.client)
        work = partial(prepare_page, renderer=evaluator.renderer, encoders=encoders, seed=args.seed)
        pages = await with_progress(paths, work, "pages edited")
    trained, held = train(pages, encoders, args.seed)
    try:
        write_atomically(args.output, trained.to_bytes())
    except OSError as error:
        raise UsageError(f"cannot write {args.output}: {error.strerror}. Choose another --output.") from error
    scorer = Scorer(encoders, trained)
    blocks: list[Block] = [
        Heading(f"{scorer.name} on the {len(held)} of {len(pages)} pages that were held out"),
        table_of([*segment_checks(held, scorer), *page_checks(held, scorer)]),
        Heading(f"Wrote {args.output}"),
        Line(f"Use it with --dcb-encoder={args.output}"),
    ]
    print(as_text(blocks))


def run(args: argparse.Namespace) -> int:
    if args.output.is_dir():
        raise UsageError(f"--output {args.output} is a folder. Name a file.")
    if len(paths := pages_in(args.folders, args.limit, args.seed)) < MIN_PAGES:
        raise UsageError(f"training needs at least {MIN_PAGES} pages, and was given {len(paths)}")
    asyncio.run(_train(args, paths))
    return 0
