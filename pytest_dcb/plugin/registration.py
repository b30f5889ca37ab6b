"""Registers the plugin's parts: all of them in the controlling process, and only `Cases` in an xdist worker.

The slow imports come last, so that the browser can start meanwhile.
"""

from pathlib import Path

import msgspec
import pytest

from pytest_dcb.plugin.options import chosen_options
from pytest_dcb.plugin.usage_errors import as_usage_error, require_own_settings
from pytest_dcb.store import DEFAULT_STORE, Store


def _register_worker(config: pytest.Config, sent: bytes) -> None:
    from pytest_dcb.plugin.cases import CaseConfig, Cases
    from pytest_dcb.plugin.channel import ResultChannel

    case_config = msgspec.msgpack.decode(sent, type=CaseConfig)
    channel = ResultChannel(Store(Path(case_config.store)), case_config.run_id)
    config.pluginmanager.register(Cases(config, case_config, channel.post_selection, channel.result), "dcb-cases")


def _register_controller(config: pytest.Config) -> None:
    from pytest_dcb.plugin.early_browser import early_browser

    require_own_settings(config)
    cwd = config.invocation_params.dir
    project = config.inipath.parent if config.inipath else cwd
    options = {"project": project, "cwd": cwd, "store": project / DEFAULT_STORE, **chosen_options(config)}
    browser = early_browser(config, options)

    from pytest_dcb.plugin import junit
    from pytest_dcb.plugin.cases import Cases
    from pytest_dcb.plugin.controller import Controller

    controller = Controller(config, options, browser)
    config.pluginmanager.register(controller, "dcb-controller")
    config.pluginmanager.register(junit, "dcb-junit")
    cases = Cases(config, controller.case_config, controller.select, controller.result)
    config.pluginmanager.register(cases, "dcb-cases")


def register_role(config: pytest.Config) -> None:
    """Only the controller reads options and files. A worker collects what it is sent, and waits on the store."""
    with as_usage_error():
        if workerinput := getattr(config, "workerinput", None):
            _register_worker(config, workerinput["dcb"])
        else:
            _register_controller(config)
