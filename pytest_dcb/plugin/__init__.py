"""The pytest entry point, with the `dcb_design` and `dcb_snapshot` fixtures.

Without `--dcb-model` it only declares options, and imports nothing heavy.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pytest

from pytest_dcb.plugin import hooks
from pytest_dcb.plugin.options import add_options, refuse_options_without_a_model

if TYPE_CHECKING:
    from pytest_dcb.plugin.design import CheckedDesign
    from pytest_dcb.plugin.snapshot import DesignSnapshot


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hooks)


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("help") or config.getoption("version"):
        return
    if config.getoption("dcb_model"):
        from pytest_dcb.plugin.plain_imports import import_without_rewriting

        import_without_rewriting()
        from pytest_dcb.plugin.registration import register_role

        register_role(config)
    else:
        refuse_options_without_a_model(config)


@pytest.fixture
def dcb_design(request: pytest.FixtureRequest) -> CheckedDesign:
    """Each selected design in turn, rendered and ready to assert on. The test is skipped without `--dcb-model`."""
    if (cases := request.config.pluginmanager.get_plugin("dcb-cases")) is None:
        pytest.skip("needs --dcb-model")
    design: CheckedDesign = cases.checked_design(request)
    return design


@pytest.fixture
def dcb_snapshot(request: pytest.FixtureRequest, dcb_design: CheckedDesign) -> DesignSnapshot:
    """For `assert dcb_design == dcb_snapshot`, which matches by similarity. Write it with `--snapshot-update`."""
    cases: Any = request.config.pluginmanager.get_plugin("dcb-cases")
    snapshot: DesignSnapshot = cases.snapshot_for(request.node)
    return snapshot
