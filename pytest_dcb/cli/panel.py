"""`pytest-dcb panel`: saves a fixed set of rival models, from saved runs or folders, for `--dcb-panel`."""

import argparse
from dataclasses import replace
from pathlib import Path

from pytest_dcb.cli.common import add_browser_options, evaluator_from
from pytest_dcb.engine.assembly import run_without_pytest
from pytest_dcb.engine.plan import info_of_suite
from pytest_dcb.engine.reevaluate import Reevaluation, as_evaluated_by
from pytest_dcb.engine.saved_runs import complete
from pytest_dcb.engine.settings import Settings
from pytest_dcb.engine.setup import set_up_run
from pytest_dcb.errors import IncompleteError, UsageError
from pytest_dcb.report.blocks import Line, as_text
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.report.outputs import Outputs
from pytest_dcb.report.summary import summary_of
from pytest_dcb.run import Run, load_run, save_run
from pytest_dcb.run.combine import members_of, merge_runs
from pytest_dcb.run.comparable import shared_briefs
from pytest_dcb.run.provenance import stamp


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


def _rescored(runs: list[tuple[str, Run]], settings: Settings) -> list[tuple[str, Run]]:
    """On all of today's criteria, for the briefs that the suite still has."""
    setup, reevaluations = set_up_run(replace(settings, lab=[])), []
    suite = setup.suite
    for name, run in runs:
        if not run.complete:
            raise IncompleteError(f"a panel needs complete runs: {name}: {run.gaps[0]}")
        like = as_evaluated_by(run, setup.evaluator, judge_all=settings.judge_all)
        like.suite, like.briefs = info_of_suite(suite), [brief for brief in setup.briefs if brief.id in run.brief]
        if not shared_briefs(run, like):
            raise UsageError(f"the suite has none of the briefs of {name}, as its designs answered them. Set --suite.")
        wanted = {(m.name, b.id): [c.id for c in b.criteria] for m in run.models for b in like.briefs}
        reevaluations.append(Reevaluation(name, run, like, wanted, always=True))
    for one in reevaluations:
        one.on_change = one.require_all_files
        one.require_all_files()
    complete(setup, reevaluations)
    if notes := [Line(f"{one.what}: {note}") for one in reevaluations for note in one.scope().notes("run")]:
        print(as_text(list(notes)))
    return [(one.what, members_of(one.run())) for one in reevaluations]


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
        runs = _rescored(runs, settings)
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
