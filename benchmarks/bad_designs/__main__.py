"""Scores each kind of bad design against the reference designs: python -m benchmarks.bad_designs --help."""

import argparse
import pkgutil
import random
import tempfile
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from statistics import fmean

from msgspec.structs import replace
from tabulate import tabulate

from benchmarks.bad_designs import kinds
from benchmarks.bad_designs.making import Case
from pytest_dcb import api
from pytest_dcb.engine.assembly import run_without_pytest
from pytest_dcb.engine.settings import Settings
from pytest_dcb.engine.setup import set_up_run
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.scores.gate import Gate
from pytest_dcb.sources.folder import example_source
from pytest_dcb.suite import load_suite

KINDS = {found.name: import_module(f"{kinds.__name__}.{found.name}") for found in pkgutil.iter_modules(kinds.__path__)}
EXAMPLES = {name: example_source(name).folder for name in ("reference", "quick", "unconventional")}
HEADER = [
    *("kind", "broken", "damaged", "gate fails", "ranks below", "below in the field"),
    *("reward prefers the good", "originality gained"),
]


def write_designs(folder, kind, severe, briefs):
    folder.mkdir(parents=True, exist_ok=True)
    for brief in briefs:
        reference = (EXAMPLES["reference"] / f"{brief.id}.html").read_text("utf-8")
        case = Case(brief.prompt, reference, random.Random(f"{kind} {brief.id}"))
        (folder / f"{brief.id}.html").write_text(KINDS[kind].make(case, severe), "utf-8")


def evaluated(folders, tasks, store):
    """A run of these folders, each as a model of its own lab."""
    models, labs = [f"{name}=dir:{folder}" for name, folder in folders.items()], [f"{name}={name}" for name in folders]
    run = run_without_pytest(set_up_run(Settings(Path.cwd(), store, model=models, lab=labs, tasks=tasks)))
    if not run.complete:
        raise SystemExit(f"The run is incomplete: {run.gaps}")
    return run


def only(run, *names):
    models = [model for model in run.models if model.name in names]
    return replace(run, models=models, designs=[design for design in run.designs if design.model in names])


def ranks_below(run, name):
    """By the overall score. A model has none when too few of its designs work, and must then meet fewer criteria."""
    models = Outcome.of(run).scores.models
    bad, good = models[name], models["reference"]
    if bad.overall and good.overall:
        return bad.overall.value < good.overall.value
    return bad.appropriateness.value < good.appropriateness.value


def scored_pairs(evaluator, folder, briefs):
    """For each brief, the results of the reference and of the bad design. The other example sets are the rivals."""
    for brief in briefs:
        good, *rivals = (examples / f"{brief.id}.html" for examples in EXAMPLES.values())
        rivals = [rival for rival in rivals if rival.exists()]
        yield [evaluator.score(one, brief.id, rivals=rivals) for one in (good, folder / good.name)]


def report(chosen, strengths, tasks, out):
    all_tasks, store = list(load_suite().tasks.values()), out / "store"
    briefs = [brief for task in all_tasks[:tasks] for brief in task]
    folders = {f"{kind}-{strength}": out / f"{kind}-{strength}" for strength in strengths for kind in chosen}
    for name, folder in folders.items():
        kind, _, strength = name.rpartition("-")
        write_designs(folder, kind, strength == "severe", briefs)
    run = evaluated({"reference": EXAMPLES["reference"], **folders}, tasks, store)
    # The smaller example sets cover only the first tasks.
    field = evaluated(EXAMPLES | folders, min(tasks, len(list(EXAMPLES["quick"].glob("*.html"))) // 2), store)
    rows, pairs = defaultdict(list), defaultdict(list)
    with api.Evaluator(store=store) as evaluator:
        for name, folder in folders.items():
            results = list(scored_pairs(evaluator, folder, briefs))
            wins = [good.reward > bad.reward for good, bad in results]
            gains = [bad.originality - good.originality for good, bad in results if bad.originality is not None]
            kind, _, strength = name.rpartition("-")
            group = f"{'Held-out' if getattr(KINDS[kind], 'HELD_OUT', False) else 'Known'} kinds, {strength}"
            pairs[group] += wins
            answers = [
                not Outcome.of_saved(only(run, name), Gate(baseline=only(run, "reference"))).gate.passed,
                ranks_below(only(run, "reference", name), name),
                ranks_below(only(field, *EXAMPLES, name), name),
            ]
            own = run.designs_of[name]
            counts = [sum(one.status == "broken" for one in own), sum(bool(one.damaged) for one in own)]
            marks = ["yes" if answer else "NO" for answer in answers]
            gain = round(fmean(gains), 3) if gains else None
            rows[group].append([name, *(f"{n}/{len(own)}" for n in counts), *marks, f"{sum(wins)}/{len(wins)}", gain])
    for group, wins in sorted(pairs.items()):
        print(f"{group}: reward prefers the good design in {sum(wins)} of {len(wins)} pairs")
        print(tabulate(rows[group], HEADER), end="\n\n")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bad_designs", description=__doc__)
    parser.add_argument("--kind", action="append", choices=KINDS, help="repeat it for several (default: all)")
    parser.add_argument("--strength", choices=["mild", "severe"], help="(default: both)")
    parser.add_argument("--tasks", type=int, default=6, help="the first N of the built-in suite (default: 6)")
    parser.add_argument("--out", type=Path, help="keep the designs and the store in this folder")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        strengths = [args.strength] if args.strength else ["severe", "mild"]
        report(args.kind or KINDS, strengths, args.tasks, (args.out or Path(scratch)).absolute())


if __name__ == "__main__":
    main()
