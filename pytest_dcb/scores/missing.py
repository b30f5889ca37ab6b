"""The messages that say why a measure could not be computed, and what to do about it."""

from pytest_dcb.run import ModelInfo, Run
from pytest_dcb.scores.overall import MIN_MODELS
from pytest_dcb.scores.pairs import paired_tasks, rivals_of
from pytest_dcb.scores.variety import brief_pairs, has_unpaired_briefs

_NO_DESIGNS = "no design could be checked. Put the errors right and run again."


def _no_pass_rate(measure: str, run: Run, model: ModelInfo) -> str:
    kind = "critical criterion" if measure == "critical" else "scored criterion"
    designs = run.designs_of[model.name]
    if any(not design.answered for design in designs) or not designs:
        return _NO_DESIGNS
    if any(design.skipped for design in designs):
        return f"no selected {kind} has a rule. Set --dcb-judge, or give criteria a `check`."
    return f"the selection has no {kind}. Select one, or add one under criteria/."


def _no_originality(run: Run, model: ModelInfo) -> str:
    if rivals_of(model, run.models, run.same_lab):
        return "no brief has a working design from it and an undamaged one from a rival. Put those designs right."
    if len(run.in_role("subject", "panel")) > 1:
        return "its only rivals are of its own lab. Add another lab's model, or keep these with --dcb-same-lab."
    return "it has no rival. Add another lab's model with --dcb-model, or a panel with --dcb-panel."


def _no_range(run: Run, model: ModelInfo) -> str:
    briefs = {design.brief for design in run.designs_of[model.name]}
    if not paired_tasks(run) and len(run.briefs) > len(run.tasks):
        return "no task has two briefs of one viewport. Give both briefs of a task the same one."
    if len(briefs) > len({run.brief[brief].task for brief in briefs}):
        return "no task has two working designs. Put the broken or missing designs right."
    return "no selected task has two briefs. Select both briefs of a task, or write the second."


def _no_variety(run: Run) -> str:
    if not has_unpaired_briefs(run):
        return "it is measured only where some task has a single brief. Use creative_range."
    if brief_pairs(run):
        return "no two briefs of one viewport have working designs. Put the broken or missing designs right."
    return "it needs two different briefs of one viewport. Select or write more briefs."


def _no_overall(run: Run, scale_models: int) -> str:
    if run.panel_caveat:
        return run.panel_caveat
    if scale_models >= MIN_MODELS:
        return "it has no task in common with the models that set the scale. Select the tasks that they have."
    if run.in_role("panel"):
        return (
            f"it needs a panel of {MIN_MODELS} models with all measures. Add models to the panel, or set --dcb-judge."
        )
    return f"it is relative, and needs {MIN_MODELS} models with all measures. Add models, or set --dcb-panel."


def why_missing(measure: str, absent: list[str], run: Run, model: ModelInfo, scale_models: int, lacking: int) -> str:
    """Why a model has no value for this measure.

    `absent` lists the measures that it lacks, `scale_models` counts the models that could set the overall scale, and
    `lacking` counts its missing designs.
    """
    if measure == "originality":
        return _no_originality(run, model)
    if measure == "creative_range":
        return _no_range(run, model)
    if measure == "variety":
        return _no_variety(run)
    if measure == "diversity":
        return "it needs both originality and creative range."
    if measure == "overall" and lacking:
        return "some of its designs are missing, so it is not ranked. Complete its run."
    if measure == "overall":
        lacks_parts = scale_models >= MIN_MODELS and {"diversity", "appropriateness"} & set(absent)
        return "it needs both diversity and appropriateness." if lacks_parts else _no_overall(run, scale_models)
    return _no_pass_rate(measure, run, model)
