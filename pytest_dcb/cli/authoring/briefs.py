"""Lint checks of briefs: duplicates, tasks with only one brief, and words that prescribe a style."""

from collections.abc import Iterator
from itertools import combinations

from pytest_dcb.cli.authoring.findings import Finding
from pytest_dcb.cli.authoring.style import style_words
from pytest_dcb.suite import Brief, Suite
from pytest_dcb.verdicts.words import phrase, stem

NEAR_COPY = 0.75
"""Of the distinct words in two texts, the share that is in both."""


def _finding(brief: Brief, kind: str, subject: str, problem: str, fix: str) -> Finding:
    return Finding(f"briefs/{brief.task}.toml", kind, brief.id, subject, problem, fix)


def _vocabulary(text: str) -> set[str]:
    return {stem(token) for token in phrase(text).tokens}


def _alike(a: set[str], b: set[str]) -> bool:
    return len(a & b) >= NEAR_COPY * len(a | b)


def _copies(briefs: list[Brief]) -> Iterator[Finding]:
    # The two briefs of a task share their goal by design, so it is compared apart from the rest.
    goals = {b.id: b.prompt.partition("\nDomain: ")[0] if "\nDomain: " in b.prompt else "" for b in briefs}
    goal_words = {id: _vocabulary(goal) for id, goal in goals.items()}
    other_words = {b.id: _vocabulary(b.prompt.removeprefix(goals[b.id])) for b in briefs}
    firsts = {brief.task: brief for brief in reversed(briefs)}
    for a, b in combinations(briefs, 2):
        if _alike(other_words[a.id], other_words[b.id]):
            copy = "a copy" if a.prompt.split() == b.prompt.split() else "a near copy"
            yield _finding(b, "duplicate", a.id, f"it is {copy} of {a.id}", "Give it its own domain, brand and content")
        elif firsts[a.task] is a and firsts[b.task] is b and goals[a.id] and _alike(goal_words[a.id], goal_words[b.id]):
            problem = f"its goal is all but that of the task {a.task}"
            yield _finding(b, "duplicate", a.id, problem, "Give the task another job, or remove it")


def brief_findings(suite: Suite) -> Iterator[Finding]:
    for first, *others in suite.tasks.values():
        if not others:
            problem = "its task has no second brief, so it counts for no creative range"
            yield _finding(first, "unpaired", "", problem, "Add one with the same goal, in another domain")
    yield from _copies(suite.briefs)
    for brief in suite.briefs:
        for words in style_words(brief.prompt):
            problem = f'"{words}" prescribes style or layout, which makes designs alike'
            yield _finding(brief, "style", words, problem, "Say what the user needs, and leave the form to the model")
