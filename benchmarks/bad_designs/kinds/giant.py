"""Everything stacked in one column, with all text 28 px or 64 px tall."""

SCRIPT = r"""
for (const element of [document.body, ...all("*:not(svg, svg *, option)")]) {
  if (getComputedStyle(element).display !== "inline") {
    element.style.cssText += `display: block; position: static; box-sizing: border-box; width: auto; height: auto; min-width: 0;
      max-width: 100%; max-height: none; overflow: visible`;
  }
  element.style.cssText += `font-size: ${SEVERE ? 64 : 28}px; line-height: 1.2; white-space: normal; overflow-wrap: anywhere`;
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
