"""Each piece of text in a random typeface, weight and size, as in a ransom note: a fifth of them, or all."""

SCRIPT = r"""
for (const node of some(texts, SEVERE ? 1 : 0.2)) {
  wrap(node, `font: ${one(["normal", "italic"])} ${one([400, 800])} ${one([11, 13, 15, 18])}px ${one(["serif", "sans-serif", "monospace"])}`);
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
