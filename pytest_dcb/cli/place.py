"""`pytest-dcb place`: computes the paper's overall score from three figures measured with the paper's pipeline."""

import argparse
import json

from pytest_dcb.errors import UsageError
from pytest_dcb.scores.overall import PUBLISHED_SCALE, diversity

_FIGURES = ("originality", "range", "appropriateness")


def configure(parser: argparse.ArgumentParser) -> None:
    for name in _FIGURES:
        parser.add_argument(name, type=float, metavar=name.upper(), help="a fraction from 0 to 1")
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> int:
    for name in _FIGURES:
        if not 0 <= (value := getattr(args, name)) <= 1:
            raise UsageError(f"{name} is {value:g}. Give a fraction from 0 to 1, such as 0.97 for 97%.")
    overall = float(PUBLISHED_SCALE.place(diversity(args.originality, args.range), args.appropriateness))
    caveat = "It holds only for figures from the authors' briefs and encoder, not for pytest-dcb's own."
    print(json.dumps({"overall": overall}) if args.json else f"Overall {overall:.1f} on the published scale.\n{caveat}")
    return 0
