"""The Jinja environment of the HTML report. It escapes every value, control codes included."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pytest_dcb.report.blocks import printable
from pytest_dcb.report.summary import figure
from pytest_dcb.run.provenance import without_folders


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


TEMPLATES = Environment(
    loader=PackageLoader("pytest_dcb.report.html"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_shown,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(figure=figure, without_folders=without_folders, kind=lambda block: type(block).__name__)
