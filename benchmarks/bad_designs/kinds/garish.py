"""Clashing neon fills, borders and typefaces, with the contrast kept: on a fifth of the boxes, or on all."""

SCRIPT = r"""
const boxes = [document.body, ...all("*")].filter((element) => element.innerText?.trim());
for (const { style } of some(boxes, SEVERE ? 1 : 0.2)) {
  style.background = one(["#0f0", "#ff0", "#0ff", "#f7f", "#fa0"]);
  style.color = one(["#00e", "#800", "#508", "#040"]);
  style.outline = `3px ${one(["dotted", "dashed", "double"])} ${one(["red", "blue", "magenta"])}`;
  style.outlineOffset = "-2px";
  style.fontFamily = one(["serif", "sans-serif", "cursive"]);
  style.fontStyle = one(["normal", "italic"]);
  style.textDecoration = one(["none", "none", "underline wavy red"]);
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
