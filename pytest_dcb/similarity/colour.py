"""The colour part of the similarity score (S_colour): how alike two palettes are."""

import colorsys
import math

import numpy as np

from pytest_dcb.similarity.signature import Floats, Palette

DEFAULT_PALETTE: Palette = {
    "background": "#ffffff",
    "surface": "#ffffff",
    "ink": "#000000",
    "accent": "#808080",
    "muted": "#666666",
    "border": "#cccccc",
}
"""What a role is taken to be on a page that lacks it."""

_ROLE_WEIGHTS = np.array([1, 1, 1, 1, 0.5, 0.5])
_FULL_CHROMA = 0.3


def colour_points(palette: Palette) -> list[tuple[float, float, float, float]]:
    """For each role: its place on the hue plane (two numbers), its chroma and its lightness."""
    points = []
    for code in (DEFAULT_PALETTE | palette).values():
        rgb = [byte / 255 for byte in bytes.fromhex(code[1:])]
        hue, lightness, _ = colorsys.rgb_to_hls(*rgb)
        chroma = max(rgb) - min(rgb)
        points.append((chroma * math.cos(math.tau * hue), chroma * math.sin(math.tau * hue), chroma, lightness))
    return points


def colour_similarity(a: Floats, b: Floats) -> Floats:
    """S_colour for two stacks of `colour_points`."""
    apart = a - b
    hue = np.sqrt(apart[..., 0] ** 2 + apart[..., 1] ** 2) / np.maximum(a[..., 2] + b[..., 2], _FULL_CHROMA)
    alike = 1 - np.minimum(np.maximum(hue, np.abs(apart[..., 3])), 1)
    return np.asarray((alike * _ROLE_WEIGHTS).sum(axis=-1) / _ROLE_WEIGHTS.sum())
