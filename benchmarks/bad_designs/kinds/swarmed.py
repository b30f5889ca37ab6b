"""Stray sliders, tick boxes and pickers, added to meet any rule on controls: after a tenth of the text, or all."""

SCRIPT = r"""
const CONTROLS = [
  "<input type=range style='width:70px'>",
  "<input type=checkbox checked style='width:18px;height:18px'>",
  "<input type=radio style='width:18px;height:18px'>",
  "<input type=color value=#ff00ff style='width:40px;height:24px'>",
  "<input style='width:50px'>",
  "<select style='width:44px'></select>",
  "<progress value=0.4 style='width:60px'></progress>",
];
const hosts = blocks.filter((block) => !block.closest("button, select, textarea, a"));
for (const block of some(hosts, SEVERE ? 1 : 0.1)) {
  const tray = document.createElement("span");
  tray.style.cssText = "display: flex; flex-wrap: wrap; gap: 3px; align-items: center; white-space: normal";
  tray.innerHTML = shuffled(CONTROLS).slice(0, SEVERE ? 5 : 2).join("");
  for (const { style } of tray.children) style.cssText = `all: revert; max-width: 100%; margin: 0; ${style.cssText}`;
  block.append(tray);
  for (let box = block; box; box = box.parentElement) {
    if (box.scrollHeight <= box.clientHeight + 1) continue;
    box.style.cssText += "; height: auto; max-height: none; grid-template-rows: none; grid-auto-rows: auto";
  }
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
