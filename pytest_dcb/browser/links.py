"""Finds the page of a design that a link leads to, from its running app or as a static file server would."""

import posixpath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from w3lib.encoding import html_to_unicode

from pytest_dcb.browser.dev_servers import page_without_dev_tools
from pytest_dcb.browser.network import Router
from pytest_dcb.design import ORIGIN, PageRequest
from pytest_dcb.projects import INDEX_NAMES


class LinkedPage(NamedTuple):
    url: str
    """Its address, after any redirects."""
    content: bytes
    """In UTF-8."""


async def linked_page(router: Router, url: str, form: str | None = None) -> LinkedPage | None:
    """None if the design has no page there. `form` holds the URL-encoded fields of a form that is posted."""
    if router.design.served:
        return await _served_page(router, url, form)
    content = _static_page(router, url)
    return None if content is None else LinkedPage(url, content)


async def _served_page(router: Router, url: str, form: str | None) -> LinkedPage | None:
    address, mark, fragment = url.partition("#")
    headers = {"accept": "text/html,*/*"}
    if form is not None:
        headers["content-type"] = "application/x-www-form-urlencoded"
    request = PageRequest(address, "document", "GET" if form is None else "POST", headers, (form or "").encode())
    reply = await router.answer(request, is_page=False)
    if reply is None or "html" not in (media_type := reply.headers["content-type"]):
        return None
    # A server sends a form back with its mistakes marked, under 400 or 422.
    if reply.status >= 300 and not (form is not None and reply.status in (400, 422)):
        return None
    if moved := reply.headers.get("content-location"):
        url = ORIGIN + moved + mark + fragment
    html = page_without_dev_tools(html_to_unicode(media_type, reply.body)[1])
    return LinkedPage(url, html.encode(errors="replace"))


def _static_page(router: Router, url: str) -> bytes | None:
    """The files that are tried count as asked for."""
    design, path = router.design, unquote(urlsplit(url).path).lstrip("/")
    if path in ("", *INDEX_NAMES):
        # At another route, the design's page may not be the site's first.
        if design.route == "/" or design.file(INDEX_NAMES[0]) is None:
            return design.html.encode(errors="replace")
        path = INDEX_NAMES[0]
    is_page = path.lower().endswith((".html", ".htm"))
    for name in [path] if is_page else [f"{path.rstrip('/')}.html", posixpath.join(path, INDEX_NAMES[0])]:
        content = router.files[name] = design.file(name)
        if content is not None:
            return html_to_unicode(None, content)[1].encode(errors="replace")
    return design.html.encode(errors="replace") if urlsplit(url).path == urlsplit(design.route).path else None
