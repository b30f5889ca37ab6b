"""Holds the values of a run's options, which plugin/options.py declares: `--dcb-tasks` is the field `tasks`."""

from dataclasses import dataclass, field
from pathlib import Path

from pytest_dcb.browser.profile import DEFAULT_PAGE_SECONDS
from pytest_dcb.errors import UsageError
from pytest_dcb.llm.client import DEFAULT_CONCURRENCY
from pytest_dcb.scores.gate import DEFAULT_ALPHA, DEFAULT_TOLERANCE

MAX_SAMPLES = 100
MAX_CONCURRENCY = 256


@dataclass(frozen=True)
class Settings:
    project: Path
    """The folder with the user's pyproject.toml."""
    store: Path
    cwd: Path = field(default_factory=Path.cwd)
    model: list[str] = field(default_factory=list)
    lab: list[str] = field(default_factory=list)
    same_lab: bool = False
    suite: Path | None = None
    tasks: int | None = None
    shard: str | None = None
    samples: int = 1
    judge: str | None = None
    judge_all: bool = False
    concurrency: int = DEFAULT_CONCURRENCY
    budget: float | None = None
    dry_run: bool = False
    refresh: bool = False
    resume: bool = False
    encoder: str | None = None
    panel: Path | None = None
    human: Path | None = None
    min: list[str] = field(default_factory=list)
    baseline: Path | None = None
    alpha: float = DEFAULT_ALPHA
    tolerance: float = DEFAULT_TOLERANCE
    max_broken: int | None = None
    max_drop: list[str] = field(default_factory=list)
    stop_early: bool = False
    batch: bool = False
    save: Path | None = None
    save_pages: bool = True
    snapshot: bool = False
    snapshot_threshold: float | None = None
    json: Path | None = None
    markdown: Path | None = None
    report: Path | None = None
    usage: list[str] = field(default_factory=list)
    allow_host: list[str] = field(default_factory=list)
    allow_cdns: bool = False
    browser: str | None = None
    page_timeout: float = DEFAULT_PAGE_SECONDS

    def __post_init__(self) -> None:
        for name, least in (("tasks", 1), ("samples", 1), ("page_timeout", 1)):
            if (value := getattr(self, name)) is not None and not value >= least:
                raise UsageError(f"--dcb-{name.replace('_', '-')} is {value}. Give a number of {least} or more.")
        if not 0 <= (self.snapshot_threshold or 0) <= 1:
            raise UsageError(f"--dcb-snapshot-threshold is {self.snapshot_threshold}. Give a similarity from 0 to 1.")
        if self.samples > MAX_SAMPLES:
            raise UsageError(f"--dcb-samples is {self.samples}. The limit is {MAX_SAMPLES}.")
        if not 1 <= self.concurrency <= MAX_CONCURRENCY:
            raise UsageError(f"--dcb-concurrency is {self.concurrency}. Give a number from 1 to {MAX_CONCURRENCY}.")
        if self.stop_early and not (self.baseline or self.min or self.max_broken is not None):
            raise UsageError("--dcb-stop-early needs a gate to settle. Add --dcb-baseline or --dcb-min.")
        if self.stop_early and self.shard:
            raise UsageError("--dcb-stop-early needs all tasks in one run. Drop it, or --dcb-shard.")
        if self.judge_all and not self.judge:
            raise UsageError("--dcb-judge-all needs a judge. Add --dcb-judge=SOURCE.")

    @property
    def labs(self) -> dict[str, str]:
        pairs = [argument.rpartition("=") for argument in self.lab]
        for name, _, lab in pairs:
            if not (name and lab):
                raise UsageError(f"--dcb-lab: `{name or lab}` lacks a name or a lab. Write NAME=LAB.")
        return {name: lab for name, _, lab in pairs}

    @property
    def shard_of(self) -> tuple[int, int] | None:
        if self.shard is None:
            return None
        index, _, count = self.shard.partition("/")
        if not (index.isdecimal() and count.isdecimal() and 1 <= int(index) <= int(count)):
            raise UsageError(f"--dcb-shard is `{self.shard}`. Write I/N with I from 1 to N, such as 1/4.")
        return int(index), int(count)
