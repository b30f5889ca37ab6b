"""Keeps pytest from rewriting the `assert` statements of this package, as it does for any installed plugin.

Rewriting ignores the compiled files that pip wrote, which costs half a second on every new CI machine.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType


class _PlainFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path, target) if name.startswith("pytest_dcb.") else None


def import_without_rewriting() -> None:
    if _PlainFinder not in sys.meta_path:
        sys.meta_path.insert(0, _PlainFinder)
