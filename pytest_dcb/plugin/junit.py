"""The gate's verdict in JUnit XML, which would otherwise be a green file beside a red job."""

import pytest
from _pytest.junitxml import LogXML


def add_junit_case(config: pytest.Config, name: str, failures: list[str]) -> None:
    """Only the XML gets it, so pytest's own counts stay those of the real cases."""
    nodeid, location = f"dcb::{name}", ("dcb", 0, name)
    reports = (
        pytest.TestReport(
            nodeid, location, {}, "failed" if failures else "passed", "\n".join(failures) or None, "call"
        ),
        pytest.TestReport(nodeid, location, {}, "passed", None, "teardown"),
    )
    for plugin in config.pluginmanager.get_plugins():
        for report in reports if isinstance(plugin, LogXML) else ():
            plugin.pytest_runtest_logreport(report)
