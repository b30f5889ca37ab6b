"""Checks Node.js and the store."""

import re
import shutil
import subprocess

from pytest_dcb.cli.checks import Finding
from pytest_dcb.errors import DcbError
from pytest_dcb.llm.paid_results import PaidEntry
from pytest_dcb.store import Store

_OLDEST_NODE = 18
_NODE_SECONDS = 30


def check_node() -> Finding:
    remedy = f"Only React components need it. For those, install Node.js {_OLDEST_NODE} or later, with npm."
    if missing := [name for name in ("node", "npm") if not shutil.which(name)]:
        return Finding("node", "note", f"{missing[0]} is not on PATH", remedy)
    try:
        version = subprocess.check_output(["node", "--version"], text=True, timeout=_NODE_SECONDS).strip()
    except (OSError, subprocess.SubprocessError):
        return Finding("node", "note", "node does not start", remedy)
    if not (major := re.match(r"v(\d+)", version)) or int(major[1]) < _OLDEST_NODE:
        return Finding("node", "note", f"Node.js {version} is too old", remedy)
    return Finding("node", "ok", f"Node.js {version}, with npm")


async def check_store(store: Store) -> Finding:
    """Takes a lock and writes a file, as a run does before it pays for anything."""
    try:
        async with PaidEntry(store, "designs", "doctor").claimed():
            free = shutil.disk_usage(store.root).free
    except DcbError as error:
        return Finding("store", "FAIL", str(error))
    return Finding("store", "ok", f"{store.root} can be written and locked, with {free / 1e9:,.1f} GB free")
