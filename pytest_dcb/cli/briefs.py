"""`pytest-dcb briefs`: lists a suite's briefs and criteria."""

import argparse
from pathlib import Path

from msgspec.structs import asdict

from pytest_dcb.cli.common import print_json
from pytest_dcb.errors import UsageError
from pytest_dcb.report.blocks import Table, as_text
from pytest_dcb.sources.prompt import generation_prompt
from pytest_dcb.suite import load_suite


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, metavar="SUITE", help="a suite's folder (default: built in)")
    parser.add_argument("--suite", type=Path, help="the same as SUITE")
    parser.add_argument("--tasks", type=int, metavar="N", help="only the first N tasks")
    parser.add_argument("--json", action="store_true", help="print every prompt and criterion")


def run(args: argparse.Namespace) -> int:
    if args.tasks is not None and args.tasks < 1:
        raise UsageError(f"--tasks is {args.tasks}. Give a number of 1 or more.")
    suite = load_suite(args.suite or args.folder)
    tasks = list(suite.tasks.values())[: args.tasks]
    briefs = [brief for task in tasks for brief in task]
    if args.json:
        print_json(
            [
                {
                    **asdict(brief),
                    "generation_prompt": generation_prompt(brief, prompting=suite.prompting),
                    "criteria": [asdict(criterion) for criterion in brief.criteria],
                }
                for brief in briefs
            ]
        )
    else:
        rows = [
            [
                brief.id,
                brief.task,
                brief.archetype,
                str(len(brief.criteria)),
                str(sum(bool(c.rule) for c in brief.criteria)),
            ]
            for brief in briefs
        ]
        print(as_text([Table(["brief", "task", "archetype", "criteria", "with a rule"], rows)]))
    return 0
