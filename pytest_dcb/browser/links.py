"""Finds the page of a design that a link leads to, as a static file server would."""

import posixpath
from urllib.parse import unquote, urlsplit

from w3lib.encoding import html_to_unicode

from pytest_dcb.browser.network import Router
from pytest_dcb.design import INDEX_NAMES


def linked_page(router: Router, url: str) -> bytes | None:
    """The page in UTF-8, or None if the design has none there. The files that are tried count as asked for."""
    design, path = router.design, unquote(urlsplit(url).path).lstrip("/")
    if path in ("", *INDEX_NAMES):
        return design.html.encode(errors="replace")
    is_page = path.lower().endswith((".html", ".htm"))
    for name in [path] if is_page else [f"{path.rstrip('/')}.html", posixpath.join(path, INDEX_NAMES[0])]:
        content = router.files[name] = design.file(name)
        if content is not None:
            return html_to_unicode(None, content)[1].encode(errors="replace")
    return design.html.encode(errors="replace") if urlsplit(url).path == urlsplit(design.route).path else None
