"""What the server of tests/forked.py imports once."""

import gc
from importlib import import_module

from pytest_dcb.cli import COMMANDS

for name in (
    "pytest",
    "scipy.optimize",
    "genai_prices.data",
    "tenacity",
    "pytest_dcb.browser.chromium",
    "pytest_dcb.llm.transport",
    "pytest_dcb.plugin.controller",
    "pytest_dcb.report.html",
    *(f"pytest_dcb.cli.{command.replace('-', '_')}" for command in COMMANDS),
):
    import_module(name)
# Or pytest warns that it came too late to rewrite the plugin's assertions.
import_module("pytest_dcb").__doc__ += " PYTEST_DONT_REWRITE"
gc.freeze()
