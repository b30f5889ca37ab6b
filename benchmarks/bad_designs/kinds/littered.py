"""Translucent blobs and stickers strewn over the content: 15 for each screen, or 120."""

SCRIPT = r"""
const height = document.documentElement.scrollHeight;
for (let n = 0; n < ((SEVERE ? 120 : 15) * height) / innerHeight; n++) {
  const blob = document.body.appendChild(document.createElement("div"));
  blob.style.cssText = `position: absolute; z-index: 99; pointer-events: none; left: ${between(0, 1180)}px; top: ${between(0, height - 90)}px;
    width: ${between(40, 90)}px; aspect-ratio: 1; border-radius: ${one([0, 50])}%; background: hsl(${between(0, 360)} 90% 50% / 0.45)`;
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
