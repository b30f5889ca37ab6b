"""The scripts that run inside pages, each joined from its files into one closure."""

import json
from pathlib import Path

from pytest_dcb.browser.network import PROBE_URL

MAX_ELEMENTS = 100_000
MAX_HEIGHT_PX = 1_000_000

_FOLDER = Path(__file__).with_name("js")


def joined(folder: str, names: str) -> str:
    return "\n".join((_FOLDER / folder / f"{name}.js").read_text("utf-8") for name in names.split())


_SETTLE_FILES = (
    "fixed clock pending requests messages services workers observers animations lettering listeners fields read views"
    " input"
)
SETTLE = f"((PROBE_URL) => {{\n{joined('settle', _SETTLE_FILES)}\n}})({json.dumps(PROBE_URL)})"
"""Runs before the page's own scripts, in their world, and defines the `__dcb` functions that a tab calls."""

_LIMITS = json.dumps({"elements": MAX_ELEMENTS, "height": MAX_HEIGHT_PX})
_MEASURE_FILES = (
    "geometry colour unroll context counters generated controls lettering cutoff walk veils legibility unread craft"
    " invisible glyphs obscured capture"
)
_MEASURE_CODE = joined("measure", _MEASURE_FILES)


def _measuring(ending: str, limits: str) -> str:
    return f"((LIMITS) => {{\n{_MEASURE_CODE}\n{ending}\n}})({limits})"


_AS_SCROLLED = f"{{ ...{_LIMITS}, asScrolled: true }}"
MEASURE = _measuring("return toJson(measure());", _LIMITS)
"""Runs in a world of its own, where the page's globals and patched prototypes do not exist."""
MEASURE_VIEW = _measuring("return toJson(measure());", _AS_SCROLLED)
"""Measures the page as it is scrolled now, from the top left of the screen, and leaves it unchanged."""
MEASURE_IN_PLACE = _measuring(f"{joined('input', 'targets')}\nreturn toJson(measureInPlace());", _AS_SCROLLED)
"""Measures the whole page without changing it, and defines `dcbTargets` for its controls."""

FIX_ZOOM = f"({joined('phone', 'zoom')})"
"""A function of the screen's width."""
