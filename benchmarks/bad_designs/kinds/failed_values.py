"""NaN, undefined, null and template braces in place of figures: two, or half of them."""

SCRIPT = r"""
const figures = texts.filter((node) => /\d/.test(node.data) && !node.parentElement.closest("option, textarea"));
for (const node of SEVERE ? some(figures, 0.5) : shuffled(figures).slice(0, 2)) {
  node.data = node.data.replace(/\d[\d,.:]*/, shuffled(["NaN", "undefined", "null", "{{row.value}}"])[0]);
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
