"""Freeze saved runs or folders into a panel."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from pytest_dcb.cli.common import add_browser_options
from pytest_dcb.engine.assembly import run_without_pytest
from pytest_dcb.engine.plan import Plan
from pytest_dcb.engine.settings import Settings
from pytest_dcb.errors import IncompleteError, UsageError
from pytest_dcb.report.blocks import Line, as_text
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.report.outputs import Outputs
from pytest_dcb.report.summary import summary_of
from pytest_dcb.run import ModelInfo, Run, load_run, save_run
from pytest_dcb.run.combine import members_of, merge_runs
from pytest_dcb.sources.folder import stem_of
from pytest_dcb.store import Store


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The options after --output say how folders are scored, as pytest's --dcb- options do."
    parser.add_argument("members", nargs="+", metavar="RUN | [NAME=]FOLDER", help="saved runs, or folders of designs")
    parser.add_argument("-o", "--output", type=Path, default=Path("panel.dcb"), help="default: panel.dcb")
    parser.add_argument("--rescore", action="store_true", help="score the runs' kept pages again, as for a new scorer")
    parser.add_argument("--suite", type=Path, metavar="PATH")
    parser.add_argument("--tasks", type=int, metavar="N")
    parser.add_argument("--lab", action="append", default=[], metavar="NAME=LAB")
    parser.add_argument("--encoder")
    parser.add_argument("--judge", metavar="SOURCE")
    parser.add_argument("--budget", type=float, metavar="USD")
    add_browser_options(parser)


def _unpacked(run: Run, model: ModelInfo, folder: Path) -> Path:
    """A model's kept pages, as a folder of designs."""
    folder.mkdir(parents=True)
    for design in run.designs_of[model.name]:
        # An empty file would be scored as the model's own failure.
        if design.status in ("error", "stopped") and design.digest not in run.pages:
            raise IncompleteError(f"a panel needs complete runs: {model.name}/{design.brief}: {design.reason}")
        if design.status == "ok" and design.digest not in run.pages:
            raise UsageError(f"the pages of {model.name} were not kept. Save runs with --dcb-save-pages.")
        stem = stem_of(design.brief, design.sample)
        (folder / f"{stem}.html").write_text(run.pages.get(design.digest, ""), "utf-8-sig")
    return folder


def _rescored(run: Run, settings: Settings) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        folders = {model.name: _unpacked(run, model, Path(scratch, str(n))) for n, model in enumerate(run.models)}
        models = [f"{name}=dir:{folder}" for name, folder in folders.items()]
        plan = Plan(replace(settings, model=models, lab=[], samples=run.samples, same_lab=run.same_lab))
        for brief in run.briefs:
            if not any((own.id, own.prompt) == (brief.id, brief.prompt) for own in plan.briefs):
                raise UsageError(f"the suite lacks the brief {brief.id} as these pages answered it. Set --suite.")
        plan.briefs = [brief for brief in plan.briefs if brief.id in run.brief]
        rescored = members_of(run_without_pytest(plan))
    earlier = {design.key: design for design in run.designs}
    for design in rescored.designs:
        if known := earlier.get(design.key):
            design.path, design.cost = known.path, known.cost
    rescored.models, rescored.shard = run.models, run.shard
    return rescored


def run(args: argparse.Namespace) -> int:
    files = [Path(member) for member in args.members if Path(member).is_file()]
    Outputs(Store(args.store), save=args.output).require_writable(*files)
    shared = ("store", "suite", "tasks", "lab", "encoder", "judge", "budget", "browser", "allow_host", "page_timeout")
    settings = Settings(Path.cwd(), save_pages=True, **{name: getattr(args, name) for name in shared})
    runs = [(str(path), members_of(load_run(path))) for path in files]
    if args.rescore:
        runs = [(name, _rescored(saved, settings)) for name, saved in runs]
    folders = [member.rpartition("=") for member in args.members if not Path(member).is_file()]
    if folders:
        models = [f"{name}{equals}dir:{folder}" for name, equals, folder in folders]
        runs.append(("the folders", members_of(run_without_pytest(Plan(replace(settings, model=models))))))
    panel = merge_runs(runs)
    if not panel.complete:
        raise IncompleteError(f"a panel needs complete runs: {'; '.join(panel.gaps)}")
    save_run(panel, args.output)
    print(as_text([*summary_of(Outcome.of(panel)), Line(f"Wrote {args.output}. Use it with --dcb-panel.")]))
    return 0
