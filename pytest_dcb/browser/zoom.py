"""Converts the capture of a page that a phone zooms, from the page's own pixels to those of the screen."""

from msgspec.structs import replace

from pytest_dcb.browser.capture import Box, Capture, Rect, Text


def zoomed(capture: Capture, zoom: float) -> Capture:
    def length(value: float) -> float:
        return round(value * zoom, 1)

    def rect(old: Rect) -> Rect:
        return length(old[0]), length(old[1]), length(old[2]), length(old[3])

    def box(old: Box) -> Box:
        paint = old.paint and replace(old.paint, rect=rect(old.paint.rect), radius=length(old.paint.radius))
        return Box(old.parent, rect(old.rect), paint)

    def text(old: Text) -> Text:
        return replace(old, rect=rect(old.rect), lines=list(map(rect, old.lines)), size=length(old.size))

    return replace(
        capture,
        width=length(capture.width),
        height=length(capture.height),
        boxes=list(map(box, capture.boxes)),
        texts=list(map(text, capture.texts)),
        cut_off=[(word, rect(place)) for word, place in capture.cut_off],
        collisions=[replace(one, rect=rect(one.rect)) for one in capture.collisions],
        empty_charts=list(map(rect, capture.empty_charts)),
    )
