"""Decides whether a page can still be scored after some of its network requests were blocked."""

from urllib.parse import urlsplit

from pytest_dcb.browser.capture import Blocked, Capture
from pytest_dcb.browser.libraries import purpose_of

ORIGIN = "https://design.invalid"

ICON_LIBRARY_STAND_IN = (
    b"window.lucide ??= { createIcons() {}, icons: {} }; window.feather ??= { replace() {}, icons: {} };"
)
"""Served in place of a blocked icon library, or the call that draws the icons would throw and stop the script."""


def _is_local(url: str) -> bool:
    return url.startswith(f"{ORIGIN}/")


def is_icon_library(url: str) -> bool:
    return not _is_local(url) and purpose_of(url) == "icons"


def _changes_the_page(request: Blocked, capture: Capture) -> bool:
    """Whether the page needed this request. Unknown scripts and styles count: an error beats a wrong score."""
    purpose = None if _is_local(request.url) else purpose_of(request.url)
    if request.kind == "stylesheet":
        return purpose not in ("fonts", "icons")
    if request.kind == "script":
        if purpose == "analytics":
            return False
        was_needed = any("is not defined" in error or "does not provide an export" in error for error in capture.errors)
        return purpose is None or was_needed
    if request.kind == "document":
        return any(frame.startswith(request.url) for frame in capture.frames)
    return request.kind in ("fetch", "xhr") and capture.blank


def where(request: Blocked) -> str:
    """The request's host, or the name of a local file."""
    parts = urlsplit(request.url)
    return parts.path.lstrip("/") if _is_local(request.url) else parts.hostname or request.url


def minor_losses(capture: Capture) -> list[str]:
    """What was blocked or could not be read, such as "font from fonts.gstatic.com", for the report's notes."""
    return sorted({*capture.unread, *(f"{request.kind} from {where(request)}" for request in capture.blocked)})


def ruinous_loss(capture: Capture) -> str | None:
    """Why the page cannot be scored, if it lost its styling or content."""
    lost = [request for request in capture.blocked if _changes_the_page(request, capture)]
    files = sorted({where(request) for request in lost if _is_local(request.url)})
    hosts = sorted({where(request) for request in lost if not _is_local(request.url)})
    if hosts:
        options = " ".join(f"--dcb-allow-host={host}" for host in hosts)
        return f"the page lost its styling or content to a request to {', '.join(hosts)}. Allow that with {options}"
    if files:
        return f"the page needs {', '.join(files)} for its styling or content. Put that inside the page's own folder"
    return None
