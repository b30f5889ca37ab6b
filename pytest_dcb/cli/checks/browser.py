"""Checks that the browser loads a page, has its sandbox, and has fonts."""

import os
import tempfile
from pathlib import Path

from pytest_dcb.browser.executable import find_chromium, is_headless_shell
from pytest_dcb.browser.profile import BrowserOptions
from pytest_dcb.browser.renderer import Renderer
from pytest_dcb.cli.checks import Finding
from pytest_dcb.design import Design
from pytest_dcb.errors import DcbError
from pytest_dcb.store import Store

_SAMPLES = {
    "Latin": "Ag",
    "Arabic": "بس",
    "Chinese and Japanese": "日本",
    "Devanagari": "कम",
    "Hebrew": "אב",
    "Korean": "한글",
    "emoji": "😀🎉",
}
# Where no font has them, two characters are drawn alike: as a box, or as nothing.
_LACKS_GLYPHS = """samples => Object.keys(samples).filter(script => {
  const [first, second] = [...samples[script]].map(character => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 48, height: 48 });
    Object.assign(canvas.getContext("2d"), { font: "32px sans-serif" }).fillText(character, 4, 36);
    return canvas.toDataURL();
  });
  return first === second;
})"""
_INSTALL_FONTS = "Install fonts. On Debian or Ubuntu: apt-get install fonts-liberation fonts-dejavu-core"


def _sandbox(renderer: Renderer) -> Finding:
    from pytest_dcb.browser.chromium import NO_SANDBOX_REMEDY

    if renderer.chromium.sandboxed:
        return Finding("sandbox", "ok", "pages run in Chromium's sandbox")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        remedy = "Run as another user, or only in a container that holds nothing of value."
        return Finding("sandbox", "note", "off, since Chromium has no sandbox for root", remedy)
    return Finding("sandbox", "note", "off, since this system denies Chromium its sandbox", NO_SANDBOX_REMEDY)


async def _fonts(renderer: Renderer) -> Finding:
    from playwright.async_api import Error

    try:
        page = await (await renderer.chromium.browser()).new_page()
        missing = await page.evaluate(_LACKS_GLYPHS, _SAMPLES)
    except Error:
        return Finding("fonts", "FAIL", "the browser crashes when it draws text", _INSTALL_FONTS)
    if "Latin" in missing:
        return Finding("fonts", "FAIL", "the browser has no font for plain text", _INSTALL_FONTS)
    detail = f"set {renderer.profile.fonts}"
    if missing:
        remedy = "If your pages need them, on Debian or Ubuntu: apt-get install fonts-noto-core fonts-noto-cjk "
        detail += f", with none for {', '.join(missing)}"
        return Finding("fonts", "note", detail, remedy + "fonts-noto-color-emoji")
    return Finding("fonts", "ok", detail)


async def check_browser(setting: str | None) -> list[Finding]:
    # An empty store, so that nothing is answered from a cache.
    with tempfile.TemporaryDirectory() as folder:
        async with Renderer(Store(Path(folder)), BrowserOptions(setting)) as renderer:
            try:
                executable = find_chromium(setting, renderer.store)
                name = f"{renderer.profile.browser} at {executable}"
                await renderer.chromium.browser()
            except DcbError as error:
                return [Finding("browser", "FAIL", str(error))]
            browser = Finding("browser", "ok", name)
            if not is_headless_shell(executable):
                browser = Finding("browser", "note", name, "The headless shell is faster: pytest-dcb install-browser")
            try:
                await renderer.render(Design("<!doctype html><h1>A plain page</h1>"), screenshot=True)
            except DcbError as error:
                remedy = "Check the fonts below, or choose another browser with DCB_BROWSER."
                browser = Finding("browser", "FAIL", f"{name} cannot show a plain page: {error}", remedy)
            return [browser, _sandbox(renderer), await _fonts(renderer)]
