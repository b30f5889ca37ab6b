"""Runs Tailwind's command line, with its defaults and shadcn/ui's colour names, which chat tools assume."""

import json
import re
from pathlib import Path

from pytest_dcb.components.errors import CompileError, UnsupportedComponentError, cannot_build, listed
from pytest_dcb.components.programs import find_program, run_program
from pytest_dcb.components.tools import TAILWIND
from pytest_dcb.errors import IncompleteError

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

_SIDES = {"t": "top", "r": "right", "b": "bottom", "l": "left"}
_DIRECTIONS = {name: " ".join(_SIDES[side] for side in name) for name in ("t", "tr", "r", "br", "b", "bl", "l", "tl")}
# Models also write Tailwind 4. Without these, white text loses its gradient and a chart its height.
_OF_TAILWIND_4 = {
    "backgroundImage": {
        **{
            f"linear-to-{name}": f"linear-gradient(to {to}, var(--tw-gradient-stops))"
            for name, to in _DIRECTIONS.items()
        },
        "radial": "radial-gradient(var(--tw-gradient-stops))",
    },
    "spacing": {f"{halves / 2:g}": f"{halves / 8:g}rem" for halves in (*range(1, 64), *range(64, 802, 2))},
    "boxShadow": {"2xs": "0 1px rgb(0 0 0 / 0.05)", "xs": "0 1px 2px 0 rgb(0 0 0 / 0.05)"},
    "borderRadius": {"xs": "0.125rem", "4xl": "2rem"},
}

_CONFIG = {
    "darkMode": "class",
    "theme": {
        "extend": {
            "colors": {name: f"hsl(var(--{name}, {hsl}) / <alpha-value>)" for name, hsl in _COLOURS.items()},
            **_OF_TAILWIND_4,
        }
    },
}

# These name a file to read or to run, or belong to Tailwind 4. Ignoring one would give the design another look.
_UNSUPPORTED = re.compile(
    r"^ *(@(?:config|plugin|source|reference|theme|utility|variant|custom-variant))(?![\w-])",
    re.IGNORECASE | re.MULTILINE,
)
_CSS_ERROR = re.compile(r"^(?:\w+ \[)?CssSyntaxError\]?: (?:.*?:\d+:\d+: )?(.*)", re.MULTILINE)


async def compile_css(tools: Path, folder: Path, css: str, sources: str) -> str:
    """`css` is as esbuild prints it, with each rule on a new line. `sources` is the text that names classes."""
    if names := listed(_UNSUPPORTED.findall(css)):
        raise UnsupportedComponentError(f"has {names} in its CSS, which is not supported. Remove that")
    for layer in ("base", "components", "utilities"):
        before, directive, after = css.partition(f"@tailwind {layer};")
        css = before + directive + after.replace(directive, "")
    files = {
        "input.css": _naming_no_file(css),
        "tailwind.json": json.dumps(_CONFIG | {"content": [{"raw": _naming_no_file(sources)}]}),
        # With a PostCSS configuration, Tailwind follows no @import.
        "postcss.json": json.dumps({"map": False}),
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    arguments = ("--input=input.css", "--output=output.css", "--config=tailwind.json", "--postcss", "postcss.json")
    failed, _, log = await run_program(folder, find_program("node"), tools / TAILWIND, *arguments, "--no-autoprefixer")
    if not failed:
        return (folder / "output.css").read_text("utf-8")
    if not (error := _CSS_ERROR.search(log)):
        said = next((line for line in log.splitlines() if re.match(r"\w*Error\b", line)), log)
        raise IncompleteError(f"Tailwind stopped while it built the component: {said[:300]}")
    raise cannot_build(error[1]) if "class does not exist" in error[1] else CompileError(error[1][:300])


def _naming_no_file(text: str) -> str:
    """Tailwind runs the script that an @config names, and PostCSS opens a source map, even from a class's value.

    A browser reads these escapes as the same letters, and the two tools do not.
    """
    return text.replace("@config", r"@\63onfig").replace("sourceMappingURL", r"sourceMapping\55RL")
