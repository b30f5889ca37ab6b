"""Blocks of text squashed or sheared: a fifth of them, or all."""

SCRIPT = r"""
for (const block of some(blocks, SEVERE ? 1 : 0.2)) block.style.transform = one(["scaleX(0.45)", "skewX(40deg)", "skewX(-40deg)"]);
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
