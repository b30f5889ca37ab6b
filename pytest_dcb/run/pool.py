"""Pools several runs of the same models into one baseline, whose mean is less noisy than any one run's."""

from collections.abc import Sequence

from msgspec.structs import replace

from pytest_dcb.errors import UsageError
from pytest_dcb.run.combine import first_difference
from pytest_dcb.run.comparable import is_enough
from pytest_dcb.run.record import DesignResult, Run

MAX_POOLED = 20


def draws_of(run: Run, designs: Sequence[DesignResult]) -> list[list[DesignResult]]:
    """These designs of a run, apart for each run that was pooled into it. The newest is first, and has every brief."""
    samples = run.samples // run.pooled
    return [[d for d in designs if (d.sample - 1) // samples == number] for number in range(run.pooled)]


def _subjects_of(run: Run) -> list[DesignResult]:
    return [design for model in run.in_role("subject") for design in run.designs_of[model.name]]


def _require_poolable(name: str, run: Run, newest_name: str, newest: Run) -> None:
    if run.stopped_early or not run.complete:
        why = run.gaps[0] if run.gaps else "it stopped early"
        raise UsageError(f"{name} is no whole run ({why}), and cannot be part of a baseline.")
    if set(run.in_role("subject")) != set(newest.in_role("subject")):
        raise UsageError(f"{name} has other models than {newest_name}. Pool runs of the same models.")
    if run.samples // run.pooled != newest.samples // newest.pooled:
        raise UsageError(f"{name} has another --dcb-samples than {newest_name}. Pool runs with the same number.")


def newest_first(runs: Sequence[tuple[str, Run]]) -> list[tuple[str, Run]]:
    """Raises `UsageError` for runs that could not be pooled even if they were evaluated again."""
    ordered = sorted(runs, key=lambda named: named[1].created)[::-1]
    for name, run in ordered:
        _require_poolable(name, run, *ordered[0])
    return ordered


def _require_alike(name: str, run: Run, newest_name: str, newest: Run) -> None:
    if difference := first_difference(run, newest):
        raise UsageError(f"{name} has {difference} than {newest_name}. Pool runs that were made in the same way.")
    cases = [{(d.model, d.brief, *sorted(d.verdicts)) for d in _subjects_of(one)} for one in (run, newest)]
    if not cases[0] <= cases[1]:
        raise UsageError(f"{name} has other cases than {newest_name}. Pool runs with the same selection.")


def _repeats(draw: list[DesignResult], other: list[DesignResult]) -> bool:
    """Whether most designs of every model are the other draw's, as when both came from one store."""
    known = {(design.model, design.brief, design.rendering or design.digest) for design in other}
    same: dict[str, list[bool]] = {}
    for design in draw:
        same.setdefault(design.model, []).append(
            (design.model, design.brief, design.rendering or design.digest) in known
        )
    return all(2 * sum(own) >= len(own) for own in same.values())


def pool_runs(runs: Sequence[tuple[str, Run]], most: int = MAX_POOLED) -> tuple[Run, list[str]]:
    """The `most` newest distinct runs as one, with a note on each that was left out. A run may itself be a pool."""
    ordered = newest_first(runs)
    (newest_name, newest), kept, notes = ordered[0], list[list[DesignResult]](), []
    samples = newest.samples // newest.pooled
    subjects = {model.name for model in newest.in_role("subject")}
    if not subjects:
        raise UsageError(f"{newest_name} has no model: its run selected no case. Save it again.")
    designs = [design for design in newest.designs if design.model not in subjects]
    files = newest.kept_designs(designs)
    for name, run in ordered:
        _require_alike(name, run, newest_name, newest)
        for draw in draws_of(run, _subjects_of(run)):
            label = f"One run in {name}" if run.pooled > 1 else name
            briefs = {design.brief for design in draw}
            if not is_enough(len(briefs), len(newest.briefs)):
                notes.append(f"{label} has under half of the briefs of {newest_name}, and is left out.")
            elif any(_repeats(draw, other) for other in kept):
                notes.append(
                    f"{label} repeats a newer run's designs, and is left out. Draw new ones with --dcb-refresh."
                )
            elif len(kept) == most:
                notes.append(f"{label} is older than the {most} that are kept, and is left out.")
            else:
                designs += [replace(d, sample=len(kept) * samples + (d.sample - 1) % samples + 1) for d in draw]
                files += run.kept_designs(draw)
                kept.append(draw)
                if lacking := len(newest.briefs) - len(briefs):
                    notes.append(
                        f"{label} lacks {lacking} of the {len(newest.briefs)} briefs, and counts for the rest."
                    )
    pooled = replace(newest.without_files(), designs=designs, samples=samples * len(kept), pooled=len(kept))
    pooled.add_designs(files)
    return pooled, notes
