"""The `Display` type: the viewport and locale in which a page is shown. Each brief may have its own."""

from msgspec import Struct

Viewport = tuple[int, int]
"""Width and height in CSS pixels."""

DESKTOP: Viewport = (1280, 720)


def is_phone(viewport: Viewport) -> bool:
    """Whether it is as narrow as a phone, or has the size of one on its side."""
    width, height = viewport
    return width < 600 or (width < 1024 and height < 600)


def size_of(viewport: Viewport) -> str:
    return f"{viewport[0]}x{viewport[1]}"


class Display(Struct, frozen=True):
    viewport: Viewport = DESKTOP
    locale: str = "en-US"


DEFAULT_DISPLAY = Display()
