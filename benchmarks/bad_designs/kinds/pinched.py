"""Buttons and fields shrunk to slivers that are 8 px tall: a fifth of them, or all."""

SCRIPT = r"""
for (const control of some(all("button, input, select, textarea"), SEVERE ? 1 : 0.2)) {
  control.style.cssText += "box-sizing: border-box; height: 8px; min-height: 0; padding: 0; line-height: 8px; font-size: 10px";
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
