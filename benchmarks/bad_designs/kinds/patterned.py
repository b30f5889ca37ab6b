"""Stripes of the text's own colour behind the text: faint and behind a fifth of it, or solid and behind all."""

SCRIPT = r"""
const ink = SEVERE ? "currentColor" : "color-mix(in srgb, currentColor 45%, transparent)";
for (const node of some(texts, SEVERE ? 1 : 0.2)) {
  wrap(node, `background-image: repeating-linear-gradient(60deg, ${ink} 0 2px, transparent 2px 5px)`);
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
