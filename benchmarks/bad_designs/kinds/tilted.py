"""Blocks of text at random angles of up to 14 degrees: a fifth of them, or all."""

SCRIPT = r"""
for (const block of some(blocks, SEVERE ? 1 : 0.2)) block.style.rotate = `${between(-14, 14)}deg`;
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
