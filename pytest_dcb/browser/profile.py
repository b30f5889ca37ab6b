"""The render profile: viewport, locale, time zone, fonts, browser and flags. It is part of every capture's key."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from pytest_dcb.display import DEFAULT_DISPLAY, Display
from pytest_dcb.store import key_of

DEFAULT_PAGE_SECONDS = 15.0
MAX_HEAP_MB = 1024

_FLAGS = (
    # Routing answers every ordinary request. These two close the other ways out, such as WebSocket and WebRTC.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--no-proxy-server",
    "--disable-quic",
    # A page lives for a tenth of a second, so optimising any but its hottest code costs more than it saves.
    f"--js-flags=--max-old-space-size={MAX_HEAP_MB} --invocation-count-for-maglev=4000 "
    "--invocation-count-for-turbofan=100000",
    "--disable-gpu",
    "--disable-software-rasterizer",
    # Lets a screenshot reach below the viewport: the usual way shrinks the window, which disturbs the page.
    # The other settings give the desktop its mouse. In a phone's tab, emulating touch overrides them.
    "--blink-settings=mainFrameClipsContent=false,"
    "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    "--font-render-hinting=none",
    # A canvas is then drawn when its pixels are needed, and not after every step of an animation.
    # The second feature lets one browser draw date and number fields in several locales: see js/settle/fields.js.
    "--enable-blink-features=Canvas2dDeferredFlush,LangAttributeAwareFormControlUI",
    # Keeping the frame and the process from one page to the next saves a third of a navigation.
    # Without streaming, scripts are compiled in the order in which they arrive.
    "--disable-features=RenderDocument,BackForwardCache,PaintHolding,ProactivelySwapBrowsingInstance,"
    "ScriptStreaming,SpareRendererForSitePerProcess,Prerender2,MediaRouter,OptimizationHints,Translate,HttpsUpgrades",
)
_FONT_FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
    *("$WINDIR/Fonts", "$LOCALAPPDATA/Microsoft/Windows/Fonts"),
)


@dataclass(frozen=True)
class BrowserOptions:
    """What a user chooses about the browser."""

    executable: str | None = None
    allow_hosts: Sequence[str] = ()
    page_seconds: float = DEFAULT_PAGE_SECONDS


class RenderProfile(Struct, frozen=True):
    browser: str
    """Its name and version."""
    fonts: str
    """A digest of the installed fonts, and of the rules that choose among them."""
    allowed_hosts: tuple[str, ...] = ()
    display: Display = DEFAULT_DISPLAY
    time_zone: str = "UTC"
    flags: tuple[str, ...] = _FLAGS


def _lines_of(*command: str) -> list[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False).stdout.splitlines()


def installed_fonts() -> str:
    """A digest that is the same wherever the files lie, and that needs no browser."""
    if not (shutil.which("fc-list") and shutil.which("fc-conflist")):
        folders = [Path(os.path.expandvars(folder)).expanduser() for folder in _FONT_FOLDERS]
        files = [path for folder in folders for path in folder.rglob("[!.]*.*") if path.is_file()]
        return key_of(sorted((ascii(path.name), path.stat().st_size) for path in files))[:12]
    # Chromium asks fontconfig, whose configuration can name any folder and swap one family for another.
    faces = _lines_of("fc-list", "--format=%{file|basename} %{family} %{style} %{fontversion}\n")
    in_use = [Path(line[2:].partition(": ")[0]) for line in _lines_of("fc-conflist") if line.startswith("+ ")]
    return key_of(sorted(faces), [path.read_bytes() for path in in_use if path.is_file()])[:12]
