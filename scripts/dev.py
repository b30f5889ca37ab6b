"""Sets up .venv from the lock file, gets a Chromium if there is none, and runs one task.

Needs Python 3.11 or newer.

python scripts/dev.py demo | test [PYTEST OPTIONS] | lint | wheel | lowest | lock
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LOCK = ROOT / "requirements.lock"
IN_PARALLEL = ("-n", "auto", "--dist", "worksteal")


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
        # An editable install is not compiled, and PYTHONDONTWRITEBYTECODE would keep it so.
        run("python", "-m", "compileall", "-q", "pytest_dcb")
        stamp.write_text(wanted)


def clean_environment(folder: Path, *requirements: str | Path) -> Path:
    """Returns the folder of its programs."""
    run("uv", "venv", "--quiet", "--python", sys.executable, folder)
    run("uv", "pip", "install", "--quiet", "--python", folder, *requirements)
    return folder / PROGRAMS.name


def check_wheel(scratch: Path) -> None:
    run("uv", "build", "--quiet", "--out-dir", scratch)
    neighbours = ("pytest-playwright", "pytest-asyncio", "pytest-cov")
    programs = clean_environment(scratch / "clean", "-c", LOCK, *scratch.glob("*.whl"), *neighbours)
    (empty := scratch / "empty").mkdir()
    run(programs / "pytest-dcb", "demo", cwd=empty)
    shutil.copy(ROOT / "scripts/neighbours.py", empty / "test_own.py")
    options = ("--dcb-model=example:quick", "--dcb-tasks=1", "--dcb-min=critical=0", "--cov=test_own", "-q")
    run(programs / "pytest", "test_own.py", *options, cwd=empty)


def test_lowest(scratch: Path, *options: str) -> None:
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    lowest = [line.replace(">=", "==") for line in declared if line.startswith(("pytest", "syrupy"))]
    programs = clean_environment(scratch / "lowest", "--compile-bytecode", "-e", ".", "--group", "dev", *lowest)
    run(programs / "pytest", *IN_PARALLEL, *options)


def main(task: str = "", *options: str) -> None:
    if task not in ("demo", "test", "lint", "wheel", "lowest", "lock"):
        sys.exit(__doc__)
    set_up()
    if task == "demo":
        run("pytest-dcb", "demo")
    elif task == "test":
        run("pytest-dcb", "install-browser")
        run("pytest", *IN_PARALLEL, *options)
    elif task == "lint":
        run("ruff", "check")
        run("ruff", "format", "--check")
        run("mypy")
        run("lint-imports", "--no-logo")
        run("pytest-dcb", "lint")
    elif task in ("wheel", "lowest"):
        run("pytest-dcb", "install-browser")
        with tempfile.TemporaryDirectory() as scratch:
            (check_wheel if task == "wheel" else test_lowest)(Path(scratch), *options)
    else:
        flags = ["--quiet", "--universal", "--python-version", "3.11", "--no-header", "--no-annotate", "--group", "dev"]
        run("uv", "pip", "compile", *flags, "pyproject.toml", "-o", str(LOCK), *options)


if __name__ == "__main__":
    main(*sys.argv[1:])
