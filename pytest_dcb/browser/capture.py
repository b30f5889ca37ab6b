"""The `Capture` type: the boxes, text and controls measured on a rendered page.

Lengths are CSS pixels from the top left of the page, after its inner scroll areas were grown to show all they hold.
"""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from pytest_dcb.display import DESKTOP, Viewport
from pytest_dcb.store import key_of

Rect = tuple[float, float, float, float]
"""x, y, width, height."""

Colour = tuple[int, int, int, int]
"""sRGB and alpha, each from 0 to 255. The alpha includes the opacity of the element and of those around it."""

FIELD_ROLES = ("input", "select", "slider", "choice")
"""The roles of the controls that take input."""


class Paint(Struct, array_like=True, frozen=True, gc=False):
    """What a box draws, apart from text."""

    rect: Rect
    """The part that is not clipped away."""
    kind: Literal["plain", "media", "field"]
    order: int
    """A higher one is painted later."""
    fill: Colour | None
    """A gradient gives its mean colour."""
    border: Colour | None
    sides: int
    """Bits for the borders drawn: 1 top, 2 right, 4 bottom, 8 left."""
    radius: float
    shadow: bool
    gradient: bool
    picture: bool
    """It has a background image."""
    fixed: bool
    """It is in a dialog, a popover or something with `position: fixed`."""

    @property
    def has_content(self) -> bool:
        """Whether it is a field or shows a picture, and so is more than a fill or a frame."""
        return self.kind != "plain" or self.picture


class Box(Struct, array_like=True, frozen=True, gc=False):
    """A rendered element or positioned pseudo-element. Boxes are in document order, parents first."""

    parent: int
    """An index into the boxes, or -1 for the root."""
    rect: Rect
    paint: Paint | None
    """None if it draws nothing, or is wholly covered."""


class Text(Struct, array_like=True, frozen=True, gc=False):
    """A run of legible text: a text node, a field's value, generated content or words on a canvas."""

    box: int
    joint: Literal["", " ", "\n"]
    """How it follows the run before: touching it, after a space, or apart."""
    text: str
    rect: Rect
    lines: list[Rect]
    """Its lines, less any that wait out of sight in an area that scrolls sideways.
    Words on a canvas, a list's marker and words that show only part of the way through scrolling have none."""
    size: float
    weight: float
    colour: Colour
    fixed: bool
    contrast: float = 21
    """WCAG's ratio against what is behind it, from 1 to 21. It is 21 where that is unknown, as on a picture."""
    code: bool = False
    """It is marked up as code, or is in an editor."""
    scaled_down: bool = False
    """A transform shrinks it, as in a diagram that is zoomed out."""


class Lettering(Struct, frozen=True, omit_defaults=True, gc=False):
    """How a run of text is set. Angles are in degrees, and lengths are shares of the font size."""

    angle: int = 0
    slant: int = 0
    stretch: float = 1
    """The letters' width against their normal width. It is negative when they are mirrored."""
    vertical: bool = False
    blur: float = 0
    letter_spacing: float = 0
    word_spacing: float = 0
    italic: bool = False
    struck: bool = False
    doubled: bool = False
    """A sharp shadow repeats the letters beside themselves."""
    blotted: bool = False
    """A heavy outline or underline in their own colour fills the letters in."""
    align: str = "left"
    right_to_left: bool = False
    disguise: Literal["", "symbols", "dots", "backwards"] = ""
    """How it is drawn, if not as its own letters."""


class Control(Struct, array_like=True, frozen=True, gc=False):
    """Something that a user can click, type in or choose from."""

    box: int
    role: Literal["button", "link", "input", "select", "choice", "slider", "clickable"]
    text: str
    """The words on it, or its value."""
    names: list[str]
    """Its labels, placeholder, tooltip and accessible names."""
    options: list[str]
    group: str
    """The name of the fieldset or group that holds it."""
    dead: bool = False
    """It is disabled or inert, or no click can reach it."""


