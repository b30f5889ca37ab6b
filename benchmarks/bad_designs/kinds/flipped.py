"""Blocks of text upside down or mirrored, each in its own place: a tenth of them, or all."""

SCRIPT = r"""
for (const block of some(blocks, SEVERE ? 1 : 0.1)) block.style.scale = one(["-1 -1", "-1 1", "1 -1"]);
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
