"""Each block of text in a dark colour of its own, and nothing else changed: a fifth of them, or all."""

SCRIPT = r"""
for (const holder of some(holders, SEVERE ? 1 : 0.2)) holder.style.color = `hsl(${between(0, 360)} 95% 30%)`;
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
