"""Reads the display in which a design is shown, from its brief or from a caller's arguments."""

from pytest_dcb.display import DEFAULT_DISPLAY, Display
from pytest_dcb.errors import UsageError
from pytest_dcb.suite import Brief
from pytest_dcb.suite.locale_tag import locale_tag
from pytest_dcb.suite.model import viewport_of


def display_of(brief: Brief | None) -> Display:
    if brief is None:
        return DEFAULT_DISPLAY
    return Display(brief.viewport or DEFAULT_DISPLAY.viewport, brief.locale or DEFAULT_DISPLAY.locale)


def parse_display(viewport: str | None, locale: str | None) -> Display:
    """None stands for the default. Raises `UsageError` for a mistake."""
    try:
        size = DEFAULT_DISPLAY.viewport if viewport is None else viewport_of(str(viewport))
    except ValueError as error:
        raise UsageError(f"{error}, not {viewport!r:.80}.") from None
    try:
        return Display(size, DEFAULT_DISPLAY.locale if locale is None else locale_tag(str(locale)))
    except ValueError as error:
        raise UsageError(f"{error}.") from None
