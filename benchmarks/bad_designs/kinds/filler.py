"""Lorem ipsum in place of one sentence, or of every text of three words or more that has no figure."""

SCRIPT = r"""
const sentences = texts.filter((node) => /\w+ \w+ \w+/.test(node.data) && !/\d/.test(node.data) && !node.parentElement.closest("button, option, textarea"));
for (const node of shuffled(sentences).slice(0, SEVERE ? Infinity : 1)) {
  node.data = "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor".slice(0, Math.max(11, node.data.length));
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
