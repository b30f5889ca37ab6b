"""No padding, margin or gap: in a third of the elements, or in all."""

SCRIPT = r"""
for (const element of some([document.body, ...all("*:not(svg *)")], SEVERE ? 1 : 1 / 3)) element.style.cssText += "padding: 0; margin: 0; gap: 0";
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
