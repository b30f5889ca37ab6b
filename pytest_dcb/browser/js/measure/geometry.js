// Rectangle helpers and a spatial index. A rectangle is {l, t, r, b} in page pixels.

const EVERYWHERE = { l: -Infinity, t: -Infinity, r: Infinity, b: Infinity };
const BAND_PX = 64;

const rectOf = (box) => ({ l: box.left, t: box.top, r: box.right, b: box.bottom });
const widthOf = (rect) => rect.r - rect.l;
const heightOf = (rect) => rect.b - rect.t;
const areaOf = (rect) => Math.max(0, widthOf(rect)) * Math.max(0, heightOf(rect));
const overlap = (a, b) => ({ l: Math.max(a.l, b.l), t: Math.max(a.t, b.t), r: Math.min(a.r, b.r), b: Math.min(a.b, b.b) });
const touches = (a, b) => a.l < b.r && b.l < a.r && a.t < b.b && b.t < a.b;
const shareInside = (rect, other) => areaOf(overlap(rect, other)) / (areaOf(rect) || 1);
const isSpeck = (rect) => widthOf(rect) <= 2 || heightOf(rect) <= 2;
const tenth = (value) => Math.round(value * 10) / 10;
const packRect = (rect) => [tenth(rect.l), tenth(rect.t), tenth(Math.max(0, widthOf(rect))), tenth(Math.max(0, heightOf(rect)))];

function boundsOf(points) {
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
  return { l: Math.min(...xs), t: Math.min(...ys), r: Math.max(...xs), b: Math.max(...ys) };
}

function shrunk(rect, keepX, keepY) {
  const [x, y] = [(widthOf(rect) * (1 - keepX)) / 2, (heightOf(rect) * (1 - keepY)) / 2];
  return { l: rect.l + x, t: rect.t + y, r: rect.r - x, b: rect.b - y };
}

// Finds the items that touch a rectangle without visiting all of them.
class Bands {
  #bands = [];
  static #range(rect) {
    return [Math.max(0, Math.floor(rect.t / BAND_PX)), Math.floor(Math.min(rect.b, LIMITS.height) / BAND_PX)];
  }
  add(item) {
    const [first, last] = Bands.#range(item.rect);
    for (let band = first; band <= last; band++) (this.#bands[band] ??= []).push(item);
  }
  touching(rect) {
    const [first, last] = Bands.#range(rect);
    const found = [];
    for (let band = first; band <= last; band++) {
      for (const item of this.#bands[band] ?? []) {
        if (touches(item.rect, rect) && (band === first || item.rect.t >= band * BAND_PX)) found.push(item);
      }
    }
    return found;
  }
}
