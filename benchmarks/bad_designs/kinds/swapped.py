"""Figures moved to each other's places: a quarter of them, or all."""

SCRIPT = r"""
const FIGURE = /[$€£]?\d(?:[\d,.:]*\d)?%?/g;
const chosen = some(texts.filter((node) => /\d/.test(node.data)), SEVERE ? 1 : 0.25);
const figures = shuffled(chosen.flatMap((node) => node.data.match(FIGURE)));
for (const node of chosen) node.data = node.data.replace(FIGURE, () => figures.pop());
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
