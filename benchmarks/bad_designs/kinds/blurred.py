"""The whole page out of focus, by 0.8 px or by 1.8 px."""

SCRIPT = r"""
document.body.style.filter = `blur(${SEVERE ? 1.8 : 0.8}px)`;
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
