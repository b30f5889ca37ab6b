"""The parts of the page, and the parts of each part, in random order: in a fifth of the elements, or in all."""

SCRIPT = r"""
const parents = [document.body, ...all("*:not(svg, svg *, select, table, tr)")].filter((element) => element.children.length > 1);
for (const parent of some(parents, SEVERE ? 1 : 0.2)) parent.append(...shuffled([...parent.children]));
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
