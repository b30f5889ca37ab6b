"""Designs that a saved run kept, as a source, so that they can be evaluated again."""

from collections.abc import Mapping

from pytest_dcb.errors import IncompleteError
from pytest_dcb.sources.base import DesignSpec, SourceOutput


class SavedSource:
    hosted = False

    def __init__(self, outputs: Mapping[tuple[str, int], SourceOutput]) -> None:
        """`outputs` is keyed by brief id and sample."""
        self._outputs = outputs

    async def lookup(self, spec: DesignSpec) -> SourceOutput:
        if (output := self._outputs.get((spec.brief.id, spec.sample))) is None:
            raise IncompleteError("the saved run lacks this design")
        return output
