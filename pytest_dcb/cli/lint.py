"""`pytest-dcb lint`: checks a suite's briefs and criteria. The checks are in `authoring/`."""

import argparse
from pathlib import Path

from pytest_dcb.cli.authoring.briefs import brief_findings
from pytest_dcb.cli.authoring.criteria import criteria_findings
from pytest_dcb.cli.authoring.findings import ACCEPTED_FILE, not_accepted
from pytest_dcb.report.blocks import Line, as_text
from pytest_dcb.suite import load_suite


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, metavar="SUITE", help="a suite's folder (default: built in)")


def run(args: argparse.Namespace) -> int:
    suite = load_suite(args.folder)
    found = [*brief_findings(suite), *(finding for brief in suite.briefs for finding in criteria_findings(brief))]
    findings = sorted(not_accepted(found, suite.folder))
    folder = args.folder or Path()
    lines = [f"{folder / f.file}: {f.problem}. {f.fix}. [{f.key}]" for f in findings]
    criteria, accepted = sum(len(brief.criteria) for brief in suite.briefs), len(set(found) - set(findings))
    lines.append(f"Briefs: {len(suite.briefs)}. Criteria: {criteria}. Findings: {len(findings)}. Accepted: {accepted}.")
    if findings:
        lines.append(f'To keep one, add "KEY" = "your reason" under [accept] in {folder / ACCEPTED_FILE}.')
    print(as_text([Line(line) for line in lines]))
    return int(bool(findings))
