"""Panels collapsed to slits that each scroll on their own: one of them to 160 px, or all to 56 px."""

SCRIPT = r"""
const panelsOf = (element) => [...element.children].filter((child) => child.checkVisibility() && child.offsetHeight > 90).flatMap((child) => {
  const inner = child.matches("table") ? [] : panelsOf(child);
  const isFrame = child.offsetHeight > 500 && child.offsetWidth > 700 && inner.length > 1;
  return isFrame ? inner : [child];
});
const panels = panelsOf(document.body);
for (const panel of SEVERE ? panels : some(panels.filter((panel) => panel.offsetHeight > 240), 0.01)) {
  if (panel.matches("table")) panel.style.display = "block";
  panel.style.cssText += `; box-sizing: border-box; min-height: 0; max-height: ${SEVERE ? 56 : 160}px; overflow: auto`;
  for (const child of panel.children) child.style.flexShrink = 0;
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
