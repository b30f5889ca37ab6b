"""The design with a third of its style rules lost, or with no styles at all."""

SCRIPT = r"""
for (const sheet of document.styleSheets) {
  for (const index of some([...sheet.cssRules].map((_, n) => n), SEVERE ? 1 : 1 / 3).sort((a, b) => b - a)) sheet.deleteRule(index);
}
if (SEVERE) for (const element of document.querySelectorAll("[style]")) element.removeAttribute("style");
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
