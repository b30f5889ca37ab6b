"""The HTML report: one page that opens offline. See docs/report.md."""

from pytest_dcb.report.html.document import write_report

__all__ = ["write_report"]
