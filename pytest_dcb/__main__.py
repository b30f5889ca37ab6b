"""Runs the `pytest-dcb` command as `python -m pytest_dcb`."""

from pytest_dcb.cli import main

raise SystemExit(main())
