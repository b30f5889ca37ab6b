"""Names a palette's background and accent in everyday words, such as "dark theme" and "blue accent"."""

import colorsys

from pytest_dcb.similarity.colour import DEFAULT_PALETTE
from pytest_dcb.similarity.signature import Palette

_HUES = {14: "red", 40: "orange", 68: "yellow", 166: "green", 196: "teal", 246: "blue", 300: "purple", 342: "pink"}
"""Each name by the hue, in degrees, at which it ends. Red begins again after the last."""


def _measured(code: str) -> tuple[float, float, float]:
    """Hue in degrees, then chroma and brightness from 0 to 255."""
    red, green, blue = rgb = bytes.fromhex(code[1:])
    hue = 360 * colorsys.rgb_to_hsv(red, green, blue)[0]
    return hue, max(rgb) - min(rgb), 0.299 * red + 0.587 * green + 0.114 * blue


def _hue_name(hue: float) -> str:
    return next((name for end, name in _HUES.items() if hue < end), "red")


def _background_name(code: str) -> str:
    hue, chroma, brightness = _measured(code)
    if brightness < 80:
        return "dark theme"
    if brightness > 220 and 6 <= chroma <= 48 and 20 <= hue < 66:
        return "cream background"
    if chroma < 14 and brightness > 250:
        return "white background"
    if chroma < 14:
        return "light grey background" if brightness > 200 else "grey background"
    return f"pale {_hue_name(hue)} background" if brightness > 200 else f"{_hue_name(hue)} background"


def colour_names(palette: Palette) -> list[str]:
    """An accent that is grey, black or a faint tint has no name, since nobody would call it one."""
    colours = DEFAULT_PALETTE | palette
    names = [_background_name(colours["background"])]
    hue, chroma, brightness = _measured(colours["accent"])
    if chroma >= (64 if brightness > 225 else 24):
        names.append(f"{_hue_name(hue)} accent")
    return names
