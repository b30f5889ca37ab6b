"""Timing whole processes, and the inputs that they run on."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from pytest_dcb.sources.folder import EXAMPLES
from pytest_dcb.suite import load_suite

PROGRAMS = Path(sys.executable).parent
PYTEST, COMMAND = [PROGRAMS / "pytest", "-q", "-p", "no:hypothesispytest"], [PROGRAMS / "pytest-dcb"]
PASS_ANYTHING = ["--dcb-min=creative_range=0", "--dcb-max-broken=9999"]


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    """The peak memory of its largest process."""


def timed(command, cwd):
    start = time.perf_counter()
    with (cwd / "output.log").open("w") as log, subprocess.Popen(command, cwd=cwd, stdout=log, stderr=log) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[:6]} failed:\n{(cwd / 'output.log').read_text()[-3000:]}")
    return Timing(time.perf_counter() - start, usage.ru_maxrss / 1024)


def seconds_to_output(command, cwd):
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        first, seconds = process.stdout.read(1), time.perf_counter() - start
        rest = process.stdout.read()
    if process.returncode:
        sys.exit(f"{command[:6]} failed:\n{(first + rest).decode()[-3000:]}")
    return seconds


def side_by_side(commands, cwd, rounds):
    """The median of each, with the rounds interleaved so that drift falls on all alike."""
    timings = [[timed(command, cwd) for command in commands] for _ in range(rounds)]
    return [Timing(*map(median, zip(*own, strict=True))) for own in zip(*timings, strict=True)]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def corpus_suite(models, folder):
    """A suite for `<model>/<prompt>.html` folders: two prompts a task, with a few rules each."""
    names = sorted(path.stem for path in models[0].glob("*.html"))
    checks = ['shows = "$20"', 'shows = "3", by = "day"', 'control = ["start", "add"]', 'field = "search"'] * 4
    criteria = "".join(
        f'[[criteria]]\nid = "C{n}"\ntext = "A rule."\ncategory = "content"\npriority = "major"\ncheck = {{ {rule} }}\n'
        for n, rule in enumerate(checks)
    )
    for first in range(0, len(names), 2):
        briefs = "".join(f'[briefs.{name}]\nprompt = "{name}"\n' for name in names[first : first + 2])
        write(folder / "briefs" / f"task-{first}.toml", f'archetype = "page"\n{briefs}')
    for name in names:
        write(folder / "criteria" / f"{name}.toml", criteria)
    return [f"--dcb-suite={folder}", *(f"--dcb-model=dir:{model}" for model in models)]


def paper_scale_models(folder, count=15):
    """Stand-in models: the reference designs, each model at a zoom of its own so that no two pages are one."""
    for model in range(count):
        for page in (EXAMPLES / "reference").glob("*.html"):
            zoom = f"<style>html{{zoom:{1 - model / 60}}}</style>"
            write(folder / f"m{model}" / page.name, page.read_text("utf-8") + zoom)
    return [f"--dcb-model=dir:{folder / f'm{model}'}" for model in range(count)]


def enlarged_suite(folder, times):
    """The built-in suite and its reference designs, so many times over."""
    suite = load_suite()
    for copy in range(times):
        for task, briefs in suite.tasks.items():
            text = (suite.folder / "briefs" / f"{task}.toml").read_text("utf-8")
            write(folder / "briefs" / f"x{copy}-{task}.toml", text.replace("[briefs.", f"[briefs.x{copy}-"))
            for brief in briefs:
                criteria = (suite.folder / "criteria" / f"{brief.id}.toml").read_text("utf-8")
                page = (EXAMPLES / "reference" / f"{brief.id}.html").read_text("utf-8")
                write(folder / "criteria" / f"x{copy}-{brief.id}.toml", criteria)
                write(folder / "designs" / f"x{copy}-{brief.id}.html", f"{page}<!-- {copy} -->")
    return [f"--dcb-suite={folder}", f"--dcb-model=dir:{folder / 'designs'}"]
