"""`pytest-dcb panel`: saves a fixed set of rival models, from saved runs or folders, for `--dcb-panel`."""

import argparse
from dataclasses import replace
from pathlib import Path

from pytest_dcb.cli.common import add_browser_options, evaluator_from
from pytest_dcb.engine.assembly import run_without_pytest
from pytest_dcb.engine.settings import Settings
from pytest_dcb.engine.setup import set_up_run
from pytest_dcb.errors import IncompleteError, UsageError
from pytest_dcb.report.blocks import Line, as_text
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.report.outputs import Outputs
from pytest_dcb.report.summary import summary_of
from pytest_dcb.run import DesignResult, ModelInfo, Run, load_run, save_run
from pytest_dcb.run.combine import members_of, merge_runs
from pytest_dcb.run.provenance import stamp
from pytest_dcb.sources.base import Model, SourceOutput
from pytest_dcb.sources.saved import SavedSource


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The options after --output say how folders are scored, as pytest's --dcb- options do."
    parser.add_argument("members", nargs="+", metavar="RUN | [NAME=]FOLDER", help="saved runs, or folders of designs")
    parser.add_argument("-o", "--output", type=Path, default=Path("panel.dcb"), help="default: panel.dcb")
    parser.add_argument("--rescore", action="store_true", help="score the runs' designs again, as for a new scorer")
    parser.add_argument("--suite", type=Path, metavar="PATH")
    parser.add_argument("--tasks", type=int, metavar="N")
    parser.add_argument("--lab", action="append", default=[], metavar="NAME=LAB")
    parser.add_argument("--encoder")
    parser.add_argument("--judge", metavar="SOURCE")
    parser.add_argument("--judge-all", action="store_true")
    parser.add_argument("--budget", type=float, metavar="USD")
    add_browser_options(parser)


def _not_kept(result: DesignResult, why: str) -> UsageError:
    return UsageError(
        f"the run does not hold {result.model}'s design of {result.brief}, and {why}. "
        "Check out the commit that the run was made from, and run pytest again with --dcb-save. "
        "Hosted models' designs in the store are not paid for again."
    )


def _saved_model(run: Run, model: ModelInfo) -> Model:
    """A model whose source is the designs that the run kept, or else their files if those are unchanged."""
    outputs = {}
    for result in run.designs_of[model.name]:
        design = run.kept_design(result.digest) or result.unchanged_file()
        if design is None and result.status in ("error", "stopped"):
            raise IncompleteError(f"a panel needs complete runs: {model.name}/{result.brief}: {result.reason}")
        if design is None and result.digest:
            raise _not_kept(result, f"{result.path or 'its file'} is gone or has changed")
        outputs[result.brief, result.sample] = SourceOutput(design, result.reason, result.cost)
    return Model(model.name, model.lab, model.source, SavedSource(outputs))


def _rescored(run: Run, settings: Settings) -> Run:
    setup = set_up_run(replace(settings, lab=[], samples=run.samples, same_lab=run.same_lab))
    setup.models = [_saved_model(run, model) for model in run.models]
    for brief in run.briefs:
        if not any((own.id, own.prompt) == (brief.id, brief.prompt) for own in setup.briefs):
            raise UsageError(f"the suite lacks the brief {brief.id} as these pages answered it. Set --suite.")
    setup.briefs = [brief for brief in setup.briefs if brief.id in run.brief]
    rescored = members_of(run_without_pytest(setup))
    saved = {design.key: design for design in run.designs}
    for design in rescored.designs:
        if before := saved.get(design.key):
            # Today's scripts and styles could bring a regression into the baseline.
            if design.digest != before.digest and not run.kept_design(before.digest):
                raise _not_kept(before, "the other files that it loads may have changed")
            design.path = before.path
    rescored.models, rescored.shard, rescored.created, rescored.commit = run.models, run.shard, run.created, run.commit
    return rescored


def run(args: argparse.Namespace) -> int:
    files = [Path(member) for member in args.members if Path(member).is_file()]
    Outputs(evaluator_from(args), save=args.output).require_writable(*files)
    shared: tuple[str, ...] = (
        "store",
        "suite",
        "tasks",
        "lab",
        "encoder",
        "judge",
        "budget",
        "browser",
        "page_timeout",
    )
    shared += ("allow_host", "allow_cdns")
    settings = Settings(Path.cwd(), judge_all=args.judge_all, **{name: getattr(args, name) for name in shared})
    runs = [(str(path), members_of(load_run(path))) for path in files]
    if args.rescore:
        runs = [(name, _rescored(saved, settings)) for name, saved in runs]
    folders = [member.rpartition("=") for member in args.members if not Path(member).is_file()]
    if folders:
        models = [f"{name}{equals}dir:{folder}" for name, equals, folder in folders]
        scored = members_of(run_without_pytest(set_up_run(replace(settings, model=models))))
        stamp(scored, settings.project)
        runs.append(("the folders", scored))
    panel = merge_runs(runs)
    if not panel.complete:
        raise IncompleteError(f"a panel needs complete runs: {'; '.join(panel.gaps)}")
    save_run(panel, args.output)
    print(as_text([*summary_of(Outcome.of(panel)), Line(f"Wrote {args.output}. Use it with --dcb-panel.")]))
    return 0
