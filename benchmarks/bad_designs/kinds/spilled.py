"""A page that is wider than the screen: 1,450 px, or 2,400."""

SCRIPT = r"""
for (const root of [document.documentElement, document.body]) root.style.overflow = "visible";
document.body.style.minWidth = SEVERE ? "2400px" : "1450px";
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
