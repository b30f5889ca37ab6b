"""Reads the display in which a design is shown, from its brief or from a caller's arguments."""

import re

from pytest_dcb.browser.display import DEFAULT_DISPLAY, Display
from pytest_dcb.errors import UsageError
from pytest_dcb.suite import Brief
from pytest_dcb.suite.model import viewport_of

_LOCALE = re.compile(r"[a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8}){0,3}")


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
    if locale is not None and not _LOCALE.fullmatch(str(locale)):
        raise UsageError(f'`locale` is a language tag, such as "de-DE", not {locale!r:.80}.')
    return Display(size, locale or DEFAULT_DISPLAY.locale)
