"""Which part of the plugin each process runs."""

from pathlib import Path

import msgspec
import pytest

from pytest_dcb.plugin.cases import CaseConfig, Cases
from pytest_dcb.plugin.channel import ResultChannel
from pytest_dcb.plugin.usage import as_usage_error, require_own_settings
from pytest_dcb.store import Store


def register_role(config: pytest.Config) -> None:
    """Only the controller reads options and files. A worker collects what it is sent, and waits on the store."""
    with as_usage_error():
        if workerinput := getattr(config, "workerinput", None):
            sheet = msgspec.msgpack.decode(workerinput["dcb"], type=CaseConfig)
            channel = ResultChannel(Store(Path(sheet.store)), sheet.run_id)
            cases = Cases(config, sheet, channel.post_selection, channel.result)
        else:
            from pytest_dcb.plugin.controller import Controller

            require_own_settings(config)
            controller = Controller(config)
            config.pluginmanager.register(controller, "dcb-controller")
            cases = Cases(config, controller.sheet, controller.select, controller.result)
    config.pluginmanager.register(cases, "dcb-cases")