class Collision(Struct, array_like=True, frozen=True, gc=False):
    """A place where two parts of the page run into each other."""

    kind: Literal["overprinted", "spilled", "crossed", "boxes"]
    """Text on other text, text out of its own box, text across the edge of another box, or two boxes."""
    rect: Rect
    text: str


class Blocked(Struct, array_like=True, frozen=True, order=True):
    """A request that got no answer."""

    url: str
    kind: str
    """Chromium's resource type, such as script, stylesheet, font or image."""


class Capture(Struct):
    """All that was measured on one page. Rules and the similarity scorer read this, never the HTML."""

    width: float = DESKTOP[0]
    height: float = DESKTOP[1]
    canvas: Colour = (255, 255, 255, 255)
    """The colour behind everything."""
    boxes: list[Box] = []
    texts: list[Text] = []
    """In document order."""
    controls: list[Control] = []
    cut_off: list[tuple[str, Rect]] = []
    """Each word or value that an edge, an ellipsis or a narrow field shows only in part: whole, and where it shows."""
    scrambled: bool = False
    """Most of its text is printed over other text."""
    frames: list[str] = []
    """The addresses of the visible frames."""
    unread: list[str] = []
    """What a reader would see and the capture lacks, such as "the words in a frame"."""
    errors: list[str] = []
    """What the page threw."""
    blocked: list[Blocked] = []
    excess: str = ""
    """The size limit that the page exceeded, in which case nothing was measured."""
    collisions: list[Collision] = []
    empty_charts: list[Rect] = []
    """Drawings and canvases of a chart's size that show no mark."""
    viewport: Viewport = DESKTOP
    zoom: float = 1
    """Under 1 where a phone shrinks the page to fit. All lengths are those on the screen, after the zoom."""
    fonts: dict[str, list[int]] | UnsetType = UNSET
    """For each `font-family`, the indexes of its texts."""
    gradients: dict[int, list[Colour]] | UnsetType = UNSET
    """The stops of each box whose background or letters are a gradient, by the box's index."""
    tags: list[str] | UnsetType = UNSET
    """The element's name for each box. Boxes that were added from a scrolled view have none."""
    sticky: list[int] | UnsetType = UNSET
    """The indexes of the boxes with `position: sticky`."""
    placed: list[int] | UnsetType = UNSET
    """The indexes of the boxes with an absolute or fixed position."""
    outlines: dict[int, str] | UnsetType = UNSET
    """The style and width of the line around a box, by the box's index."""
    letterings: dict[int, Lettering] | UnsetType = UNSET
    """For each text that is not set plainly, by its index."""
    probed: list[int] | UnsetType = UNSET
    """The indexes of the texts that were also checked in screenshots. On most pages there are none."""
    obscured: list[int] | UnsetType = UNSET
    """Those of them that are partly lost under a drawing, on a picture, or through a filter or a mask."""
    scrollers: list[tuple[int, float, float]] | UnsetType = UNSET
    """For each direction in which a box scrolls: its index, its length before it was grown, and its content's."""
    bars: list[int] | UnsetType = UNSET
    """The indexes of the opaque boxes that stay across the screen while the page scrolls under them."""
    outsized_icons: list[int] | UnsetType = UNSET
    """The indexes of the drawings that were made on an icon's grid and are shown at a picture's size."""
    broken_images: list[int] | UnsetType = UNSET
    """The indexes of the design's own images that cannot be shown. A blocked one is not among them."""

    @property
    def digest(self) -> str:
        """Saved runs hold it, so it leaves out the fields that earlier releases lacked."""
        later = ("fonts", "gradients", "zoom", "tags", "sticky", "placed", "outlines", "letterings")
        of_craft = ("probed", "obscured", "scrollers", "bars", "outsized_icons", "broken_images")
        return key_of(replace(self, **dict.fromkeys(later + of_craft, UNSET)))

    @property
    def text(self) -> str:
        return "".join(run.joint + run.text for run in self.texts).strip()

    @property
    def blank(self) -> bool:
        has_media = any(
            box.paint and (box.paint.kind == "media" or box.paint.picture) and min(box.paint.rect[2:]) > 2
            for box in self.boxes
        )
        return not (self.text or self.controls or has_media)
