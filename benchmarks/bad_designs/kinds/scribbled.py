"""A chart's line that has escaped its box and zigzags over the whole page: 12 thin strokes a screen, or 90 thick."""

SCRIPT = r"""
const { scrollHeight: height, clientWidth: width } = document.documentElement;
const length = ((SEVERE ? 90 : 12) * height) / innerHeight;
const points = Array.from({ length }, (_, n) => `${n % 2 ? between(0.6, 1.1) * width : between(-0.1, 0.4) * width},${between(0, height)}`);
document.body.insertAdjacentHTML("beforeend", `<svg width="${width}" height="${height}" aria-hidden="true"
  style="position: absolute; left: 0; top: 0; width: ${width}px; height: ${height}px; z-index: 99; pointer-events: none">
  <polyline points="${points.join(" ")}" style="fill: none; stroke: #1e293b; stroke-width: ${SEVERE ? 7 : 2}" /></svg>`);
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
