"""Parses `--dcb-model=[NAME=]SOURCE`, and builds the source of each kind."""

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from pytest_dcb.errors import UsageError
from pytest_dcb.llm.endpoint import PROVIDERS
from pytest_dcb.llm.labs import lab_of
from pytest_dcb.sources.agents import Agent, AgentSource, DesignFunction, command_agent, function_agent, import_function
from pytest_dcb.sources.base import Model, Source
from pytest_dcb.sources.folder import FolderSource, example_source
from pytest_dcb.sources.generated import GenerationContext
from pytest_dcb.sources.hosted import HostedSource
from pytest_dcb.sources.running import RunningSource
from pytest_dcb.sources.variants import SOURCES, Variant, variant_for
from pytest_dcb.store import key_of

SourceHook = Callable[[str, str], DesignFunction | None]
"""From a kind and what follows its colon, to the function that makes such designs."""

# Variables that are set before the command are skipped: they may hold a secret.
_FIRST_WORD = re.compile(r"""(?:\w+=(?:"[^"]*"|'[^']*'|\S)*\s+)*(?:"([^"]+)"|'([^']+)'|(\S+))""")


def _program_of(command: str) -> str:
    word = _FIRST_WORD.match(command)
    return (Path(word[word.lastindex or 0]).name if word else "") or "cmd"


@dataclass(frozen=True)
class Resolver:
    cwd: Path
    project: Path
    """The folder whose pyproject.toml holds the variants."""
    context: GenerationContext
    hook: SourceHook

    def model(self, spec: str, name: str | None) -> Model:
        variant = variant_for(spec, self.project)
        declared = variant.source != spec
        prompting = variant.prompting(self.project, spec) or self.context.prompting
        resolver = replace(self, context=replace(self.context, prompting=prompting))
        # A path or a command is relative to where it was written.
        source, own_name = resolver._source(variant, self.project if declared else self.cwd)
        lab = variant.lab or (lab_of(variant.kind, variant.target) if source.hosted else "")
        unchanged = source.hosted and variant.tool and not (variant.system or variant.system_file or variant.show_first)
        published_prompt = prompting.published and unchanged
        # An address may hold a secret.
        written = "url" if variant.kind == "url" else variant.source
        return Model(name or (spec if declared else own_name), lab, written, source, published_prompt)

    def _source(self, variant: Variant, folder: Path) -> tuple[Source, str]:
        """With its default name."""
        kind, target = variant.kind, variant.target
        if kind == "example":
            return example_source(target), target
        if kind == "dir" and target:
            folder /= os.path.expanduser(target)  # noqa: PTH111 (Path's raises for an unknown user)
            return FolderSource(folder), folder.resolve().name
        if kind == "url":
            return RunningSource(target), "app"
        if kind in PROVIDERS:
            endpoint = variant.endpoint(self.project, self.context.prompting.system)
            return HostedSource(self.context, endpoint, tool=variant.tool, show_first=variant.show_first), target
        if kind == "cmd" and target:
            return self._agent(variant, command_agent(target, folder), folder), _program_of(target)
        if kind == "py":
            agent = function_agent(import_function(target, [folder, self.project]))
            return self._agent(variant, agent, folder), target.partition(":")[2]
        if function := self.hook(kind, target):
            return self._agent(variant, function_agent(function), folder), target or kind
        if target.startswith("//") or "://" in target:
            raise UsageError("--dcb-model: to score a running app, write url: before its address.")
        raise UsageError(f"--dcb-model: `{variant.source}` is no source. Write {SOURCES}; or a variant's name.")

    def _agent(self, variant: Variant, agent: Agent, folder: Path) -> AgentSource:
        revision = variant.revision(self.project)
        return AgentSource(
            self.context,
            agent,
            key_of(variant.source, revision or [str(folder), variant.show_first]),
            reusable=revision is not None,
            show_first=variant.show_first,
            timeout=variant.timeout,
        )


def _longer_name(model: Model, place: int) -> str:
    """A command, an address or an absolute path is never a name, since names are saved and shown."""
    kind, _, target = model.spec.partition(":")
    if kind in ("cmd", "url") or (kind == "dir" and Path(target).is_absolute()):
        return f"{model.name}-{place}"
    return model.spec


def resolve_models(arguments: list[str], labs: dict[str, str], resolver: Resolver) -> list[Model]:
    named = [re.fullmatch(r"(?:([^=:]+)=)?(.*)", argument, re.DOTALL) for argument in arguments]
    given = [(match[1], match[2]) for match in named if match]
    models = [resolver.model(spec, name) for name, spec in given]
    uses = Counter(model.name for model in models)
    models = [
        replace(model, name=_longer_name(model, place)) if uses[model.name] > 1 and not name else model
        for place, (model, (name, _)) in enumerate(zip(models, given, strict=True), 1)
    ]
    names = [model.name for model in models]
    for name in names:
        if names.count(name) > 1:
            raise UsageError(f"--dcb-model: two models are called `{name}`. Give each its own name: NAME=SOURCE.")
    if unknown := labs.keys() - names:
        raise UsageError(f"--dcb-lab: no model is called `{min(unknown)}`. Use one of: {', '.join(names)}.")
    return [replace(model, lab=labs.get(model.name) or model.lab or model.name) for model in models]
