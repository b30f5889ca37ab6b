// Reads text on a canvas. Each word that settle/lettering.js recorded is drawn again here, and counts only if the
// canvas's pixels match.

const MIN_LIKENESS = 0.6;
let letteringsLeft = 2000;
let stencil;

// How much of the picture's variation the stencil's letters explain, or 0 if they are the colour of their ground.
// Each row of pixels may have a ground of its own, since labels lie across grid lines and the tops of bars.
function likeness({ data: letters, width }, { data: picture }) {
  let [explained, total, contrast] = [0, 0, 0];
  for (let channel = 0; channel < 4; channel++) {
    let [xx, xy, yy] = [0, 0, 0];
    for (let row = 0; row < letters.length; row += 4 * width) {
      let [x, y] = [0, 0];
      for (let at = row; at < row + 4 * width; at += 4) {
        const ink = letters[at + 3] / 255;
        const shade = picture[at + channel] * (channel < 3 ? picture[at + 3] / 255 : 1);
        [x, y, xx, xy, yy] = [x + ink, y + shade, xx + ink * ink, xy + ink * shade, yy + shade * shade];
      }
      [xx, xy, yy] = [xx - (x * x) / width, xy - (x * y) / width, yy - (y * y) / width];
    }
    [explained, total, contrast] = [explained + (xy * xy) / xx, total + yy, contrast + (xy / xx) ** 2];
  }
  return Math.sqrt(contrast) > MIN_CONTRAST ? explained / total : 0;
}

function takePen({ pen, matrix: [a, b, c, d, e, f] }, origin) {
  for (const [name, value] of pen) stencil[name] = value;
  stencil.setTransform(a, b, c, d, e - origin.l, f - origin.t);
}

// In the canvas's own pixels.
function placeOf(lettering) {
  takePen(lettering, { l: 0, t: 0 });
  const [x, y, maxWidth = Infinity] = lettering.place;
  const metrics = stencil.measureText(lettering.words);
  const squeeze = Math.min(1, maxWidth / metrics.width);
  const sides = [x - squeeze * metrics.actualBoundingBoxLeft, x + squeeze * metrics.actualBoundingBoxRight];
  const ends = [y - metrics.actualBoundingBoxAscent, y + metrics.actualBoundingBoxDescent];
  const matrix = stencil.getTransform();
  const corners = sides.flatMap((x) => ends.map((y) => matrix.transformPoint({ x, y })));
  return { bounds: boundsOf(corners), size: parseFloat(stencil.font.match(/[\d.]+px/)) * Math.hypot(matrix.c, matrix.d) };
}

function isDrawn(lettering, bounds, canvas) {
  const whole = { l: 0, t: 0, r: canvas.width, b: canvas.height };
  if (shareInside(bounds, whole) < 0.8) return false;
  const patch = overlap(whole, { l: Math.floor(bounds.l) - 1, t: Math.floor(bounds.t) - 1, r: Math.ceil(bounds.r) + 1, b: Math.ceil(bounds.b) + 1 });
  const size = ([stencil.canvas.width, stencil.canvas.height] = [widthOf(patch), heightOf(patch)]);
  stencil.drawImage(canvas, -patch.l, -patch.t);
  const picture = stencil.getImageData(0, 0, ...size);
  stencil.clearRect(0, 0, ...size);
  takePen(lettering, patch);
  stencil.fillText(lettering.words, ...lettering.place);
  return likeness(stencil.getImageData(0, 0, ...size), picture) > MIN_LIKENESS;
}

// The words that stand on a canvas at `rect`, in the order of drawing, each with its place on the page.
function letteringOn(canvas, rect) {
  const found = [];
  const [scaleX, scaleY] = [widthOf(rect) / canvas.width, heightOf(rect) / canvas.height];
  try {
    // The latest first, since an earlier frame's figure may differ from it by one digit.
    for (const lettering of JSON.parse(canvas.getAttribute("data-dcb-lettering") ?? "[]").reverse()) {
      if (letteringsLeft-- <= 0) break;
      stencil ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
      const { bounds, size } = placeOf(lettering);
      if (found.some((later) => shareInside(bounds, later.bounds) > 0.5) || !isDrawn(lettering, bounds, canvas)) continue;
      const line = { l: rect.l + bounds.l * scaleX, t: rect.t + bounds.t * scaleY, r: rect.l + bounds.r * scaleX, b: rect.t + bounds.b * scaleY };
      found.unshift({ words: String(lettering.words), bounds, line, size: size * scaleY });
    }
  } catch {
    // The page can corrupt the recorded words, and an image from another host makes the pixels unreadable.
    stencil = null;
  }
  return found;
}
