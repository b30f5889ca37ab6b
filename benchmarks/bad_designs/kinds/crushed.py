"""Letters and lines pushed into each other: in a fifth of the blocks of text, or in all."""

SCRIPT = r"""
for (const block of some(blocks, SEVERE ? 1 : 0.2)) block.style.cssText += "letter-spacing: -0.17em; line-height: 0.7";
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
