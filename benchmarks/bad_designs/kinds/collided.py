"""Boxes and controls pushed out of place: a tenth of them, or 70%."""

SCRIPT = r"""
const parts = all("*").filter((element) => {
  const { width, height } = element.getBoundingClientRect();
  return element.innerText?.trim() && getComputedStyle(element).display !== "inline" && width < 900 && height < 400;
});
for (const element of some(parts, SEVERE ? 0.7 : 0.1)) element.style.translate = `${random() * 120 - 60}px ${random() * 60 - 30}px`;
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
