"""Blank stretches between the main parts of the page, 500 px or 1,800 px tall."""

SCRIPT = r"""
const isMain = (element) => element.offsetWidth > 300 && element.offsetHeight > 60 && element.offsetHeight < 500 && element.innerText?.trim();
const parts = all("*").filter(isMain);
for (const part of parts.filter((part) => !parts.includes(part.parentElement))) part.style.marginBottom = SEVERE ? "1800px" : "500px";
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
