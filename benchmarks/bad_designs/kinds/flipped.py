"""Blocks of text upside down or mirrored, each in its own place: a tenth of them, or all."""

HELD_OUT = True

SCRIPT = r"""
const blockOf = (element) => getComputedStyle(element).display === "inline" ? blockOf(element.parentElement) : element;
const blocks = [...new Set(texts.filter((node) => !node.parentElement.closest("svg")).map((node) => blockOf(node.parentElement)))];
const outermost = blocks.filter((block) => !blocks.some((other) => other !== block && other.contains(block)));
for (const block of some(outermost, SEVERE ? 1 : 0.1)) block.style.scale = shuffled(["-1 -1", "-1 1", "1 -1"])[0];
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
