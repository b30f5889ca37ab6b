"""Everything stacked in one strip at the left of an empty screen, with words broken to fit: 360 px wide, or 110."""

SCRIPT = r"""
const STACKED = `display: block; position: static; float: none; transform: none; box-sizing: border-box; width: auto; height: auto;
  min-width: 0; min-height: 0; max-width: 100%; max-height: none; margin: 0 0 4px; padding: 2px; overflow: visible;
  white-space: normal; overflow-wrap: anywhere; text-align: left; columns: auto;`;
for (const element of [document.body, ...all("*:not(svg, svg *, option)")]) {
  const { display, fontSize } = getComputedStyle(element);
  element.style.cssText += display === "inline" ? "white-space: normal" : STACKED;
  if (parseFloat(fontSize) > 16) element.style.fontSize = "16px";
}
for (const picture of all("svg")) picture.style.maxWidth = "100%";
document.body.style.width = SEVERE ? "110px" : "360px";
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
