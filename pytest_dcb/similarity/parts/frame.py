"""Recognises the parts that frame a page: its top bar, side panels, hero, or one card in the middle."""

from pytest_dcb.similarity.parts.drawing import Area, Drawing, Shape, around

_RIGHT_SIDE, _BOTTOM_SIDE, _LEFT_SIDE = 2, 4, 8


def top_bar(page: Drawing) -> Area | None:
    """A band across the top or, where none is drawn, a name with links or buttons level with it."""
    for shape in page.shapes:
        at_top = shape.top <= 24 and 32 <= shape.height <= (150 if shape.top <= 8 else 90)
        drawn = shape.is_panel or shape.sides & _BOTTOM_SIDE
        if at_top and drawn and shape.width >= 0.6 * page.screen_width and page.phrases_in(shape):
            return shape
    links = [area for area, control in page.controls if area.bottom <= 84 and control.role in ("link", "button")]
    names = [phrase for phrase in page.phrases if phrase.bottom <= 84 and phrase.left < 240]
    if len(links) >= 3 and names and (row := around([*links, *names])).width >= 0.6 * page.screen_width:
        return row
    return None


def _tall(page: Drawing) -> list[Shape]:
    return [shape for shape in page.shapes if shape.height >= 340 and shape.top < 320 and shape.width >= 56]


def _is_side_column(area: Area, page: Drawing) -> bool:
    """It has words in it and beside it, and is not one of several equal columns."""
    beside = [p for p in page.phrases if area.top <= p.middle <= area.bottom and not area.holds(p)]
    twins = [
        shape
        for shape in page.shapes
        if abs(shape.top - area.top) < 4 and abs(shape.width - area.width) < 4 and shape.height > 150
        if min(abs(shape.left - area.right), abs(shape.right - area.left)) < 48
    ]
    return area.width < page.screen_width / 2 and len(page.phrases_in(area)) >= 4 and bool(beside) and not twins


def left_sidebar(page: Drawing) -> Area | None:
    found: list[Area] = []
    for shape in _tall(page):
        if shape.left <= 100 and shape.width <= (450 if shape.left <= 8 else 350):
            if shape.is_panel or shape.sides & _RIGHT_SIDE:
                found.append(shape)
        elif 140 <= shape.left <= 450 and shape.right >= page.screen_width - 2 and shape.top < 120:
            # The main area is drawn, and the sidebar is what it leaves.
            found.append(Area(0, shape.top, shape.left, shape.bottom))
    return next((area for area in found if _is_side_column(area, page)), None)


def right_panel(page: Drawing) -> Area | None:
    for shape in _tall(page):
        margin = page.screen_width - shape.right
        at_side = margin <= 130 and 180 <= shape.width <= (510 if margin <= 8 else 440)
        if at_side and (shape.is_panel or shape.sides & _LEFT_SIDE) and _is_side_column(shape, page):
            return shape
    return None


def hero(page: Drawing) -> tuple[Area, bool] | None:
    """A very large headline in the first screen with smaller words under it, and whether it is centred."""
    words = [
        p for p in page.phrases if 60 < p.middle < 0.8 * page.screen_height and not p.is_figure and len(p.text) > 2
    ]
    size = max((phrase.size for phrase in words), default=0)
    if size < (32 if page.screen_width < 600 else 44):
        return None
    lines = [phrase for phrase in words if phrase.size >= 0.9 * size]
    headline = around(lines)
    under = page.phrases_in(Area(headline.left, headline.bottom, headline.right, headline.bottom + 160))
    centre = page.screen_width / 2
    centred = abs(headline.centre - centre) < 40 and all(abs(line.centre - centre) < 60 for line in lines)
    if under and (centred or headline.left < page.screen_width / 4):
        return around([headline, *under]), centred
    return None


def centred_card(page: Drawing) -> Area | None:
    """One card in the middle that holds most of the page's words."""
    widest = min(820, page.screen_width - 16)
    for shape in page.shapes:
        placed = abs(shape.centre - page.screen_width / 2) < 16 and shape.top < 320 and 300 <= shape.width <= widest
        if placed and shape.is_panel and shape.height >= 200 and len(page.phrases_in(shape)) > 0.6 * len(page.phrases):
            return shape
    return None
