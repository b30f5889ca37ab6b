"""A digest of this package's code, which keys every cached result that the code determines."""

import hashlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent


@cache
def code_version() -> str:
    """Changes with any code or pinned tool of the package, so no cached capture or verdict outlives either."""
    digest = hashlib.sha256()
    for path in sorted(path for path in _PACKAGE.rglob("*") if path.suffix in (".py", ".js", ".json")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
