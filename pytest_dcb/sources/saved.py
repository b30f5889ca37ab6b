"""Designs that a saved run kept, as a source, so that they can be evaluated again."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace

from pytest_dcb.design import Design, Response
from pytest_dcb.errors import IncompleteError
from pytest_dcb.sources.base import DesignSpec, SourceOutput


@dataclass(frozen=True)
class SavedDesign(Design):
    """A design that never reads the disk or a running app, where today's files could bring a regression into it."""

    missing_files: set[str] = field(default_factory=set, compare=False)
    """Its own files and responses that its page has asked for in vain."""

    @classmethod
    def of(cls, design: Design) -> "SavedDesign":
        detached = replace(design, path=None, root=None, server=None)
        return cls(**{part.name: getattr(detached, part.name) for part in fields(Design)})

    def response(self, name: str) -> Response | None:
        if (response := super().response(name)) is None and self.served and name.startswith("/"):
            self.missing_files.add(name)
        return response

    def file(self, name: str) -> bytes | None:
        if (content := super().file(name)) is None:
            self.missing_files.add(name)
        return content


class SavedSource:
    hosted = False

    def __init__(self, outputs: Mapping[tuple[str, int], SourceOutput]) -> None:
        """`outputs` is keyed by brief id and sample."""
        self._outputs = outputs

    async def lookup(self, spec: DesignSpec) -> SourceOutput:
        if (output := self._outputs.get((spec.brief.id, spec.sample))) is None:
            raise IncompleteError("the saved run lacks this design")
        return output
