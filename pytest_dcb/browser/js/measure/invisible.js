// Recognises what takes up room and draws nothing: clear masks, pictures and shapes, empty clips, and blends with no effect.

const STROKED = new Set(["path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "text", "tspan", "textPath"]);
// For each blend mode, the grey that leaves any backdrop as it is.
const NEUTRAL_GREY = { screen: 0, lighten: 0, difference: 0, exclusion: 0, "color-dodge": 0, "plus-lighter": 0, multiply: 255, darken: 255, "color-burn": 255, overlay: 128, "soft-light": 128, "hard-light": 128 };

// The most that a mask lets through anywhere. Only gradients are worked out.
function maskOpacityOf({ maskImage, maskMode }) {
  const stops = /url\(|paint\(/.test(maskImage) ? [] : coloursIn(maskImage);
  const strength = (stop) => stop[3] * (maskMode === "luminance" ? Math.max(...stop.slice(0, 3)) / 255 : 1);
  return stops.length ? Math.max(...stops.map(strength)) : 1;
}

// The halves of a bow tie cancel out in the signed area, so a polygon with none is also drawn.
function enclosesNothing(xs, ys) {
  const signedArea = xs.reduce((sum, x, n) => sum + x * ys.at(n - 1) - xs.at(n - 1) * ys[n], 0) / 2;
  if (!(Math.abs(signedArea) < 1)) return false;
  const scaled = (values, n) => (32 * (values[n] - Math.min(...values))) / (Math.max(...values) - Math.min(...values) || 1);
  const pen = new OffscreenCanvas(32, 32).getContext("2d", { willReadFrequently: true });
  xs.forEach((_, n) => pen.lineTo(scaled(xs, n), scaled(ys, n)));
  pen.fill();
  return isBlankCanvas(pen.canvas);
}

function isBlankCanvas(canvas) {
  // What WebGL drew cannot be read back, nor can a canvas that a worker draws on or that holds a foreign picture.
  try {
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data;
    return Boolean(pixels) && !new Uint32Array(pixels.buffer).some((pixel) => pixel >>> 24 >= 255 * MIN_OPACITY);
  } catch {
    return false;
  }
}

const transparentImages = new Map();
function isTransparentImage(image) {
  if (!image.naturalWidth) return false;
  if (!transparentImages.has(image.currentSrc)) {
    const canvas = new OffscreenCanvas(Math.min(image.naturalWidth, 256), Math.min(image.naturalHeight, 256) || 1);
    // Smoothing keeps a thin line from falling between the samples.
    Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(image, 0, 0, canvas.width, canvas.height);
    transparentImages.set(image.currentSrc, isBlankCanvas(canvas));
  }
  return transparentImages.get(image.currentSrc);
}

const paintAlpha = (paint) => (paint === "none" ? 0 : (coloursIn(paint)[0]?.[3] ?? 1));

// Whether any shape in an SVG element can be seen. One with a filter or markers may draw without paint of its own.
function drawsShapes(parent, outerOpacity) {
  for (const element of parent.children) {
    const tag = element.localName;
    const isCopy = tag === "use" || tag === "image";
    if (!isCopy && !STROKED.has(tag) && !SVG_GROUPS.has(tag)) continue;
    const style = getComputedStyle(element);
    const opacity = outerOpacity * style.opacity;
    if (style.display === "none" || opacity < MIN_OPACITY) continue;
    if (style.visibility === "visible" && (isCopy || STROKED.has(tag))) {
      if (isCopy || (tag !== "line" && opacity * paintAlpha(style.fill) * style.fillOpacity >= MIN_OPACITY)) return true;
      if (parseFloat(style.strokeWidth) !== 0 && opacity * paintAlpha(style.stroke) * style.strokeOpacity >= MIN_OPACITY) return true;
      if ([style.filter, style.markerStart, style.markerMid, style.markerEnd].some((css) => css.includes("url"))) return true;
    }
    if (drawsShapes(element, opacity)) return true;
  }
  return false;
}

// Whether colours vanish in their blend, as black does under `screen`. On another colour of the same layer, they cut a hole.
function blendsAway(colours, rect, item) {
  const { blend, retouched } = item.context;
  const isNeutral = (colour) => !colour[3] || colour.slice(0, 3).every((value) => Math.abs(value - NEUTRAL_GREY[blend.mode]) < 255 * MIN_OPACITY);
  if (retouched || !colours.every(isNeutral)) return false;
  const nearby = surfaces.touching(rect);
  if (nearby.some((surface) => surface.context.blend === blend)) return false;
  const onPageColour = !blend.stack.length && backgroundOf(getComputedStyle(canvasOwner)).fill[3] >= OPAQUE;
  return onPageColour || surelyBlends(rect, item, nearby);
}

function boxBlendsAway(box) {
  if (!box.painted || box.kind !== "plain" || box.pictured || box.blursBehind) return false;
  const { borderColor, boxShadow } = box.style;
  return blendsAway([...box.shades, ...coloursIn(`${box.sides ? borderColor : ""} ${boxShadow}`)], box.rect, box);
}

const textBlendsAway = (text) => Boolean(text.context.blend && text.shades) && blendsAway([...text.shades, ...outlinesOf(text)], text.lines[0], text);
