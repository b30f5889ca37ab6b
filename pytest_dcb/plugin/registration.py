"""Registers the plugin's parts: all of them in the controlling process, and only `Cases` in an xdist worker.

The slow imports come last, so that Playwright's driver can start meanwhile.
"""

from pathlib import Path

import msgspec
import pytest

from pytest_dcb.concurrency import BackgroundLoop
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
    require_own_settings(config)
    cwd = config.invocation_params.dir
    project = config.inipath.parent if config.inipath else cwd
    options = {"project": project, "cwd": cwd, "store": project / DEFAULT_STORE, **chosen_options(config)}
    loop = BackgroundLoop("dcb-scheduler")
    config.add_cleanup(loop.close)
    runs_nothing = config.option.collectonly or config.option.setupplan or options.get("dry_run")
    # With no capture in the store, the run is sure to need the browser.
    if not (runs_nothing or Store(options["store"]).path("captures", "").is_dir()):
        from pytest_dcb.browser.driver import keep_spare_driver

        loop.submit(keep_spare_driver())

    from pytest_dcb.plugin import junit
    from pytest_dcb.plugin.cases import Cases
    from pytest_dcb.plugin.controller import Controller

    controller = Controller(config, options, loop)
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
