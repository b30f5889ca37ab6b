"""Extracts a page's palette (background, surface, ink, accent, muted, border) from what is painted."""

import colorsys
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from pytest_dcb.similarity.colour import DEFAULT_PALETTE
from pytest_dcb.similarity.signature import Palette, Role
from pytest_dcb.similarity.surfaces import Rgb, Scene, Surface, distance, over

Votes = dict[Rgb, float]

_VIVID = 40
"""The chroma, out of 255, at which a colour stops being a tinted grey."""
_CHIP_HEIGHT, _BUTTON_HEIGHT = 28, 72


def palette_of(scene: Scene) -> Palette:
    background, surface = _background_and_surface(scene)
    ink, muted = _inks(scene, background, surface or background)
    borders = _total_votes((s.border, math.sqrt(sum(_size(s)))) for s in scene.surfaces if s.border)
    found: dict[Role, Rgb | None] = {
        "background": background,
        "surface": surface,
        "ink": ink,
        "accent": _accent(scene, background, [colour for colour in (ink, muted) if colour]),
        "muted": muted,
        "border": _winner(borders),
    }
    return DEFAULT_PALETTE | {role: f"#{bytes(map(round, rgb)).hex()}" for role, rgb in found.items() if rgb}


def _size(surface: Surface) -> tuple[float, float]:
    left, top, right, bottom = surface.edges
    return right - left, bottom - top


def _chroma(colour: Rgb) -> float:
    return max(colour) - min(colour)


def _total_votes(votes: Iterable[tuple[Rgb, float]]) -> Votes:
    totals: Votes = defaultdict(float)
    for colour, weight in votes:
        totals[colour] += weight
    return totals


def _winner(votes: Votes) -> Rgb | None:
    return max(votes, key=lambda colour: (round(votes[colour], 3), colour), default=None)


def _seen_area(surface: Surface, screen_height: int) -> float:
    """The first screen counts in full, and what follows for less and less."""
    left, top, right, bottom = surface.edges
    return (right - left) * (math.atan(bottom / screen_height) - math.atan(top / screen_height))


def _background_and_surface(scene: Scene) -> tuple[Rgb, Rgb | None]:
    """The background is what shows most of the layers that span the page; the surface, of the panels on them."""
    screen_width, screen_height = scene.viewport
    showing = {surface: _seen_area(surface, screen_height) for surface in scene.surfaces}
    for surface in scene.surfaces:
        if surface.under:
            showing[surface.under] -= _seen_area(surface, screen_height)
    grounds, panels = [], []
    for surface, area in showing.items():
        (width, height), paint = _size(surface), surface.paint
        if paint and (paint.kind == "media" or (paint.fixed and not (paint.fill and paint.fill[3] > 200))):
            if surface.under and paint.kind != "media":
                grounds.append((surface.under.colour, area if width >= screen_width else 0))
        elif not paint or (width >= 0.7 * screen_width and surface.edges[2] >= screen_width - 2 and height > 200):
            grounds.append((surface.colour, area))
        elif width >= 100 and height >= 44 and (surface.filled or paint.sides == 15 or paint.shadow):
            # A card outvotes a dark sidebar or a vivid banner of its size.
            near = surface.under is not None and distance(surface.colour, surface.under.colour) < 64
            panels.append((surface.colour, max(area, 0) * (1 if near else 0.3)))
    sections = _total_votes(grounds)
    background = _winner(sections) or scene.surfaces[0].colour
    others = {colour: area for colour, area in sections.items() if colour != background and area > 1}
    return background, _winner(_total_votes(panels) or others)


def _inks(scene: Scene, background: Rgb, surface: Rgb) -> tuple[Rgb | None, Rgb | None]:
    """The ink is the strongest of the common text colours, and the muted ink the commonest weaker one."""
    votes, contrast = _total_votes([]), {}
    for line in scene.lines:
        ground = line.on.colour
        colour = over(line.text.colour, ground)
        at_home = ground in (background, surface) or distance(ground, background) < 48
        weight = line.letters * line.text.size * (1 if at_home else 0.01) * (0.2 if _chroma(colour) > 90 else 1)
        if weight > 0:
            votes[colour] += weight
            if at_home or colour not in contrast:
                contrast[colour] = abs(sum(colour) - sum(ground)) / 3
    most = max(votes.values(), default=0)
    ink = _winner({colour: contrast[colour] + weight / most for colour, weight in votes.items() if weight > most / 10})
    if ink is None:
        return None, None
    weaker = {c: w for c, w in votes.items() if contrast[c] < contrast[ink] - 16 and _chroma(c) < _chroma(ink) + 64}
    return ink, _winner({colour: weight for colour, weight in weaker.items() if weight > most / 50})


def _accent(scene: Scene, background: Rgb, inks: list[Rgb]) -> Rgb | None:
    """The strongest hue among buttons, banners, bars and coloured words. A use that repeats counts for little more."""
    uses = Counter(_accent_boxes(scene))
    words = _accent_words(scene, inks)
    votes = _total_votes(
        (colour, weight * count**0.3) for (colour, weight), count in sorted([*uses.items(), *words.items()])
    )
    votes = {colour: weight for colour, weight in votes.items() if distance(colour, background) > 40}
    hues = {colour: colorsys.rgb_to_hsv(*colour)[0] for colour in votes if _chroma(colour) >= _VIVID}
    leaders = sorted(hues, key=lambda colour: -votes[colour])[:24]
    same_hue = {
        c: sum(votes[o] for o in leaders if o != c and abs((hues[c] - hues[o] + 0.5) % 1 - 0.5) < 0.04) for c in leaders
    }
    return _winner({colour: weight + same_hue.get(colour, 0) / 2 for colour, weight in votes.items()})


def _accent_boxes(scene: Scene) -> Iterator[tuple[Rgb, float]]:
    lettered = {line.on for line in scene.lines}
    for surface in scene.surfaces[1:]:
        (width, height), vivid = _size(surface), _chroma(surface.colour) >= _VIVID
        if _is_chip_or_avatar(surface) and (surface in lettered or height > 12 or width < 24):
            continue
        if surface.border and _chroma(surface.border) >= 2 * _VIVID:
            yield surface.border, 0.6
        if not surface.filled or not surface.under:
            continue
        contrast = distance(surface.colour, surface.under.colour)
        strong = contrast > 80
        if surface in lettered and height <= _BUTTON_HEIGHT and width <= 640 and (vivid or strong):
            # A disabled button is a paler one.
            yield surface.colour, 6 * min(contrast / 170, 1) ** 2 if vivid else 1.5
        elif vivid:
            yield surface.colour, (2 if width * height > 20_000 else 0.8) * (1 if strong else 0.3)


def _accent_words(scene: Scene, inks: list[Rgb]) -> dict[tuple[Rgb, float], float]:
    uses: dict[tuple[Rgb, float], float] = defaultdict(float)
    for line in scene.lines:
        colour = over(line.text.colour, line.on.colour)
        plain = colour in inks and _chroma(colour) < 3 * _VIVID
        if _chroma(colour) >= 1.5 * _VIVID and not (plain or _is_chip_or_avatar(line.on)):
            uses[colour, 1.5 if line.text.size >= 24 else 0.5] += line.letters / 12
    return uses


def _is_chip_or_avatar(surface: Surface) -> bool:
    width, height = _size(surface)
    return (height < _CHIP_HEIGHT and width < 200) or (height <= 96 and 0.8 * height < width < 1.25 * height)
