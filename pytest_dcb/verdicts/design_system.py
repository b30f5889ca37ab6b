"""Decides the rules `colours` and `fonts`: whether a page keeps to a design system. docs/suites.md describes them."""

import math
import re
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pytest_dcb.browser.capture import Capture, Colour, Rect, Text
from pytest_dcb.suite.model import rgb_of
from pytest_dcb.verdicts.craft.rules import MAX_PLACES
from pytest_dcb.verdicts.verdict import Verdict

Floats = NDArray[np.float64]
Rgb = tuple[int, ...]

# Distances and chromas are in Oklab, where about 0.02 can just be seen.
_SAME_COLOUR = 0.02
_GREY_CHROMA = 0.025
_COOL_GREY_CHROMA, _COOL_HUES = 0.047, (245, 290)
"""Blue-leaning greys, such as slate, read as neutral at a chroma at which a green or a red does not."""
_FAINT_CHROMA = 0.01
_SMALLEST_USE = 64
"""In square pixels. A speck of a brand colour is no use of it."""
_NAMED = 5

# Björn Ottosson's matrices: linear sRGB to cone responses, and their cube roots to Oklab.
_TO_CONES = np.array([[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]])
_TO_OKLAB = np.array([[0.21045, 0.79362, -0.00407], [1.97800, -2.42859, 0.45059], [0.02590, 0.78277, -0.80868]])

_SYSTEM_FONTS = {"applesystem", "blinkmacsystemfont", "uisansserif"}
_ICON_FONT = re.compile(r"icon|symbols|awesome|emoji", re.IGNORECASE)
_NATIVE_CONTROL_SIZE = 13.3
_NATIVE_CONTROL_FILLS = {(239, 239, 239), (255, 255, 255), (59, 59, 59), (107, 107, 107)}


def _oklab(rgb: Floats) -> Floats:
    level = rgb / 255
    linear = np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)
    return np.asarray(np.cbrt(linear @ _TO_CONES.T) @ _TO_OKLAB.T)


@cache
def _point(rgb: Rgb) -> Floats:
    return _oklab(np.array(rgb, float))


def _is_neutral(colour: Rgb) -> bool:
    """A grey, or a colour so transparent that no hue shows."""
    _, a, b = _point(colour[:3])
    chroma, hue = math.hypot(a, b), math.degrees(math.atan2(b, a)) % 360
    if len(colour) > 3 and chroma * colour[3] / 255 < _FAINT_CHROMA:
        return True
    return chroma <= (_COOL_GREY_CHROMA if _COOL_HUES[0] <= hue <= _COOL_HUES[1] else _GREY_CHROMA)


@cache
def _tints_and_shades(colours: tuple[Rgb, ...]) -> Floats:
    """Each colour's mixes with white and with black, in sRGB and in Oklab."""
    bases = np.array(colours, float)
    ends = (np.zeros(3), np.full(3, 255.0))
    mixes = [_oklab(np.linspace(bases, end, 101)) for end in ends]
    mixes += [np.linspace(_oklab(bases), _oklab(end), 101) for end in ends]
    return np.reshape(mixes, (-1, 3))


def _is_among(colour: Colour, points: Floats) -> bool:
    return bool(np.linalg.norm(points - _point(colour[:3]), axis=1).min() <= _SAME_COLOUR)


def _picture_boxes(capture: Capture) -> set[int]:
    """Images, drawings and canvases, and all that is inside them."""
    found: set[int] = set()
    for index, box in enumerate(capture.boxes):
        if box.parent in found or (box.paint and box.paint.kind == "media"):
            found.add(index)
    return found


def _colour_uses(capture: Capture) -> Iterator[tuple[Colour, Rect]]:
    pictures, stops = _picture_boxes(capture), capture.gradients or {}
    for index, box in enumerate(capture.boxes):
        if (paint := box.paint) and index not in pictures:
            if paint.fill and not paint.picture:
                fills = stops.get(index, []) if paint.gradient else [paint.fill]
                yield from ((fill, paint.rect) for fill in fills)
            if paint.border:
                yield paint.border, paint.rect
    for text in capture.texts:
        if text.box not in pictures:
            paint = capture.boxes[text.box].paint
            has_gradient_letters = text.box in stops and not (paint and paint.gradient)
            yield from ((ink, text.rect) for ink in (stops[text.box] if has_gradient_letters else [text.colour]))


