"""Recognises the remote scripts and style sheets that a page can be scored without, by their host or package."""

import re
from typing import Literal
from urllib.parse import unquote, urlsplit

Purpose = Literal["icons", "fonts", "analytics", "click"]

# A host stands for its subdomains too.
_HOSTS: dict[Purpose, str] = {
    "icons": "fontawesome.com iconify.design code.ionicframework.com/ionicons cdn.lineicons.com unicons.iconscout.com "
    "cdn-uicons.flaticon.com cdn.boxicons.com cdn.hugeicons.com",
    "fonts": "fonts.googleapis.com fonts.gstatic.com fontshare.com typekit.net rsms.me cloud.typography.com "
    "fast.fonts.net ajax.googleapis.com/ajax/libs/webfont",
    "analytics": "google-analytics.com googletagmanager.com plausible.io cdn.segment.com cdn.segment.io hotjar.com "
    "mixpanel.com cdn.mxpnl.com clarity.ms posthog.com umami.is connect.facebook.net/en_us/fbevents.js sentry-cdn.com "
    "cloudflareinsights.com matomo.cloud cdn.usefathom.com simpleanalyticscdn.com va.vercel-scripts.com "
    "vercel.live cdn.gpteng.co replit.com/public/js",
}
# A scope stands for its packages too.
_PACKAGES: dict[Purpose, str] = {
    "icons": "lucide lucide-static feather-icons font-awesome fontawesome @fortawesome/fontawesome-free phosphor-icons "
    "@phosphor-icons/web @iconify/iconify iconify iconify-icon boxicons ionicons heroicons remixicon devicon devicons "
    "@iconscout/unicons bootstrap-icons material-icons material-symbols material-design-icons @mdi/font line-awesome "
    "materialdesign-webfont @tabler/icons @tabler/icons-webfont tabler-icons flag-icons flag-icon-css weather-icons "
    "simple-icons simple-icons-font simple-line-icons eva-icons primeicons @flaticon/flaticon-uicons",
    "fonts": "@fontsource @fontsource-variable fontsource webfont webfontloader inter-ui geist firacode hack-font",
    "analytics": "@vercel/analytics @sentry/browser mixpanel-browser posthog-js plausible-tracker",
    "click": "canvas-confetti js-confetti @tsparticles/confetti tsparticles-confetti jspdf jspdf-autotable html2canvas "
    "html2pdf html-to-image file-saver filesaver jszip clipboard",
}
_PACKAGE_ADDRESS = re.compile(
    r"(?:unpkg\.com|\w+\.jsdelivr\.net(?:/npm|/gh/[^/]+)?|cdnjs\.cloudflare\.com/ajax/libs|cdn\.bootcdn\.net/ajax/libs"
    r"|\w+\.bootstrapcdn\.com)/((?:@[^/]+/)?[^/@]+)"
)
_MODULE = re.compile(r"\+esm$|\.mjs$|/esm?/|\.es\.|\.module\.|\?module")
_SELF_HOSTED_TRACKER = re.compile(
    r"(stats|analytics|plausible|umami|matomo)\.[^/]+/(js/)?(analytics|script|matomo)\.js"
)
_INJECTED_BY_HOSTS = (
    *("/_vercel/insights/", "/_vercel/speed-insights/", "/.netlify/scripts/", "/~flock.js"),
    *("/cdn-cgi/challenge-platform/", "/cdn-cgi/zaraz/", "/cdn-cgi/rum"),
)


def is_injected_by_host(path: str) -> bool:
    """Whether a path on the page's own origin is a hosting service's analytics, which no build holds."""
    return path.startswith(_INJECTED_BY_HOSTS)


def _package(address: str) -> str:
    """The package that a CDN's address names, or else the file's whole name."""
    if match := _PACKAGE_ADDRESS.match(address):
        return match[1].removesuffix(".js")
    return re.sub(r"(\.(min|umd))*\.(js|css)$", "", address.rpartition("/")[2])


def purpose_of(url: str) -> Purpose | None:
    """What a remote file is for, or None if it is unknown or may be needed."""
    parts = urlsplit(url.lower())
    address = f"{parts.hostname}{unquote(parts.path)}"
    if _MODULE.search(f"{parts.path}?{parts.query}".rstrip("?")):
        # A module that is missing stops every script that imports it.
        return None
    for purpose, hosts in _HOSTS.items():
        if any(re.match(rf"([^/]+\.)?{re.escape(host)}(/|$)", address) for host in hosts.split()):
            return purpose
    if _SELF_HOSTED_TRACKER.fullmatch(address):
        return "analytics"
    if address.startswith("fonts.") and not address.endswith(".js"):
        return "fonts"
    if parts.hostname in ("esm.sh", "esm.run", "cdn.skypack.dev", "jspm.dev", "ga.jspm.io"):
        return None
    package = _package(address)
    for purpose, packages in _PACKAGES.items():
        if not {package, package.partition("/")[0]}.isdisjoint(packages.split()):
            return purpose
    return None
