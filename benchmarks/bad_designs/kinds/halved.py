"""A reveal animation stuck midway, so that only the tops of the letters show: in a fifth of the text, or in all."""

HELD_OUT = True
SCRIPT = r"""
const CLIP = "clip-path: inset(0 0 52% 0)";
for (const node of some(texts, SEVERE ? 1 : 0.2)) {
  const label = node.parentElement.closest("text");
  if (label) label.style.cssText += `; ${CLIP}`;
  if (node.parentElement.closest("svg, select, textarea")) continue;
  const line = wrap(node, "");
  if (line.getClientRects().length === 1) {
    line.style.cssText = CLIP;
    continue;
  }
  line.replaceChildren(...node.data.split(/(?<=[\s-])/));
  for (const word of [...line.childNodes]) wrap(word, CLIP);
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
