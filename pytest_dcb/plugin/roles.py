"""Which part of the plugin each process runs."""

from pathlib import Path

import msgspec
import pytest

from pytest_dcb.engine.mailbox import Mailbox
from pytest_dcb.plugin.cases import Cases, CaseSheet
from pytest_dcb.plugin.usage import as_usage_error, require_own_settings
from pytest_dcb.store import Store


def register_role(config: pytest.Config) -> None:
    """Only the controller reads options and files. A worker collects what it is sent, and waits on the store."""
    with as_usage_error():
        if workerinput := getattr(config, "workerinput", None):
            sheet = msgspec.msgpack.decode(workerinput["dcb"], type=CaseSheet)
            mailbox = Mailbox(Store(Path(sheet.store)), sheet.run_id)
            cases = Cases(config, sheet, mailbox.post_selection, mailbox.result)
        else:
            from pytest_dcb.plugin.controller import Controller

            require_own_settings(config)
            controller = Controller(config)
            config.pluginmanager.register(controller, "dcb-controller")
            cases = Cases(config, controller.sheet, controller.select, controller.result)
    config.pluginmanager.register(cases, "dcb-cases")
