"""Whether a page that was refused some requests is still the page that its author meant."""

import re
from urllib.parse import urlsplit

from pytest_dcb.browser.capture import Blocked, Capture

ORIGIN = "https://design.invalid"

ICON_LIBRARY_STAND_IN = (
    b"window.lucide ??= { createIcons() {}, icons: {} }; window.feather ??= { replace() {}, icons: {} };"
)
"""Without it, the call that draws the icons throws and takes the rest of the page's script with it."""

_ICONS = re.compile(
    r"lucide|feather(?!s)|font-?awesome|phosphor|iconify|\b(box|ion|hero|remix|uni|dev)?icons?\b|material-symbols",
    re.IGNORECASE,
)
_FONTS = re.compile(r"\bfonts?\b|fontsource|fontshare|typekit|webfont|rsms\.me", re.IGNORECASE)
_ANALYTICS = re.compile(
    r"analytics|googletagmanager|gtag|plausible|segment\.(com|io)|hotjar|mixpanel|clarity\.ms|posthog|umami|fbevents"
    r"|cloudflareinsights|sentry|matomo",
    re.IGNORECASE,
)
_USED_ON_CLICK = re.compile(
    r"confetti|jspdf|html2canvas|html2pdf|html-to-image|file-?saver|jszip|clipboard", re.IGNORECASE
)


def is_icon_library(url: str) -> bool:
    return bool(_ICONS.search(url))


def _changes_the_page(request: Blocked, capture: Capture) -> bool:
    """An unknown script or style sheet is assumed to matter: an error can be put right, a wrong score is not seen."""
    if request.kind == "stylesheet":
        return not (_FONTS.search(request.url) or is_icon_library(request.url))
    if request.kind == "script":
        if _ANALYTICS.search(request.url):
            return False
        dispensable = is_icon_library(request.url) or _FONTS.search(request.url) or _USED_ON_CLICK.search(request.url)
        return not dispensable or any("is not defined" in error for error in capture.errors)
    if request.kind == "document":
        return any(frame.startswith(request.url) for frame in capture.frames)
    return request.kind in ("fetch", "xhr") and capture.blank


def where(request: Blocked) -> str:
    """The request's host, or the name of a local file."""
    parts = urlsplit(request.url)
    return parts.path.lstrip("/") if request.url.startswith(ORIGIN) else parts.hostname or request.url


def minor_losses(capture: Capture) -> list[str]:
    return sorted({f"{request.kind} from {where(request)}" for request in capture.blocked})


def ruinous_loss(capture: Capture) -> str | None:
    """Why the page cannot be scored, if it lost its styling or content."""
    lost = [request for request in capture.blocked if _changes_the_page(request, capture)]
    files = sorted({where(request) for request in lost if request.url.startswith(ORIGIN)})
    hosts = sorted({where(request) for request in lost if not request.url.startswith(ORIGIN)})
    if hosts:
        options = " ".join(f"--dcb-allow-host={host}" for host in hosts)
        return f"the page lost its styling or content to a request to {', '.join(hosts)}. Allow that with {options}"
    if files:
        return f"the page needs {', '.join(files)} for its styling or content. Put that inside the page's own folder"
    return None
