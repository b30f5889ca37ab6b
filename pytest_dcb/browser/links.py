"""Finds the page of a design that a link leads to, from its running app or as a static file server would."""

import posixpath
from urllib.parse import unquote, urlsplit

from w3lib.encoding import html_to_unicode

from pytest_dcb.browser.dev_servers import page_without_dev_tools
from pytest_dcb.browser.network import Router
from pytest_dcb.design import PageRequest
from pytest_dcb.projects import INDEX_NAMES


async def _served_page(router: Router, url: str) -> bytes | None:
    reply = await router.answer(PageRequest(url.partition("#")[0], headers={"accept": "text/html,*/*"}), is_page=False)
    if reply is None or reply.status != 200 or "html" not in (media_type := reply.headers["content-type"]):
        return None
    return page_without_dev_tools(html_to_unicode(media_type, reply.body)[1]).encode(errors="replace")


async def linked_page(router: Router, url: str) -> bytes | None:
    """The page in UTF-8, or None if the design has none there. The files that are tried count as asked for."""
    design, path = router.design, unquote(urlsplit(url).path).lstrip("/")
    if design.served:
        return await _served_page(router, url)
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
