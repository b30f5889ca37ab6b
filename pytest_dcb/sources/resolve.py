"""From `--dcb-model=[NAME=]SOURCE` to models."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from pytest_dcb.errors import UsageError
from pytest_dcb.sources.base import Model
from pytest_dcb.sources.folder import FolderSource, example_source


def _model_from(spec: str, name: str | None, cwd: Path) -> Model:
    kind, _, rest = spec.partition(":")
    if kind == "dir" and rest:
        folder = cwd / Path(rest).expanduser()
        name = name or folder.resolve().name
        return Model(name, "", spec, FolderSource(folder))
    if kind == "example":
        return Model(name or rest, "", spec, example_source(rest))
    raise UsageError(f"--dcb-model: `{spec}` is no source. Write dir:PATH or example:NAME.")


def resolve_models(arguments: list[str], labs: dict[str, str], cwd: Path, project: Path) -> list[Model]:
    """`project` is the folder whose pyproject.toml holds the variants."""
    named = [re.fullmatch(r"(?:([^=:]+)=)?(.*)", argument, re.DOTALL) for argument in arguments]
    given = [(match[1], match[2]) for match in named if match]
    models = [_model_from(spec, name, cwd) for name, spec in given]
    uses = Counter(model.name for model in models)
    models = [
        replace(model, name=model.spec) if uses[model.name] > 1 and not name else model
        for model, (name, _) in zip(models, given, strict=True)
    ]
    names = [model.name for model in models]
    for name in names:
        if names.count(name) > 1:
            raise UsageError(f"--dcb-model: two models are called `{name}`. Give each its own name: NAME=SOURCE.")
    for name in labs.keys() - names:
        raise UsageError(f"--dcb-lab: no model is called `{name}`. Use one of: {', '.join(names)}.")
    return [replace(model, lab=labs.get(model.name) or model.lab or model.name) for model in models]
