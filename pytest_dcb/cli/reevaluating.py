"""The options of the commands that may have to evaluate saved runs again before they can compare them."""

import argparse
from pathlib import Path

from pytest_dcb.engine.settings import Settings


def add_reevaluation_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("evaluating saved designs again, where the runs were not evaluated alike")
    group.add_argument("--encoder", help="default: the newer run's, if it is built in")
    group.add_argument("--judge", metavar="SOURCE", help="pay this judge for the verdicts that the store lacks")
    group.add_argument("--budget", "--dcb-budget", type=float, metavar="USD")


def settings_from(args: argparse.Namespace) -> Settings:
    names = ("store", "encoder", "judge", "budget", "browser", "allow_host", "allow_cdns", "page_timeout")
    return Settings(Path.cwd(), **{name: getattr(args, name) for name in names})
