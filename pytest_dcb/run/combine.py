"""Joining runs: shards into a whole, and models into a panel."""

from collections.abc import Sequence

from msgspec.structs import replace

from pytest_dcb.errors import UsageError
from pytest_dcb.run.record import DesignKey, DesignResult, ModelInfo, Run


def differences(a: Run, b: Run) -> dict[str, str]:
    """What keeps two runs' results from being set side by side."""
    suites = [f"{run.suite.name} {run.suite.hash}" for run in (a, b)]
    found = {
        "suite": suites if a.suite.hash != b.suite.hash else None,
        "scorer": [a.scorer, b.scorer] if a.scorer != b.scorer else None,
        "judge": [a.judging, b.judging] if a.judging != b.judging else None,
    }
    return {what: f"another {what} ({pair[0]}, not {pair[1]})" for what, pair in found.items() if pair}


def first_difference(a: Run, b: Run) -> str:
    """Empty if the runs can be compared."""
    return next(iter(differences(a, b).values()), "")


def _united(runs: Sequence[tuple[str, Run]]) -> Run:
    (first_name, first), models, designs = runs[0], dict[str, ModelInfo](), dict[DesignKey, DesignResult]()
    for name, run in runs:
        if len(runs) > 1 and (run.stopped_early or run.pooled > 1):
            how = "stopped early" if run.stopped_early else "pooled"
            raise UsageError(f"{name} was {how}, and cannot be joined with other runs. Give ordinary runs.")
        if difference := first_difference(run, first):
            raise UsageError(f"{name} has {difference} than {first_name}. Make them all in the same way.")
        for model in run.models:
            if models.setdefault(model.name, model) != model:
                raise UsageError(f"{name} has another model called `{model.name}`. Give each its own name.")
        for design in run.designs:
            known = designs.setdefault(design.key, design)
            if known is not design and (models[design.model].role == "subject" or known.digest != design.digest):
                raise UsageError(
                    f"{name} repeats {design.model}'s design of {design.brief}. Give each run once, "
                    "or use `pytest-dcb pool` for repeated runs of one model."
                )
    return replace(
        first,
        samples=max(run.samples for _, run in runs),
        gaps=[f"{name}: {gap}" for name, run in runs for gap in run.gaps],
        panel_caveat=next((run.panel_caveat for _, run in runs if run.panel_caveat), ""),
        panel_notes=list(dict.fromkeys(note for _, run in runs for note in run.panel_notes)),
        models=list(models.values()),
        briefs=list({brief.id: brief for _, run in runs for brief in run.briefs}.values()),
        designs=list(designs.values()),
        pages={digest: html for _, run in runs for digest, html in run.pages.items()},
        assets={digest: content for _, run in runs for digest, content in run.assets.items()},
        manifests={digest: manifest for _, run in runs for digest, manifest in run.manifests.items()},
        created=max(run.created for _, run in runs),
        commit=first.commit if all(run.commit == first.commit for _, run in runs) else "",
    )


def merge_runs(runs: Sequence[tuple[str, Run]]) -> Run:
    """Named runs as one. Shards of which one is missing give an incomplete run."""
    merged = _united(runs)
    counts = {run.shard[1] if run.shard else 0 for _, run in runs}
    if len(counts) > 1 or len({(run.same_lab, run.samples) for _, run in runs}) > 1:
        raise UsageError("the runs differ in N of --dcb-shard=I/N, --dcb-samples or --dcb-same-lab. Make them alike.")
    (count,) = counts
    gaps = list(merged.gaps)
    sharded = merged.in_role("subject") if count else []
    for model in sharded:
        present = {run.shard[0] for _, run in runs if run.shard and model in run.models}
        gaps += [f"shard {i}/{count} of {model.name} is missing" for i in range(1, count + 1) if i not in present]
    subjects = [merged.designs_of[model.name] for model in merged.in_role("subject")]
    whole = bool(subjects) and all(
        len(designs) == merged.suite.briefs * merged.samples
        and all(len(d.verdicts) + len(d.skipped) == len(merged.brief[d.brief].criteria) for d in designs)
        for designs in subjects
    )
    return replace(merged, shard=None, gaps=gaps, subset=not whole)


def members_of(run: Run) -> Run:
    """The run's subjects alone, as a panel's members."""
    names = {model.name for model in run.in_role("subject")}
    designs = [design for design in run.designs if design.model in names]
    members = replace(run.without_files(), models=run.in_role("subject"), designs=designs)
    members.panel_caveat, members.panel_notes = "", []
    members.add_designs(run.kept_designs(designs))
    return members
