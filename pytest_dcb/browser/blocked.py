"""Decides whether a page can still be scored after some of its network requests were blocked."""

from urllib.parse import urlsplit

from pytest_dcb.browser.capture import Blocked, Capture
from pytest_dcb.browser.hosts import is_public
from pytest_dcb.browser.libraries import is_injected_by_host, purpose_of
from pytest_dcb.cdns import CDN_HOSTS
from pytest_dcb.design import ORIGIN, UNBUILT, Design, PageRequest, Response

ICON_LIBRARY_STAND_IN = (
    b"window.lucide ??= { createIcons() {}, icons: {} }; window.feather ??= { replace() {}, icons: {} };"
)
"""Served in place of a blocked icon library, or the call that draws the icons would throw and stop the script."""


def _is_local(url: str) -> bool:
    return url.startswith(f"{ORIGIN}/")


def is_icon_library(url: str) -> bool:
    return not _is_local(url) and purpose_of(url) == "icons"


def is_source_file(name: str) -> bool:
    """Whether it is a script that no browser can run until it is compiled."""
    return name.endswith((".tsx", ".ts", ".jsx", ".vue", ".svelte"))


def _changes_the_page(request: Blocked, capture: Capture) -> bool:
    """Whether the page needed this request. Unknown scripts and styles count: an error beats a wrong score."""
    if is_injected_by_host(request.url.removeprefix(ORIGIN)):
        return False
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


def _failure_of(request: Blocked, design: Design) -> Response | None:
    """The error that a server answered this request with, whatever its method was."""
    target = PageRequest(request.url).target
    answers = (response for name, response in design.responses.items() if name.partition(" ")[0][:500] == target)
    return next((response for response in answers if response.problem), None)


def _server_failure(capture: Capture, design: Design) -> str | None:
    """An app whose API is down shows an empty state, which is not its design."""
    for request in capture.blocked:
        if failure := _failure_of(request, design):
            lost_data = (
                _is_local(request.url) and request.kind in ("fetch", "xhr", "document") and failure.status >= 500
            )
            if lost_data or _changes_the_page(request, capture):
                address = PageRequest(request.url).target.partition("?")[0]
                advice = ". Check that the app runs and compiles" if _is_local(request.url) else ""
                return f"the page needs {address}, which {failure.problem}{advice}"
    return None


def _local_api_failure(capture: Capture, design: Design) -> str | None:
    """As `_server_failure`, for a running app whose API is on another port or machine of its network."""
    for request in capture.blocked:
        is_data = request.kind in ("fetch", "xhr") and request.url.startswith("http")
        if not is_data or _is_local(request.url) or is_public(request.url):
            continue
        host = urlsplit(request.url).netloc.rpartition("@")[2]
        if (failure := _failure_of(request, design)) is None:
            return (
                f"the page lost its data to a request to {host}. Allow that with --dcb-allow-host={host}, "
                "which sends only GET, or have the app's own server proxy it"
            )
        if failure.status >= 500:
            return f"the page needs data from {host}, which {failure.problem}"
    return None


def ruinous_loss(capture: Capture, design: Design | None = None) -> str | None:
    """Why the page cannot be scored, if it lost its styling or content. `design` holds what servers answered."""
    if design and (failure := _server_failure(capture, design)):
        return failure
    if design and design.served and (failure := _local_api_failure(capture, design)):
        return failure
    lost = [request for request in capture.blocked if _changes_the_page(request, capture)]
    files = sorted({where(request) for request in lost if _is_local(request.url)})
    hosts = sorted({where(request) for request in lost if not _is_local(request.url)})
    if hosts:
        options = ["--dcb-allow-cdns"] if set(hosts) & set(CDN_HOSTS) else []
        options += [f"--dcb-allow-host={host}" for host in hosts if host not in CDN_HOSTS]
        named = ", ".join(hosts)
        return f"the page lost its styling or content to a request to {named}. Allow that with {' '.join(options)}"
    if files and design and design.served:
        return f"the page needs {', '.join(files)} for its styling or content, which the app did not serve"
    if sources := [name for name in files if is_source_file(name)]:
        return UNBUILT.format(f"its page loads {sources[0]}")
    if files:
        return f"the page needs {', '.join(files)} for its styling or content. Put that inside the page's own folder"
    return None


def repair_request(request: Blocked, cdns: bool) -> str:
    """What a model is told of an asset that its page could not load."""
    asked = f"It asked for the {request.kind} {request.url[:200]}"
    if not cdns:
        return f"{asked}, which is blocked. Use no external asset."
    if where(request) in CDN_HOSTS:
        return f"{asked}, which could not be loaded. Correct the address, or do without it."
    return f"{asked}, which is blocked. Load only from {', '.join(CDN_HOSTS)}."
