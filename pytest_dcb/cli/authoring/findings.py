"""The `Finding` type of `lint`, and `lint.toml`, where a suite accepts findings on purpose."""

from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from pytest_dcb.files import convert, read_toml
from pytest_dcb.suite.model import Words

ACCEPTED_FILE = "lint.toml"

SkippedKind = Literal[
    "unpaired", "duplicate", "style", "value", "empty", "pasted", "unlabelled", "omitted", "category", "no-criteria"
]


class Finding(NamedTuple):
    file: str
    """Inside the suite's folder."""
    kind: str
    brief: str
    subject: str
    """The criterion, word, value, category or other brief, if there is one."""
    problem: str
    fix: str

    @property
    def key(self) -> str:
        return ":".join(filter(None, (self.kind, self.brief, self.subject)))


class _AcceptedFile(Struct, forbid_unknown_fields=True):
    accept: dict[str, Words] = {}
    """The reason for each key."""
    skip: list[SkippedKind] = []
    """Kinds of finding that do not apply to this suite."""


def not_accepted(findings: list[Finding], folder: Path) -> list[Finding]:
    """The findings that `lint.toml` does not accept, plus one for each of its lines that matches nothing."""
    path = folder / ACCEPTED_FILE
    declared = convert(read_toml(path), _AcceptedFile, str(path)) if path.is_file() else _AcceptedFile()
    accepted = declared.accept
    return [finding for finding in findings if finding.key not in accepted and finding.kind not in declared.skip] + [
        Finding(ACCEPTED_FILE, "stale", "", key, f"nothing is found for `{key}`", "Remove that line")
        for key in sorted(accepted.keys() - {finding.key for finding in findings})
    ]
