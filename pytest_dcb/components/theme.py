"""Tailwind's configuration: its defaults, and the colour names of shadcn/ui, which chat tools take for granted."""

_WHITE, _PALE, _LINE, _GREY, _DARK = "0 0% 100%", "0 0% 96%", "0 0% 90%", "0 0% 45%", "0 0% 9%"

_SURFACES = {
    "card": (_WHITE, _DARK),
    "popover": (_WHITE, _DARK),
    "primary": (_DARK, _WHITE),
    "secondary": (_PALE, _DARK),
    "muted": (_PALE, _GREY),
    "accent": (_PALE, _DARK),
    "destructive": ("0 72% 51%", _WHITE),
}
_COLOURS = (
    {"background": _WHITE, "foreground": _DARK, "border": _LINE, "input": _LINE, "ring": _DARK}
    | {name: surface for name, (surface, _) in _SURFACES.items()}
    | {f"{name}-foreground": text for name, (_, text) in _SURFACES.items()}
)

TAILWIND_CONFIG = {
    "darkMode": "class",
    "theme": {
        "extend": {"colors": {name: f"hsl(var(--{name}, {hsl}) / <alpha-value>)" for name, hsl in _COLOURS.items()}}
    },
}
