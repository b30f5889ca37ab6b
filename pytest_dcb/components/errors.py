"""The two ways in which a component fails to build."""

from collections.abc import Iterable

from pytest_dcb.errors import BrokenDesignError, IncompleteError


class CompileError(BrokenDesignError):
    """The component's own code is wrong."""

    def __init__(self, errors: str) -> None:
        super().__init__(f"the component does not compile: {errors}")
        self.errors = errors
        self.problem = f"It does not compile: {errors}"
        """As its author is told."""


class UnsupportedComponentError(IncompleteError):
    """The component needs a library, a file or a configuration that the build does not have."""

    def __init__(self, why: str) -> None:
        super().__init__(f"the component {why}, or build the app yourself and score its output")
        self.why = why
        self.problem = f"It {why}."
        """As its author is told."""


def cannot_build(reason: str) -> UnsupportedComponentError:
    """For what may be right in the team's own build, which has its own files and its own theme."""
    return UnsupportedComponentError(f"cannot be built here: {reason[:300].rstrip('.')}. Change that")


def listed(names: Iterable[str]) -> str:
    return ", ".join(sorted({name[:100] for name in names})[:10])
