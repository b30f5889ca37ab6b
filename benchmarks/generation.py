"""How near a run comes to the limit that its concurrency sets: python -m benchmarks.generation

A stand-in on loopback takes a fixed time over each request, and answers with the reference set's design for the brief.
The whole pytest process is timed, on an empty store: start-up, generation, the browser, rules, scores and cases.
"""

import argparse
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pytest_dcb.sources.folder import EXAMPLES
from pytest_dcb.suite import load_suite
from tests.llm.stand_in import StandIn, Status, Stream
from tests.llm.streams import Answer

TARGET = 1.25


def measure(args, failing):
    briefs, chance, delivered = load_suite(None).briefs, random.Random(7), []

    def reply(request):
        luck = chance.random()
        if luck < failing * 2 / 3:
            return Status(429, "", {"retry-after": "1"}) if luck < failing / 3 else Status(503)
        brief = next(brief for brief in briefs if brief.prompt in request.body["messages"][0]["content"])
        # The comment keeps it from sharing a capture with its rival, the reference design itself.
        html = (EXAMPLES / "reference" / f"{brief.id}.html").read_text("utf-8") + "<!-- generated -->"
        events = request.events(Answer(html))
        if luck < failing:
            time.sleep(args.seconds / 2)
            return Stream(events[: len(events) // 2], drop=True)
        time.sleep(args.seconds)
        delivered.append(brief.id)
        return Stream(events)

    with StandIn() as server, tempfile.TemporaryDirectory() as folder:
        server.says(reply)
        line = [sys.executable, "-m", "pytest", "-q", "--tb=no", "--dcb-model=compatible:m", "--dcb-json=out.json"]
        line += [f"--dcb-tasks={args.tasks}", f"--dcb-concurrency={args.concurrency}"]
        start = time.monotonic()
        subprocess.run(line, cwd=folder, env={**os.environ, **server.environment}, capture_output=True, check=False)
        seconds = time.monotonic() - start
        result = json.loads(Path(folder, "out.json").read_text("utf-8"))
    designs = result["models"]["m"]["appropriateness"]["n"]
    limit = math.ceil(2 * args.tasks / args.concurrency) * args.seconds
    print(
        f"{failing:.0%} of requests failing: {designs} designs from {len(server.requests)} requests, "
        f"{len(delivered)} answered in full, at most {server.peak} in flight; "
        f"{seconds:.1f} s, {seconds / limit:.2f}x the limit of {limit:g} s"
    )
    whole = result["complete"] and designs == len(delivered) == 2 * args.tasks
    return whole, seconds / limit


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tasks", type=int, default=80, help="two designs each")
    parser.add_argument("--seconds", type=float, default=10, help="for each request")
    parser.add_argument("--concurrency", type=int, default=32)
    args = parser.parse_args()
    (whole, ratio), (whole_with_failures, _) = measure(args, 0), measure(args, 0.2)
    print(f"Each design paid for once, and none lost: {whole and whole_with_failures}")
    print(f"Within {TARGET}x of the limit: {ratio <= TARGET}")
    return 0 if whole and whole_with_failures and ratio <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