def _verdict_on(strays: dict[str, list[Rect]], kind: str, examples: dict[str, str]) -> Verdict:
    """Names the commonest strays, each with how often it occurs."""
    commonest = sorted(strays, key=lambda name: -len(strays[name]))[:_NAMED]
    named = [f"{name} ({len(strays[name])}x{examples.get(name, '')})" for name in commonest]
    if len(strays) > _NAMED:
        named.append(f"and {len(strays) - _NAMED} more")
    places = tuple(place for name in commonest for place in strays[name][: MAX_PLACES // len(commonest)])
    return Verdict(False, f"{kind} outside the design system: {', '.join(named)}", place=places[0], places=places)


def decide_colours(capture: Capture, codes: list[str]) -> Verdict:
    """Met if every colour of text, fills and borders is neutral or a tint or shade of a listed one, and one is used."""
    allowed = tuple(map(rgb_of, codes))
    places: dict[Colour, list[Rect]] = {}
    for colour, rect in _colour_uses(capture):
        places.setdefault(colour, []).append(rect)
    strays: dict[str, list[Rect]] = {}
    for colour, rects in places.items():
        if not _is_neutral(colour) and not _is_among(colour, _tints_and_shades(allowed)):
            strays.setdefault(f"#{bytes(colour[:3]).hex()}", []).extend(rects)
    if strays:
        return _verdict_on(strays, "colours", {})
    # Any page has white and grey, so those show the brand only if it has no other colour.
    brand = [rgb for rgb in allowed if not _is_neutral(rgb)]
    exact = _oklab(np.array(brand or allowed, float))
    for colour, rects in places.items():
        rect = max(rects, key=lambda rect: rect[2] * rect[3])
        is_brand = not _is_neutral(colour) if brand else _is_among(colour, exact)
        if is_brand and rect[2] * rect[3] >= _SMALLEST_USE:
            return Verdict(True, "every colour is neutral or of the design system", place=rect)
    wanted = [code for code, rgb in zip(codes, allowed, strict=True) if rgb in brand] or codes
    return Verdict(False, f"the page uses none of the design system's colours: {', '.join(wanted)}")


def _first_family(stack: str) -> str:
    return stack.partition(",")[0].strip(" \"'")


def _family_key(stack: str) -> str:
    """The same for `Inter`, `Inter Variable`, `InterVar` and the `__Inter_1a2b3c` that Next.js makes of it."""
    family = re.sub(r"\A__(.+)_[0-9a-f]+\Z", r"\1", _first_family(stack))
    key = re.sub(r"[\W_]", "", family.casefold())
    return "systemui" if key in _SYSTEM_FONTS else re.sub(r"(?<=.)var(?:iable)?\Z", "", key)


def _is_native_control(capture: Capture, text: Text, controls: set[int]) -> bool:
    """Whether it is on a button or in a field that has the browser's own size of text and background."""
    paint = capture.boxes[text.box].paint
    plain = paint and paint.fill and paint.fill[:3] in _NATIVE_CONTROL_FILLS
    return text.box in controls and text.size == _NATIVE_CONTROL_SIZE and bool(plain)


def decide_fonts(capture: Capture, families: list[str]) -> Verdict:
    """Met if all text asks first for a listed font. What is installed here makes no difference."""
    allowed, pictures = set(map(_family_key, families)), _picture_boxes(capture)
    controls = {control.box for control in capture.controls}
    strays: dict[str, list[Rect]] = {}
    examples: dict[str, str] = {}
    used: Text | None = None
    for stack, indexes in (capture.fonts or {}).items():
        family, is_allowed = _first_family(stack), _family_key(stack) in allowed
        for text in (capture.texts[index] for index in indexes):
            if text.box in pictures or not any(map(str.isalnum, text.text)):
                continue
            is_code = text.code and "mono" in stack.lower()
            if is_allowed:
                used = used or text
            elif not (is_code or _ICON_FONT.search(family) or _is_native_control(capture, text, controls)):
                strays.setdefault(family, []).append(text.rect)
                examples.setdefault(family, f', as in "{text.text[:40]}"')
    if strays:
        return _verdict_on(strays, "fonts", examples)
    if used is None:
        return Verdict(False, f"no text is set in {' or '.join(families)}")
    return Verdict(True, "all text is set in the design system's fonts", place=used.rect)
