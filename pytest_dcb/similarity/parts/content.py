"""Recognises what fills a page: summary figures, cards, charts, pictures and progress bars."""

from operator import attrgetter

from pytest_dcb.similarity.parts.drawing import Area, Drawing, Phrase, around, clusters

_TILE_HEIGHT = 170
"""A box up to this high with a large figure in it is a summary figure, and a higher one is a card."""


def _on_a_card(phrase: Phrase, page: Drawing) -> bool:
    left, top, right, bottom = phrase.on.edges
    return bottom - top > _TILE_HEIGHT and right - left < 0.35 * page.screen_width


def summary_figures(page: Drawing) -> Area | None:
    """Three or more large figures side by side, with their captions."""
    large = [p for p in page.phrases if p.size >= max(18, 1.25 * page.body_size) and not _on_a_card(p, page)]
    for row in clusters(large, attrgetter("middle"), 14):
        for alike in clusters(row, attrgetter("size"), 12):
            if len(figures := [phrase for phrase in alike if phrase.is_figure]) >= 3:
                area = around(figures)
                near = page.phrases_in(Area(area.left - 40, area.top - 28, area.right + 100, area.bottom + 28))
                if sum(phrase.size < figures[0].size for phrase in near) >= len(figures):
                    return around(near)
    return None


def card_grid(page: Drawing, figures: Area | None) -> Area | None:
    """The topmost boxes of one width with words in them: three in a row, or two rows of two."""
    boxes = [
        shape
        for shape in page.shapes
        if shape.is_panel and 130 <= shape.width <= 620 and shape.height >= 90
        if not (figures and shape.height <= _TILE_HEIGHT and shape.top <= figures.middle <= shape.bottom)
    ]
    grids = []
    for alike in clusters(boxes, attrgetter("width"), 8):
        cards = [box for box in alike if len(page.phrases_in(box)) >= 2] if len(alike) >= 3 else []
        rows = [(row, len(clusters(row, attrgetter("left"), 100))) for row in clusters(cards, attrgetter("top"), 12)]
        grids += [around(row) for row, columns in rows if columns >= 3]
        paired = [card for row, columns in rows if columns >= 2 for card in row]
        grids += [around(same) for same in clusters(paired, attrgetter("height"), 24) if len(same) >= 4]
    return min(grids, key=lambda grid: (grid.top, -grid.height), default=None)


def _has_axis(picture: Area, page: Drawing) -> bool:
    near = Area(picture.left - 40, picture.top, picture.right, picture.bottom + 24)
    labels = [phrase for phrase in page.phrases_in(near) if phrase.size <= 18 and len(phrase.text) <= 12]
    foot = [label for label in labels if label.middle > picture.bottom - 40 and label.is_figure]
    side = [label for label in labels if label.left < picture.left + 60 and label.is_figure]
    lines = clusters(foot, attrgetter("middle"), 2) + clusters(side, attrgetter("right"), 12)
    return any(len(line) >= 3 for line in lines)


def chart(page: Drawing) -> Area | None:
    """A picture with figures along an axis, or upright bars of several heights on one line."""
    for shape in page.shapes:
        if shape.is_picture and shape.width >= 200 and shape.height >= 90 and _has_axis(shape, page):
            return shape
    bars = [shape for shape in page.shapes if shape.is_panel and 6 <= shape.width <= 130]
    for level in clusters(bars, attrgetter("bottom"), 1):
        for alike in clusters(level, attrgetter("width"), 1):
            if len(alike) >= 4 and len({round(bar.height) for bar in alike}) >= 3:
                area = around(alike)
                if area.height >= 50 and area.width >= 3 * alike[0].width:
                    return area
    return None


def large_picture(page: Drawing) -> Area | None:
    pictures = [shape for shape in page.shapes if shape.is_picture and min(shape.width, shape.height) >= 140]
    large = [shape for shape in pictures if shape.width * shape.height >= min(80_000, page.screen_width**2 / 3)]
    # A picture as large as the screen is a backdrop if it is fixed there or is a box's background.
    shown = [
        shape
        for shape in large
        if (paint := shape.surface.paint)
        and not (shape.width >= page.screen_width and (paint.fixed or paint.kind != "media"))
    ]
    return next((shape for shape in shown if not _has_axis(shape, page)), None)


def progress_bars(page: Drawing) -> Area | None:
    """A thin track that is partly filled from the left, or thin bars of several lengths one above another."""
    thin = [shape for shape in page.shapes if 4 <= shape.height <= 26]
    for shape in thin:
        track = shape.surface.under
        assert track
        left, top, right, bottom = track.edges
        fills = abs(shape.left - left) <= 2 and bottom - top - shape.height <= 4 and shape.right < right - 2
        if shape.is_panel and fills and right - left >= max(50, 5 * shape.height):
            return Area(*track.edges)
        # The browser's own progress bar or meter.
        if shape.is_picture and shape.width >= 10 * shape.height:
            return shape
    bars = [shape for shape in thin if shape.is_panel and shape.height <= 14 and shape.width >= 3 * shape.height]
    for stack in clusters(bars, attrgetter("left"), 1):
        if len({round(bar.width) for bar in stack}) >= 3:
            return around(stack)
    return None
