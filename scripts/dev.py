"""Sets up .venv from the lock file, gets a Chromium if there is none, and runs one task.

python scripts/dev.py demo | test [PYTEST OPTIONS] | lint | wheel | lock
"""

import hashlib
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LOCK = ROOT / "requirements.lock"


def run(program: str | Path, *arguments: str | Path, cwd: Path = ROOT) -> None:
    if code := subprocess.run([PROGRAMS / program, *arguments], cwd=cwd, check=False).returncode:
        sys.exit(code)


def set_up() -> None:
    wanted = hashlib.sha256(LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / "installed"
    if not stamp.exists() or stamp.read_text() != wanted:
        print("Installing into .venv", flush=True)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        run("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
        run(
            "uv",
            "pip",
            "install",
            "--quiet",
            "--compile-bytecode",
            "--python",
            str(ENVIRONMENT),
            "-r",
            str(LOCK),
            "-e",
            ".",
        )
        stamp.write_text(wanted)


def check_wheel() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run("uv", "build", "--quiet", "--out-dir", scratch)
        run("uv", "venv", "--quiet", "--python", sys.executable, scratch / "clean")
        run("uv", "pip", "install", "--quiet", "--python", scratch / "clean", "-c", LOCK, *scratch.glob("*.whl"))
        (scratch / "empty").mkdir()
        run(scratch / "clean" / PROGRAMS.name / "pytest-dcb", "demo", cwd=scratch / "empty")


def main(task: str = "", *options: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("pytest-dcb needs Python 3.11 or newer.")
    if task not in ("demo", "test", "lint", "wheel", "lock"):
        sys.exit(__doc__)
    set_up()
    if task == "demo":
        run("pytest-dcb", "demo")
    elif task == "test":
        run("pytest-dcb", "install-browser")
        run("pytest", "-n", "auto", "--dist", "worksteal", *options)
    elif task == "lint":
        run("ruff", "check")
        run("ruff", "format", "--check")
        run("mypy")
        run("lint-imports", "--no-logo")
        run("pytest-dcb", "lint")
    elif task == "wheel":
        check_wheel()
    else:
        flags = ["--quiet", "--universal", "--python-version", "3.11", "--no-header", "--no-annotate", "--group", "dev"]
        run("uv", "pip", "compile", *flags, "pyproject.toml", "-o", str(LOCK), *options)


if __name__ == "__main__":
    main(*sys.argv[1:])
