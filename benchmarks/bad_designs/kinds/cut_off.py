"""Figures in slots too narrow for them: two, or all."""

SCRIPT = r"""
const figures = texts.filter((node) => /\d[\d,.:]{2}/.test(node.data) && !node.parentElement.closest("svg, option, textarea"));
for (const node of shuffled(figures).slice(0, SEVERE ? Infinity : 2)) {
  const { 0: figure, index } = node.data.match(/\d[\d,.:]{2,}/);
  const part = node.splitText(index);
  part.splitText(figure.length);
  wrap(part, `display: inline-block; overflow: hidden; vertical-align: bottom; width: ${0.5 * figure.length}ch`);
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
