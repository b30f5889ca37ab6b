"""Closing tags lost, so that each box opens inside the one before: in one run of boxes, or all down the page."""

SCRIPT = r"""
const FRAME = "all: revert; padding: 8px 4px 8px 14px; border: 2px solid #888; border-radius: 8px";
const partsOf = (element) => [...element.children].filter((child) => child.checkVisibility() && child.getBoundingClientRect().height);
const isRun = (element) => element.matches("body, main, aside, section, header, form, div, ul, ol, dl, nav, article, fieldset")
  && partsOf(element).length > 1;
const runs = [document.body, ...all("*")].filter(isRun).map((element) => [element, partsOf(element)]);
for (const [run, parts] of SEVERE ? runs : some(runs.slice(1).filter(([, parts]) => parts.length > 2), 0.001)) {
  run.style.cssText += "; display: block; height: auto; max-height: none; overflow: visible";
  let open = run;
  for (const part of parts) {
    if (getComputedStyle(part).position === "absolute") continue;
    const box = document.createElement("div");
    box.style.cssText = FRAME;
    part.style.cssText += "; position: relative; max-width: 100%; box-sizing: border-box";
    open.append(box);
    box.append(part);
    open = box;
  }
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
