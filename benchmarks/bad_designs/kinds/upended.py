"""Stacked parts in reverse order, so that the page reads from the bottom up: a fifth of the stacks, or all."""

SCRIPT = r"""
const partsOf = (element) => [...element.children].filter((child) => child.checkVisibility() && child.offsetHeight);
const isStack = (parts) => parts.length > 1 && parts.every((part, n) => !n || part.getBoundingClientRect().top >= parts[n - 1].getBoundingClientRect().bottom - 1);
const stacks = [document.body, ...all("*")].filter((element) => !element.closest("svg, table, select") && isStack(partsOf(element)));
for (const stack of some(stacks, SEVERE ? 1 : 0.2)) stack.append(...partsOf(stack).reverse());
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
