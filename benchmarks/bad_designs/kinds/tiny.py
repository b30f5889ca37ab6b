"""Text at 7 px: a fifth of it, or all but the headings and buttons."""

SCRIPT = r"""
const chosen = SEVERE ? texts.filter((node) => !node.parentElement.closest("h1, h2, button")) : some(texts, 0.2);
for (const node of chosen) wrap(node, "font-size: 7px");
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
