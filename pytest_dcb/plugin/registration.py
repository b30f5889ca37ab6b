"""Registers the plugin's parts: all of them in the controlling process, and only `Cases` in an xdist worker."""

from pathlib import Path

import msgspec
import pytest

from pytest_dcb.plugin import junit
from pytest_dcb.plugin.cases import CaseConfig, Cases
from pytest_dcb.plugin.channel import ResultChannel
from pytest_dcb.plugin.usage_errors import as_usage_error, require_own_settings
from pytest_dcb.store import Store


def register_role(config: pytest.Config) -> None:
    """Only the controller reads options and files. A worker collects what it is sent, and waits on the store."""
    with as_usage_error():
        if workerinput := getattr(config, "workerinput", None):
            case_config = msgspec.msgpack.decode(workerinput["dcb"], type=CaseConfig)
            channel = ResultChannel(Store(Path(case_config.store)), case_config.run_id)
            cases = Cases(config, case_config, channel.post_selection, channel.result)
        else:
            from pytest_dcb.plugin.controller import Controller

            require_own_settings(config)
            controller = Controller(config)
            config.pluginmanager.register(controller, "dcb-controller")
            config.pluginmanager.register(junit, "dcb-junit")
            cases = Cases(config, controller.case_config, controller.select, controller.result)
    config.pluginmanager.register(cases, "dcb-cases")
