"""A page to show in the browser, and how one is read from a file."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from w3lib.encoding import html_to_unicode

from pytest_dcb.errors import BrokenDesignError, IncompleteError
from pytest_dcb.extract import html_in
from pytest_dcb.store import key_of

MAX_PAGE_BYTES = 20_000_000


@dataclass(frozen=True)
class Design:
    html: str
    path: Path | None = None
    """The file that it came from. The page may use the other files in that folder."""

    @cached_property
    def digest(self) -> str:
        return key_of(self.html)


def read_design(path: Path) -> Design:
    try:
        size = path.stat().st_size
        if size > MAX_PAGE_BYTES:
            raise BrokenDesignError(f"the page is {size:,} bytes; the limit is {MAX_PAGE_BYTES:,}")
        _, text = html_to_unicode(None, path.read_bytes())
    except OSError as error:
        raise IncompleteError(f"cannot read {path}: {error.strerror}") from error
    if (html := html_in(text)) is None:
        raise BrokenDesignError("the file holds no HTML")
    return Design(html, path)
