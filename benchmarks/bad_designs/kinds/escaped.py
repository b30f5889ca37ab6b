"""Markup escaped once too often, so that tags and entities show round the text: a tenth of it, or all."""

from benchmarks.bad_designs.making import FITS

SCRIPT = (
    FITS
    + r"""
const CLASSES = ["text-sm", "font-medium", "flex gap-2", "mt-1 px-2", "text-gray-600"];
for (const node of some(texts.filter((node) => !node.parentElement.closest("svg, select, textarea")), SEVERE ? 1 : 0.1)) {
  const original = node.data;
  const tag = node.parentElement.localName;
  // The longest form that there is room for, so that nothing overflows.
  const long = `<${tag} class="${one(CLASSES)}"> ${original} </${tag}> &nbsp; <br/>`;
  for (const form of [long, `<${tag}> ${original} </${tag}>`, original]) {
    node.data = form;
    if (fits()) break;
  }
}
"""
)


def make(case, severe):
    return case.edited(SCRIPT, severe)
