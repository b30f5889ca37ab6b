"""A generator stuck in a loop, saying its words over and over: in a fifth of the pieces of text, or in all."""

from benchmarks.bad_designs.making import FITS

SCRIPT = (
    FITS
    + r"""
const worded = texts.filter((node) => /[a-z]{3}/i.test(node.data) && !node.parentElement.closest("svg, select, textarea"));
for (const node of some(worded, SEVERE ? 1 : 0.2)) {
  const word = node.data.match(/[a-z]{3,}/gi).at(-1).toLowerCase();
  const original = node.data;
  // As many repeats as there is room for, so that nothing overflows.
  for (let times = SEVERE ? Math.round(between(7, 14)) : 3; times >= 0; times--) {
    node.data = times ? `${original.trimEnd()}${` ${word}`.repeat(times)} ` : original;
    if (fits()) break;
  }
}
"""
)


def make(case, severe):
    return case.edited(SCRIPT, severe)
