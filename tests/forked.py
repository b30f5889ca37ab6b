"""Runs `python -m MODULE` in a new process, forked from a server that has done the slow imports.

Importing takes most of a small run's time, and the tests make hundreds of runs.
"""

import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.preloaded"])
_TIMEOUT_SECONDS = 180


def _main(module, arguments, cwd, environment, outputs):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
    # Cached bytecode would hide an edit that a test makes within the same second.
    sys.dont_write_bytecode = True
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for descriptor, path in enumerate([os.devnull, *outputs]):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), descriptor)
    sys.argv[1:], sys.path[:0] = arguments, [str(cwd)]
    runpy.run_module(module, run_name="__main__", alter_sys=True)


def run_module(module, arguments, cwd):
    with tempfile.TemporaryDirectory() as folder:
        outputs, arguments = [Path(folder, "out"), Path(folder, "err")], list(map(str, arguments))
        process = _CONTEXT.Process(target=_main, args=(module, arguments, cwd, dict(os.environ), outputs))
        process.start()
        try:
            process.join(_TIMEOUT_SECONDS)
            assert process.exitcode is not None, f"{module} {arguments} did not end"
        finally:
            process.kill()
        texts = [path.read_text("utf-8") for path in outputs]
        return subprocess.CompletedProcess(arguments, process.exitcode, *texts)
