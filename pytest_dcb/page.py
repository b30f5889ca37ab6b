"""A page to show in the browser, and how one is found in a file or in a model's answer."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from w3lib.encoding import html_to_unicode

from pytest_dcb.errors import BrokenDesignError, IncompleteError
from pytest_dcb.store import key_of

MAX_PAGE_BYTES = 20_000_000

_TAG = re.compile(r"<(?:!doctype\s+html|[a-z][a-z0-9-]*(?:\s[^<>]*)?/?>)", re.IGNORECASE)
_DOCUMENT = re.compile(r"(?:<!doctype\s+html|<html[\s>]).*</html\s*>", re.IGNORECASE | re.DOTALL)
_FENCED = re.compile(r"^[ \t]*(`{3,}|~{3,})[^\n<]*\n(\s*<.*?>)\s*(?:\n[ \t]*\1[ \t]*$|\Z)", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Page:
    html: str
    path: Path | None = None
    """The file that it came from. The page may use the other files in that folder."""

    @cached_property
    def digest(self) -> str:
        return key_of(self.html)


def html_in(answer: str) -> str | None:
    """The HTML in an answer, less any prose or Markdown fence around it. None if there is none."""
    text = answer.replace("\r\n", "\n").strip()
    if text.startswith("<"):
        text = text.removesuffix("```").rstrip()
    else:
        # A fence can also stand inside the page, so a whole document is the surer guide.
        fenced = [match[2].strip() for match in _FENCED.finditer(text)]
        documents = [block for block in fenced if _DOCUMENT.search(block)] or _DOCUMENT.findall(text)
        text = max(documents or fenced, key=len, default="")
    return text if _TAG.search(text) else None


def read_page(path: Path) -> Page:
    try:
        size = path.stat().st_size
        if size > MAX_PAGE_BYTES:
            raise BrokenDesignError(f"the page is {size:,} bytes; the limit is {MAX_PAGE_BYTES:,}")
        _, text = html_to_unicode(None, path.read_bytes())
    except OSError as error:
        raise IncompleteError(f"cannot read {path}: {error.strerror}") from error
    if (html := html_in(text)) is None:
        raise BrokenDesignError("the file holds no HTML")
    return Page(html, path)
