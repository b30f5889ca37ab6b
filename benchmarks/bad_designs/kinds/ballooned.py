"""Icons with no size, which grow to the width of their boxes: one, or eight."""

SCRIPT = r"""
const roomy = holders.filter((block) => block.offsetWidth > 220 && !block.closest("header, table, button"));
for (const block of shuffled(roomy).slice(0, SEVERE ? 8 : 1)) {
  block.insertAdjacentHTML("beforebegin", `<svg viewBox="0 0 24 24" style="width: ${block.offsetWidth}px; height: auto; flex: none;
    fill: none; stroke: currentColor; stroke-width: 2"><circle cx="12" cy="12" r="9" /><path d="m8 12 3 3 5-6" /></svg>`);
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
