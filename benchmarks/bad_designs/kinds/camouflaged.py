"""A busy picture right behind the text: a fifth of it, or all."""

SCRIPT = r"""
const tile = Object.assign(document.createElement("canvas"), { width: 200, height: 200 });
const pen = tile.getContext("2d");
for (let n = 0; n < 1500; n++) {
  pen.fillStyle = `hsl(${between(0, 360)} 70% ${between(0, 100)}%)`;
  pen.fillRect(between(-10, 200), between(-10, 200), 12, 12);
}
const picture = `url(${tile.toDataURL()})`;
for (const block of SEVERE ? holders : some(blocks, 0.2)) block.style.backgroundImage = picture;
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
