"""Blocks with random indents, gaps and alignment, which never collide: a fifth of them, or all."""

SCRIPT = r"""
for (const block of some(blocks, SEVERE ? 1 : 0.2)) {
  block.style.textAlign = one(["left", "center", "right"]);
  block.style.padding = `${between(0, 30)}px 0 ${between(0, 12)}px ${between(0, Math.min(60, block.offsetWidth / 4))}px`;
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
