"""Adds the gate's verdict to the JUnit XML file, which would otherwise show no failure when the gate fails.

The module is registered as a plugin in the controlling process.
"""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pytest_dcb.report.blocks import printable

_CASES = pytest.StashKey[dict[str, list[str]]]()
# XML cannot hold these two, and `printable` lets them through.
_NONCHARACTERS = re.compile("[\ufffe\uffff]")


def add_junit_case(config: pytest.Config, name: str, failures: list[str]) -> None:
    """Have the case `dcb::NAME` added to the XML file when the session ends. It fails if there are `failures`.

    Only the file gets it, so pytest's own counts stay those of the real cases.
    """
    config.stash.setdefault(_CASES, {})[name] = failures


def _append_case(config: pytest.Config, suite: ElementTree.Element, name: str, failures: list[str]) -> None:
    prefix = config.getoption("--junit-prefix")
    case = ElementTree.SubElement(suite, "testcase", classname=f"{prefix}.dcb" if prefix else "dcb", name=name)
    if config.getini("junit_family") != "xunit2":
        case.attrib.update(file="dcb", line="0")
    case.set("time", "0.000")
    suite.set("tests", str(int(suite.attrib["tests"]) + 1))
    if failures:
        message = _NONCHARACTERS.sub("\ufffd", printable("\n".join(failures)))
        ElementTree.SubElement(case, "failure", message=message).text = message
        suite.set("failures", str(int(suite.attrib["failures"]) + 1))


# After pytest has written the file.
@pytest.hookimpl(trylast=True)
def pytest_sessionfinish(session: pytest.Session) -> None:
    config = session.config
    cases, xml_path = config.stash.get(_CASES, {}), config.getoption("--junit-xml", None)
    if not (cases and xml_path):
        return
    # pytest expands the path in the same way.
    path = Path(os.path.normpath(config.invocation_params.dir / Path(os.path.expandvars(xml_path)).expanduser()))
    # A device such as /dev/stdout cannot be read back.
    if not path.is_file():
        return
    document = ElementTree.parse(path)
    suite = next(document.iter("testsuite"))
    for name, failures in cases.items():
        _append_case(config, suite, name, failures)
    document.write(path, encoding="utf-8", xml_declaration=True)
