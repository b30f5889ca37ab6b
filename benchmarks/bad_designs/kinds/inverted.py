"""Headings at 11 px, under text of 14 px or of 19 px."""

SCRIPT = r"""
const titles = new Set(holders.filter((holder) => holder.closest("h1, h2, h3, h4") || parseFloat(getComputedStyle(holder).fontSize) >= 20));
for (const holder of holders) holder.style.fontSize = titles.has(holder) ? "11px" : SEVERE ? "19px" : "14px";
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
