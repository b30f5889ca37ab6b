"""What the server of tests/forked.py imports once."""

import gc
from importlib import import_module

from pytest_dcb.cli import COMMANDS
from pytest_dcb.code_version import code_version

for name in (
    "pytest",
    "scipy.optimize",
    "genai_prices.data",
    "tenacity",
    "pdb",
    "babel.dates",
    "babel.numbers",
    "PIL.JpegImagePlugin",
    "PIL.PngImagePlugin",
    "anyio._backends._asyncio",
    "httpcore",
    "syrupy",
    "xdist.plugin",
    "xdist.looponfail",
    "xdist.dsession",
    "pytest_dcb.browser.chromium",
    "pytest_dcb.llm.transport",
    "pytest_dcb.plugin.controller",
    "pytest_dcb.plugin.registration",
    "pytest_dcb.report.html",
    *(f"pytest_dcb.cli.{command.replace('-', '_')}" for command in COMMANDS),
):
    import_module(name)
# Or pytest warns that it came too late to rewrite the plugins' assertions.
for name in ("pytest_dcb", "anyio", "syrupy", "xdist"):
    import_module(name).__doc__ = f"{import_module(name).__doc__} PYTEST_DONT_REWRITE"
code_version()
gc.freeze()
# The plugin unfreezes everything as a run starts, and collections would then search all of these modules.
gc.unfreeze = lambda: None
