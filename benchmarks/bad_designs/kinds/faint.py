"""Text at 30% opacity: a fifth of it, or 70%."""

SCRIPT = r"""
for (const node of some(texts, SEVERE ? 0.7 : 0.2)) wrap(node, "opacity: 0.3");
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
