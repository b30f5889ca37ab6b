"""A generator stuck in a loop, saying its words over and over: in a fifth of the pieces of text, or in all."""

SCRIPT = r"""
const boxes = all("*").filter((element) => !element.closest("svg"));
const spills = () => boxes.flatMap((box) => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]);
const [before, width, heights] = [spills(), document.documentElement.scrollWidth, holders.map((block) => block.offsetHeight)];
const fits = () => document.documentElement.scrollWidth <= width && spills().every((spill, n) => spill <= before[n] + 1)
  && holders.every((block, n) => block.offsetHeight <= 3.2 * heights[n]);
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


def make(case, severe):
    return case.edited(SCRIPT, severe)
